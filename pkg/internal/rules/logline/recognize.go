package logline

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Cause is a fault that a log shows, with its fix.
type Cause struct {
	Reason report.Reason
	// Problem completes "container app ".
	Problem string
	Advice  string
	// ECKAdvice takes the place of Advice for a Pod that ECK made, unless it is empty.
	ECKAdvice string

	// signs are texts of which a line holds one. A * in one stands for any text.
	signs []string
	// along, unless empty, are texts of which the same entry must hold one too.
	along []string
	// recovery is what the program logs once the fault is gone.
	recovery []string
}

// recognizeAtEnd looks for a known cause around the entry that ended the program.
func recognizeAtEnd(entries []entry, end int) (Excerpt, bool) {
	if end < 0 {
		return recognize(entries, len(entries)-errorReach)
	}
	// A program may list several errors before it exits, as the bootstrap checks do.
	from := end
	for from > 0 && entries[end].level < fatalLevel {
		if before := entries[from-1]; before.level == infoLevel || before.level == warningLevel {
			break
		}
		from--
	}
	// A program that was told to stop says only that. What stopped it comes before, at whatever level.
	if slices.ContainsFunc(entries[from:end+1], entry.wasCanceled) {
		from -= hintReach
	}
	return recognize(entries, from)
}

func (e entry) wasCanceled() bool { return strings.HasSuffix(e.text, "context canceled") }

// recognize returns the first cause in the table that entries show, from an index on.
func recognize(entries []entry, from int) (Excerpt, bool) {
	entries = entries[max(0, from, len(entries)-fatalReach):]
	texts := lists.Map(entries, func(e entry) string { return strings.Join(e.lines(), "\n") })
	for i := range causes {
		cause := &causes[i]
		for at, text := range slices.Backward(texts) {
			if spelling.ContainsAny(text, cause.recovery...) {
				break
			}
			if cause.isShownBy(text) && (len(cause.along) == 0 || spelling.ContainsAny(text, cause.along...)) {
				return cause.excerpt(entries[at]), true
			}
		}
	}
	return Excerpt{}, false
}

func (c *Cause) isShownBy(text string) bool {
	return slices.ContainsFunc(c.signs, func(sign string) bool {
		start, end, _ := strings.Cut(sign, "*")
		_, rest, found := strings.Cut(text, start)
		return found && strings.Contains(rest, end)
	})
}

// excerpt quotes the line that shows the cause, and the deepest cause below it.
func (c *Cause) excerpt(e entry) Excerpt {
	excerpt := excerptOf(e)
	excerpt.Known = c
	shown := lists.Filter(e.lines(), c.isShownBy)
	isQuoted := slices.ContainsFunc(excerpt.Lines, c.isShownBy)
	if len(shown) == 0 || shown[0] == e.text && len(e.causes) == 0 && isQuoted {
		return excerpt
	}
	sign := shown[len(shown)-1]
	secrets := secretsOf(e)
	excerpt.Lines = []string{c.quote(sign, secrets)}
	if len(e.causes) > 0 && e.causes[len(e.causes)-1] != sign {
		excerpt.Lines = append(excerpt.Lines, printable(e.causes[len(e.causes)-1], secrets))
	}
	return excerpt
}

// quote shortens a long line so that the words which show the cause stay in it.
func (c *Cause) quote(line string, secrets mask.Secrets) string {
	short := printable(line, secrets)
	hidden := secrets.HideInLog(line)
	for _, sign := range c.signs {
		start, _, _ := strings.Cut(sign, "*")
		if at := strings.Index(hidden, start); at > 0 && !c.isShownBy(short) {
			return "... " + printable(hidden[at:], secrets)
		}
	}
	return short
}
