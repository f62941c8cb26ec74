package logline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// entry is one message of a log, with the lines that belong to it.
type entry struct {
	level level
	text  string
	// details go on where text leaves off, as the line after one that ends in a colon does.
	details []string
	// causes are the links of an exception, deepest last.
	causes []string
	// background is what else belongs to it, and is not worth quoting.
	background []string
	// before are the few entries before it, which may give away a secret that it repeats.
	before []entry
}

// linesKept bounds each list of an entry.
const linesKept = 12

func (e entry) lines() []string {
	return slices.Concat([]string{e.text}, e.details, e.causes, e.background)
}

// quote returns the lines that say most.
func (e entry) quote() []string {
	if len(e.causes) == 0 {
		return lists.First(append([]string{e.text}, e.details...), linesQuoted)
	}
	chain := append([]string{e.text}, e.causes...)
	deepest, above := chain[len(chain)-1], chain[len(chain)-2]
	// "Connection refused" does not say by whom. The link above it does.
	const terse = 25
	_, message, _ := strings.Cut(deepest, ": ")
	helps := len(chain) == 2 || len(message) < terse
	if helps && !isFiller(above) {
		if strings.Contains(above, deepest) {
			return []string{above}
		}
		return []string{above, deepest}
	}
	return []string{deepest}
}

func (e entry) isFatal() bool { return e.level == fatalLevel && !e.saysNothing() }

// isFailure reports whether the entry can be why a program ended.
func (e entry) isFailure() bool {
	return (e.level >= errorLevel || e.level == noLevel) && e.isTrouble()
}

// isTrouble reports whether the entry is about something that went wrong and still is.
func (e entry) isTrouble() bool {
	lower := strings.ToLower(e.text)
	if e.level < fatalLevel && spelling.ContainsAny(lower, toleratedWords...) {
		return false
	}
	return (e.level >= errorLevel || spelling.ContainsAny(lower, troubleWords...)) && !e.saysNothing()
}

// saysNothing reports whether the entry tells that the program failed, and not why.
func (e entry) saysNothing() bool {
	return len(e.causes) == 0 && len(e.details) == 0 && isFiller(e.text)
}

func (e entry) announcesSuccess() bool {
	return e.level < errorLevel && spelling.ContainsAny(strings.ToLower(e.text), successWords...) && !e.isTrouble()
}

func (e entry) announcesShutdown() bool {
	return spelling.ContainsAny(strings.ToLower(e.text), "shutting down", "stopping", "shutdown")
}

// givesUp reports whether the entry sums up attempts that were logged before it.
func (e entry) givesUp() bool {
	lower := strings.ToLower(e.text)
	return spelling.ContainsAny(lower, "attempts", "retries", "tries", "giving up", "gave up", "timed out waiting") ||
		spelling.ContainsAny(lower, "connect", "reach", "unavailable") && !strings.Contains(message(lower), ": ")
}

// message returns a line without the time, level and logger that most lines start with.
func message(line string) string {
	if _, end := levelOf(line); end > 0 {
		line = line[end:]
	}
	if _, afterLogger, found := strings.Cut(line, " : "); found {
		line = afterLogger
	}
	return strings.TrimLeft(line, "]: \t")
}

// isFiller reports whether a line is made of the words with which any program may end.
func isFiller(line string) bool {
	lower := strings.ToLower(line)
	if strings.HasPrefix(lower, "npm err") {
		return !spelling.ContainsAny(lower, npmFaults...)
	}
	if spelling.ContainsAny(lower, closingLines...) {
		return true
	}
	for field := range strings.FieldsSeq(strings.ToLower(message(line))) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
		isTag := strings.HasPrefix(field, "[") && strings.HasSuffix(field, "]")
		if word != "" && !isTag && !slices.Contains(fillerWords, word) {
			return false
		}
	}
	return true
}

// leadingTime matches the time at the start of a line, and klog's header.
var leadingTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?` +
		`(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?\]?\s*(?:\[\d+\] )?|[IWEF]\d{4} [\d:.]+ +\d+ \S+\] )+`)
})

// secretsOf returns the values that are to be hidden wherever they occur in a quote of some entries.
func secretsOf(quoted ...entry) mask.Secrets {
	var lines []string
	for _, e := range slices.Concat(quoted[0].before, quoted) {
		lines = append(lines, e.lines()...)
	}
	return mask.Find(strings.Join(lines, "\n"))
}

// maskedLines are for checks to search, not to print. A host keeps its name in them even if it is also the password.
func (e entry) maskedLines() []string { return lists.Map(e.lines(), mask.Secrets{}.Hide) }

// printable masks a line, and only then shortens it, since half a secret is not recognized.
func printable(line string, secrets mask.Secrets) string {
	const longest = 300
	line = leadingTime().ReplaceAllString(strings.TrimSpace(line), "")
	line = strings.Join(strings.Fields(secrets.HideInLog(line)), " ")
	runes := []rune(line)
	if len(runes) <= longest {
		return line
	}
	// Errors are wrapped from the left, so the end matters as much as the start.
	return string(runes[:longest/2]) + " ... " + string(runes[len(runes)-longest/2:])
}

// repeats reports whether two lines say the same, but for their level and their numbers.
func repeats(a, b string) bool {
	letters := func(line string) string {
		return strings.Join(strings.FieldsFunc(message(line), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	}
	return strings.HasSuffix(letters(b), letters(a))
}
