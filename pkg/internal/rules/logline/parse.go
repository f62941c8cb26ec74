package logline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// The bounds on the work for one log. A dump may hold the whole of it.
const (
	bytesRead   = 256 << 10
	longestLine = 4 << 10
)

// parser gathers lines into entries.
type parser struct {
	entries []entry
	// inTraceback is true between the head of a Python traceback and the exception at its end.
	inTraceback bool
	// chained is true if the traceback to come was caused by the entry before it.
	chained bool
	// inCauses is true below a "Caused by:" that stands alone, as Rust prints it.
	inCauses bool
}

func parse(log string) []entry {
	p := &parser{}
	for _, line := range splitLines(log) {
		p.take(line)
	}
	return p.entries
}

func (p *parser) take(line string) {
	if structured, ok := parseStructured(line); ok {
		p.add(structured)
	} else {
		p.read(shortened(withoutQuotes(line)))
	}
}

var terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

func splitLines(log string) []string {
	if len(log) > bytesRead {
		_, log, _ = strings.Cut(log[len(log)-bytesRead:], "\n")
	}
	log = terminalCodes().ReplaceAllString(strings.ToValidUTF8(log, "?"), "")
	log = mask.PrivateKeys(log)
	lines := strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' })
	return lists.Filter(lines, func(line string) bool { return !strings.Contains(line, "kube-probe/") })
}

// shortened cuts a very long line at a space, so that no secret is cut in two.
func shortened(line string) string {
	if len(line) <= longestLine {
		return line
	}
	return line[:strings.LastIndexByte(line[:longestLine], ' ')+1] + "..."
}

// withoutQuotes returns the text of a line that Elasticsearch 7 prints as an item of its stack trace.
func withoutQuotes(line string) string {
	item := strings.TrimPrefix(line, `"stacktrace": [`)
	if !strings.HasPrefix(item, `"`) || !strings.HasSuffix(item, `",`) && !strings.HasSuffix(item, `"] }`) {
		return line
	}
	return item[1:max(1, strings.LastIndex(item, `"`))]
}

func (p *parser) add(e entry) {
	e.before = p.entries[max(0, len(p.entries)-hintReach):]
	p.entries = append(p.entries, e)
	p.inCauses = false
}

// read takes one line of plain text.
func (p *parser) read(line string) {
	text := strings.TrimSpace(line)
	indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
	switch {
	case strings.HasPrefix(text, "^") && !p.inTraceback:
		p.dropSourceLine()
	case strings.Trim(text, "*=-_^~#{}[](),|+ ") == "":
	case strings.HasSuffix(text, "Traceback (most recent call last):"):
		p.inTraceback = true
	case strings.HasPrefix(text, "During handling of the above"), strings.HasPrefix(text, "The above exception was"):
		p.chained = true
	case p.inTraceback && indented:
	case p.inTraceback:
		p.endTraceback(text)
	case isFrame(text, indented) && !p.inCauses:
	case len(p.entries) == 0 || !p.continues(&p.entries[len(p.entries)-1], text, indented):
		p.add(plainEntry(text))
	}
}

// dropSourceLine forgets the line of code that a caret points at.
func (p *parser) dropSourceLine() {
	if last := len(p.entries) - 1; last >= 0 && p.entries[last].level == noLevel {
		p.entries = p.entries[:last]
	}
}

// backToException returns the entry that a "Caused by" belongs to. An exception's
// message may run over several lines, each of which was taken for an entry.
func (p *parser) backToException() *entry {
	const longestMessage = 8
	at := lastWithin(p.entries, longestMessage, func(e entry) bool { return e.level != noLevel })
	if at >= 0 && p.entries[at].level >= errorLevel {
		p.entries = p.entries[:at+1]
	}
	return &p.entries[len(p.entries)-1]
}

func plainEntry(text string) entry {
	e := entry{text: text}
	e.level, _ = levelOf(text)
	switch {
	case e.level != infoLevel && e.level != warningLevel && spelling.ContainsAny(strings.ToLower(text), fatalWords...):
		e.level = fatalLevel
	case e.level == noLevel && exceptionName(text) != "":
		e.level = errorLevel
	}
	return e
}

// endTraceback adds the exception of a traceback. Python prints the cause first, and what came of it last.
func (p *parser) endTraceback(text string) {
	exception := entry{level: errorLevel, text: text}
	if p.chained && len(p.entries) > 0 && !isFiller(text) {
		cause := p.entries[len(p.entries)-1]
		p.entries = p.entries[:len(p.entries)-1]
		exception.background = lists.First(cause.lines(), linesKept)
	}
	p.inTraceback = false
	p.chained = false
	p.add(exception)
}

// causeMarks lead to the next link of an exception, in Java, Rust, Elasticsearch, .NET and Node.
var causeMarks = []string{"Caused by:", "Likely root cause:", "--->", "[cause]:"}

// continues adds a line to the entry before it, if it belongs there.
func (p *parser) continues(last *entry, text string, indented bool) bool {
	if mark, found := lists.Find(causeMarks, func(mark string) bool { return strings.HasPrefix(text, mark) }); found {
		p.inCauses = text == mark
		p.backToException().addCause(strings.TrimPrefix(text, mark))
		return true
	}
	own, _ := levelOf(text)
	if strings.HasPrefix(text, "APPLICATION FAILED TO START") {
		return false
	}
	isJavaException := strings.Contains(exceptionName(text), ".")
	switch {
	case p.inCauses && indented:
		last.addCause(withoutNumber(text))
	case p.inCauses:
		p.inCauses = false
		return isFrame(text, indented)
	case isJavaException && last.level >= warningLevel && len(last.causes) == 0 && exceptionName(last.text) == "":
		last.addCause(text)
	case strings.Contains(text, "DETAIL: "), strings.Contains(text, "HINT: "):
		last.details = appendBounded(last.details, text)
	case indented && strings.HasSuffix(text, ",") && last.level >= errorLevel && !last.awaitsDetail():
		last.background = appendBounded(last.background, text) // a property of the error, as Node prints it
	case own != noLevel && (!indented || exceptionName(text) == "" || last.level < errorLevel):
		return false
	case last.awaitsDetail():
		if text != "Description:" && !strings.HasPrefix(text, "Reading the configuration file") {
			last.details = appendBounded(last.details, text)
		}
	case indented && exceptionName(text) != "" && last.level >= errorLevel:
		last.addCause(text)
	case indented && (last.level >= warningLevel || strings.HasSuffix(last.text, ":")):
		last.background = appendBounded(last.background, text)
	default:
		return false
	}
	return true
}

func (e *entry) addCause(text string) {
	text = strings.TrimSuffix(strings.TrimSpace(text), " {")
	if text == "" {
		return
	}
	if len(e.causes) == linesKept { // the deepest must stay
		e.causes = slices.Delete(e.causes, 0, 1)
	}
	e.causes = append(e.causes, text)
}

// awaitsDetail reports whether the entry is a heading, and the lines to come say what it is about.
func (e entry) awaitsDetail() bool {
	if e.level < errorLevel && !e.isFailure() {
		return false
	}
	if spelling.ContainsAny(e.text, "validation error", "bootstrap checks failed", "FATAL CONFIG FILE ERROR") {
		return len(e.details) < linesQuoted-1
	}
	headings := []string{"APPLICATION FAILED TO START", "initialization of VM", "terminate called"}
	return len(e.details) == 0 && (strings.HasSuffix(e.text, ":") || spelling.ContainsAny(e.text, headings...))
}

func appendBounded(lines []string, line string) []string {
	if len(lines) == linesKept {
		return lines
	}
	return append(lines, line)
}

// withoutNumber takes the "1: " off an item of a list.
func withoutNumber(text string) string {
	return strings.TrimPrefix(strings.TrimLeft(text, "0123456789"), ": ")
}

// frameStarts begin the lines of a stack trace that name no fault.
var frameStarts = []string{
	"goroutine ", "created by ", "[signal ", "runtime stack:", "stack backtrace:", "Stack backtrace:", "Stack trace:",
	"note: run with", "note: Some details", "Node.js v", "Require stack:", "--- End of", "<<<truncated>>>",
}

func isFrame(text string, indented bool) bool {
	startsWith := func(start string) bool { return strings.HasPrefix(text, start) }
	call, _, isCall := strings.Cut(text, "(")
	isGoCall := isCall && strings.HasSuffix(text, ")") && !strings.Contains(call, " ") && strings.Contains(call, ".")
	isNumbered := withoutNumber(text) != text && strings.Contains(text, "::")
	if startsWith("at ") || startsWith("... ") || isGoCall || slices.ContainsFunc(frameStarts, startsWith) {
		return true
	}
	return indented && (startsWith("from ") || startsWith("/") || startsWith("throw ") || isNumbered)
}
