package logline

import (
	"strings"
	"unicode"
)

// level is how grave an entry says that it is.
type level int

const (
	noLevel level = iota
	infoLevel
	warningLevel
	errorLevel
	fatalLevel
)

var levelNames = func() map[string]level {
	levels := map[string]level{}
	for l, names := range map[level]string{
		infoLevel:    "trace debug dbg dbug debu info inf information notice note log",
		warningLevel: "warn warning wrn",
		errorLevel:   "error err erro severe fail",
		fatalLevel:   "fatal fata ftl panic dpanic crit critical emerg emergency alert",
	} {
		for name := range strings.FieldsSeq(names) {
			levels[name] = l
		}
	}
	return levels
}()

// levelLetters are klog's and MongoDB's.
var levelLetters = map[string]level{"D": infoLevel, "I": infoLevel, "W": warningLevel, "E": errorLevel, "F": fatalLevel}

// fatalWords are how runtimes announce an end that the program did not handle.
var fatalWords = []string{
	"panicked at", `exception in thread "main"`, "unhandled exception.", "fatal error", "segmentation fault",
	"application failed to start", "terminate called", "error occurred during initialization of vm",
}

// levelOf returns the level that a line of plain text has near its start, and where the word for it ends.
func levelOf(line string) (found level, end int) {
	if isKlog(line) {
		return levelLetters[line[:1]], strings.Index(line, "] ") + 1
	}
	const head = 100
	for start := 0; start < min(len(line), head); start = end + 1 {
		end = start
		for end < len(line) && isWordByte(line[end]) {
			end++
		}
		l := levelNames[strings.ToLower(line[start:end])]
		if l != noLevel && standsApart(line[:start], line[start:end], line[end:]) {
			return l, end
		}
	}
	return noLevel, 0
}

func isWordByte(b byte) bool { return b == '_' || b == '/' || unicode.IsLetter(rune(b)) }

// standsApart tells the level "error" from the same word in a sentence.
func standsApart(before, word, after string) bool {
	isFirst := !strings.ContainsFunc(before, unicode.IsLower)
	switch {
	case word == strings.ToUpper(word):
		return !strings.HasSuffix(before, "=")
	case strings.HasSuffix(before, "["), strings.HasSuffix(before, "\t") && strings.HasPrefix(after, "\t"):
		return strings.HasPrefix(strings.TrimLeft(after, " "), "]") || strings.HasPrefix(after, "\t")
	}
	return isFirst && strings.HasPrefix(after, ":")
}

// isKlog recognizes "E0102 15:04:05.000000 1 main.go:7] ".
func isKlog(line string) bool {
	const header = len("E0102 15:04:05")
	return len(line) > header && levelLetters[line[:1]] != noLevel &&
		strings.Trim(line[1:header], "0123456789 :") == "" && strings.Contains(line, "] ")
}

// exceptionName returns the "java.io.IOException" or "KeyError" that a line starts with, or "".
func exceptionName(line string) string {
	name, _, _ := strings.Cut(line, ":")
	name, _, _ = strings.Cut(name, " [") // Node adds a code
	isNamedSo := strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
	if isNamedSo && !strings.Contains(name, " ") {
		return name
	}
	return ""
}
