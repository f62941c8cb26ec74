package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// command draws a shell command such that it still runs as pasted.
func command(line report.CommandLine) string {
	if line.Input == "" {
		return fold(line.Words)
	}
	opening := append(slices.Clip(line.Words), "<<'EOF'")
	// A shell finds the closing word only at the start of a line.
	return fold(opening) + manifest(line.Input) + "EOF\n"
}

// fold breaks a command at the width.
func fold(words []string) string {
	const continued = detailIndent + "  "
	var out strings.Builder
	line := detailIndent
	for i, phrase := range phrases(words) {
		text := strings.Join(phrase, " ")
		isNextCommand := phrase[0] == "&&"
		if isNextCommand || i > 0 && columns(line)+1+columns(text) > width-len(` \`) {
			out.WriteString(line + " \\\n")
			line = continued
		} else if i > 0 {
			line += " "
		}
		parts := []string{text}
		if isPatch := phrase[0] == "-p"; isPatch {
			parts = jsonParts(text)
		}
		for j, part := range parts {
			if j > 0 && columns(line)+columns(part) > width { // inside the quotes, where JSON does not mind
				out.WriteString(line + "\n")
				line = continued + "  "
			}
			line += part
		}
	}
	return out.String() + line + "\n"
}

// phrases keeps each flag with its value, so that they stay on one line.
func phrases(words []string) [][]string {
	var all [][]string
	awaitsValue := false
	for _, word := range words {
		word = escape(word, "")
		isFlag := strings.HasPrefix(word, "-") && word != "-"
		if awaitsValue && !isFlag && word != "&&" {
			all[len(all)-1] = append(all[len(all)-1], word)
		} else {
			all = append(all, []string{word})
		}
		awaitsValue = isFlag
	}
	return all
}

// jsonParts cuts after each comma and opening brace that is not in a JSON string.
func jsonParts(text string) []string {
	var parts []string
	start, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			inString = !inString
		case !inString && (text[i] == ',' || text[i] == '{' && text[i-1] == ':'):
			parts, start = append(parts, text[start:i+1]), i+1
		}
	}
	return append(parts, text[start:])
}
