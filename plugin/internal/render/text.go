// Package render draws reports as text, tables, trees and graphs.
package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"kubectl-es-services/pkg/report"
)

// Style says how to draw.
type Style struct {
	Color bool
	// Wide shows what is otherwise left out or folded.
	Wide bool
}

const width = 80

type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "32"
	yellow ink = "1;33"
)

// paint colors text that is already safe.
func (s Style) paint(color ink, text string) string {
	if !s.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

var statusInk = map[report.Status]ink{
	report.StatusDown: red, report.StatusDegraded: yellow, report.StatusUnknown: yellow, report.StatusHealthy: green,
}

func (s Style) status(status report.Status) string {
	return s.paint(statusInk[status], strings.ToUpper(string(status)))
}

func columns(text string) int { return utf8.RuneCountInString(text) }

// wrap breaks text at spaces. A word is never broken, so that it can be copied.
func wrap(first, indent, text string) string {
	var out strings.Builder
	line, empty := first, true
	for word := range strings.FieldsSeq(Text(text)) {
		if !empty && columns(line)+1+columns(word) > width {
			out.WriteString(line + "\n")
			line, empty = indent, true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}

// Note formats a note for standard error.
func Note(text string) string { return strings.TrimSuffix(wrap("note: ", "      ", text), "\n") }

func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// few returns the first items, and how many more there are.
func (s Style) few(items []string, shown int) string {
	if s.Wide || len(items) <= shown+1 {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

func labels(set map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(set)) {
		pairs = append(pairs, key+"="+set[key])
	}
	return strings.Join(pairs, ",")
}

// cell makes text safe for a table, in which nothing is shown as a dash.
func cell(text string) string {
	if text == "" {
		return "-"
	}
	return Text(text)
}

// table draws rows of safe cells as kubectl does. The first row is the header.
// Without withFirst, the first column is left out.
func table(rows [][]string, withFirst bool, indent string) string {
	var drawn strings.Builder
	t := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithRowAlignment(tw.AlignLeft))
	for _, row := range rows {
		if !withFirst {
			row = row[1:]
		}
		_ = t.Append(row) // strings to a strings.Builder cannot fail
	}
	_ = t.Render()
	var out strings.Builder
	for line := range strings.Lines(drawn.String()) {
		out.WriteString(indent + strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}

// Cluster puts the name of a context above what is drawn for its cluster.
func (s Style) Cluster(context, text string) string {
	return s.paint(bold, "== "+Text(context)+" ==") + "\n" + text
}

// tableOfClusters is table, led by the context of each row in a report on many clusters.
// The first column of rows is the namespace.
func tableOfClusters(rows [][]string, withNamespace bool, contextOf func(row int) string) string {
	if contextOf(0) == "" {
		return table(rows, withNamespace, "")
	}
	var led [][]string
	for i, row := range rows {
		context := "CONTEXT"
		if i > 0 {
			context = cell(contextOf(i - 1))
		}
		if !withNamespace {
			row = row[1:]
		}
		led = append(led, slices.Concat([]string{context}, row))
	}
	return table(led, true, "")
}
