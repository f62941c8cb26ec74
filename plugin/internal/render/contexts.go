package render

import "slices"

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
