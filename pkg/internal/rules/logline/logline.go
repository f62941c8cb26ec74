// Package logline picks from a container's log the few lines that say why it fails.
// Whatever it returns has its credentials masked.
package logline

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Excerpt is what a log says about a fault.
type Excerpt struct {
	// Lines are at most three, short enough to quote, in the order of the log.
	Lines []string
	// NamesFault is false if no line is about a fault, and Lines is only the last one.
	NamesFault bool
	// Context is all that the log says of the fault, with the links of an exception
	// that Lines leaves out. It holds no error from which the program recovered. It is not for printing.
	Context []string
	// Known is the cause, if it is one with a known fix.
	Known *Cause
}

const (
	linesQuoted = 3
	// How many entries from the end a line may be, and still be why the program ended.
	fatalReach = 60
	errorReach = 25
	hintReach  = 5
	// troubleReach is the same for a program that runs on.
	troubleReach = 15
)

// WhyItEnded reads the log of a program that exited by itself.
func WhyItEnded(log string) Excerpt {
	entries := withoutLastExport(parse(log))
	if lastWithin(entries, hintReach, entry.isFatal) < 0 {
		entries = entries[max(0, lastWithin(entries, fatalReach, entry.announcesSuccess)):]
	}
	at := findEnding(entries)
	if known, found := recognizeAtEnd(entries, at); found {
		return known
	}
	if at < 0 {
		return lastLine(entries)
	}
	return excerptAt(entries, at)
}

// withoutLastExport drops the errors of a program that has failed, and then cannot send off its telemetry.
func withoutLastExport(entries []entry) []entry {
	export := lastWithin(entries, hintReach, func(e entry) bool {
		return spelling.ContainsAny(strings.ToLower(e.text), exportErrors...)
	})
	if export > 0 && entries[export-1].level >= errorLevel {
		return withoutLastExport(entries[:export])
	}
	return entries
}

// EndsAWait reports whether a line is what a script prints once the thing that it waited for is there.
func EndsAWait(line string) bool {
	lower := strings.ToLower(line)
	return spelling.ContainsAny(lower, slices.Concat(endOfWaitWords, successWords)...) &&
		!spelling.ContainsAny(lower, "wait", "until", "if ")
}

// WhatTroublesIt reads the log of a program that still runs, or that was killed.
func WhatTroublesIt(log string) Excerpt {
	entries := parse(log)
	if known, found := recognize(entries, 0); found {
		return known
	}
	at := lastWithin(entries, troubleReach, entry.isTrouble)
	if at < 0 {
		return lastLine(entries)
	}
	// A loop often prints the error, and then that it waits.
	if at > 0 && entries[at].level < errorLevel && entries[at-1].isTrouble() && entries[at-1].text != entries[at].text {
		return excerptOf(entries[at-1], entries[at])
	}
	return excerptOf(entries[at])
}

// findEnding returns the index of the entry that best says why the program ended, or -1.
func findEnding(entries []entry) int {
	fatal := lastWithin(entries, fatalReach, entry.isFatal)
	failure := lastWithin(entries, errorReach, entry.isFailure)
	// A database calls each refused client fatal, and runs on.
	const windDown = 10
	if fatal >= 0 && failure-fatal < windDown {
		return fatal
	}
	if failure < 0 {
		return lastHint(entries)
	}
	// What fails while a program shuts down is not why it does.
	if shutdown := lastWithin(entries[:failure], windDown, entry.announcesShutdown); shutdown >= 0 {
		if before := lastWithin(entries[:shutdown+1], hintReach, entry.isFailure); before >= 0 {
			return before
		}
	}
	return failure
}

// lastHint accepts a weaker line, if the program said nothing after it or gave up. It may return -1.
func lastHint(entries []entry) int {
	last := lastWithin(entries, hintReach, func(e entry) bool { return !e.saysNothing() })
	if last >= 0 && entries[last].level >= errorLevel {
		return last
	}
	hint := lastWithin(entries, hintReach, entry.isTrouble)
	gaveUp := slices.ContainsFunc(entries[hint+1:], func(e entry) bool { return e.level >= errorLevel })
	if hint == last || gaveUp {
		return hint
	}
	return -1
}

// lastWithin returns the index of the last entry that holds, if it is within reach of the end, or -1.
func lastWithin(entries []entry, reach int, holds func(entry) bool) int {
	for i := len(entries) - 1; i >= max(0, len(entries)-reach); i-- {
		if holds(entries[i]) {
			return i
		}
	}
	return -1
}

// excerptAt quotes an entry, and the one that led to it where that says more.
func excerptAt(entries []entry, at int) Excerpt {
	chosen, earlier := entries[at], entries[:at]
	if chosen.givesUp() {
		if attempt := lastWithin(earlier, hintReach, entry.isTrouble); attempt >= 0 {
			return excerptOf(earlier[attempt], chosen)
		}
	}
	excerpt := excerptOf(chosen)
	if chosen.level == fatalLevel {
		return excerpt
	}
	// Of two errors in a row, either may be the cause. Only the last is sure to be about the end.
	const near = 2
	previous := lastWithin(earlier, near, func(e entry) bool { return e.level >= errorLevel && e.isFailure() })
	if previous >= 0 {
		excerpt.Lines = excerptOf(earlier[previous], chosen).Lines
	}
	return excerpt
}

// excerptOf quotes entries, of which the last matters most.
func excerptOf(entries ...entry) Excerpt {
	excerpt := Excerpt{NamesFault: true}
	secrets := secretsOf(entries...)
	present := func(line string) string { return printable(line, secrets) }
	for _, e := range slices.Backward(entries) {
		quoted := lists.Filter(lists.Map(e.quote(), present), func(line string) bool {
			return !slices.ContainsFunc(excerpt.Lines, func(other string) bool { return repeats(line, other) })
		})
		if len(quoted)+len(excerpt.Lines) <= linesQuoted {
			excerpt.Lines = slices.Concat(quoted, excerpt.Lines)
		}
		excerpt.Context = append(excerpt.Context, e.maskedLines()...)
	}
	return excerpt
}

func lastLine(entries []entry) Excerpt {
	if len(entries) == 0 {
		return Excerpt{}
	}
	last := lastWithin(entries, hintReach, func(e entry) bool { return e.level >= errorLevel })
	if last < 0 {
		last = len(entries) - 1
	}
	return Excerpt{Lines: []string{printable(entries[last].text, secretsOf(entries[last]))}}
}
