package logline

import (
	"regexp"
	"sync"
)

// kubeletError matches all of a text that is one error of the kubelet or the runtime. A program may
// fail to open a log file too, so the path must be one of the Node's.
var kubeletError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[Uu]nable to retrieve container logs for |` +
		`failed to [a-z0-9 -]+ "(?:/var/log/pods/|/var/lib/docker/containers/|[A-Za-z]:\\+var\\+log\\+pods)|` +
		`failed to get parse function: |failed to create fsnotify watcher: |` +
		`rpc error: code = \w+ desc = (?:an error occurred when try to find|could not find|Error: No such) container|` +
		`(?:previous terminated )?container "[^"]+" in pod "[^"]+" (?:is |not found))[^\n]*\n?$`)
})

// KubeletProblem says why a log could not be read, if the kubelet sent its own error in place of the log.
// It does so when it finds the file missing after it has answered 200. For a real log, it returns "".
func KubeletProblem(log string) string {
	if kubeletError().MatchString(log) {
		return "the Node no longer has it"
	}
	return ""
}
