package mask

import (
	"path"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file is for log lines, in which a secret may have any name, in any language, or no name at all.
// No list of suspicious words could be complete. So it lists what is harmless, and hides the rest.

var (
	// settingName leads to a value, in name=value and in a map of JSON or Python.
	settingName = lazily(`([\pL_][\pL\pM\pN_.-]*)(?:=|\\*["']: ?)`)
	// opensSettings starts a value that has settings of its own, as in Config(host='db').
	opensSettings = lazily(`^(?:\[?\{|\[?[\w.]*[(\[{][\w.]+=)`)
	// nextSetting follows a value without a space, as in a connection string.
	nextSetting = lazily(`[,;&]["']?[\pL_][\pL\pN_. -]*(?:=|["']:)`)
	// commandLine leads to the arguments of a command that a shell traces, or that a runtime says has failed.
	commandLine = lazily(`(?:^\++ (?:exec )?|[Cc]ommand (?:failed: |['"]\[?))['"]?([\w./-]+)['",]* `)
	// harmlessValue is a number with or without a unit, a version, an address, or a host with its port.
	harmlessValue = lazily(`^(?:[+-]?\d{1,5}(?:[a-zA-Z%µ]{1,3})?|v?\d+(?:\.\d+)+(?:[a-zµ]{1,2}|[:/]\d+)?|` +
		`[a-z0-9.-]*:\d{1,5}|[a-z0-9.-]+\.(?:svc|local|internal|com|org|net|io))$`)

	// harmlessNames are the last words of names whose values say what failed, and where.
	harmlessNames = spelling.SetOf(`app at attempt bucket caller cause class cluster code component container
		controller database db dbname desc description detail details domain driver dsn duration err errno
		event exception field group hint hostname hosts id image index ingress instance ip kind level loc logger lvl
		message module msg node op operation phase pod profile proto protocol queue reason region resource
		role route scheme severity source sqlstate state status syscall table target thread time timestamp
		topic upstream user username uuid`)
	// harmlessPrograms take only hosts, ports, files and times.
	harmlessPrograms = spelling.SetOf(`cd chmod chown cp dig getent host ls mkdir mv nc nslookup pg_isready ping rm
		sleep touch`)
)

// HideInLog is Hide for a line of a log. It also hides each value of a setting, and each argument of a command,
// that is not known to be harmless.
func (s Secrets) HideInLog(line string) string {
	return s.replace(line, slices.Concat(findSpans(line), findUnknownSettings(line), findUnknownArguments(line)))
}

func findUnknownSettings(line string) []span {
	var found []span
	hiddenUpTo := 0
	for _, at := range settingName().FindAllStringSubmatchIndex(line, -1) {
		start := at[1]
		// The settings inside a map or a list are judged one by one.
		if start < hiddenUpTo || isHarmlessName(line[at[2]:at[3]]) || opensSettings().MatchString(line[start:]) {
			continue
		}
		value := valueAt(line, start)
		if value.start == start { // without quotes, it ends where the next setting starts
			if next := nextSetting().FindStringIndex(line[start:value.end]); next != nil {
				value.end = start + next[0]
			}
		}
		if !isHarmlessValue(line[value.start:value.end]) {
			found = append(found, value)
			hiddenUpTo = value.end
		}
	}
	return found
}

func isHarmlessName(name string) bool {
	words := wordsOf(name)
	return len(words) == 0 || harmlessNames[words[len(words)-1]] || aboutWords[words[len(words)-1]]
}

func isHarmlessValue(value string) bool {
	return isHarmless(value) || harmlessValue().MatchString(value)
}

func findUnknownArguments(line string) []span {
	at := commandLine().FindStringSubmatchIndex(line)
	if at == nil || harmlessPrograms[path.Base(line[at[2]:at[3]])] {
		return nil
	}
	var found []span
	end := endOfCommandAt(line, at[1])
	if outcome := strings.Index(line[at[1]:end], "' returned "); outcome >= 0 { // Python goes on with a sentence
		end = at[1] + outcome
	}
	for _, argument := range argumentsIn(line, at[1], end) {
		// A setting among the arguments is judged by its name.
		word := line[argument.start:argument.end]
		if !isHarmlessValue(word) && !strings.HasPrefix(word, "-") && !strings.Contains(strings.Trim(word, "="), "=") {
			found = append(found, argument)
		}
	}
	return found
}
