package render

import "strings"

// command folds a shell command to the width, such that it still runs as pasted.
func command(text string) string {
	const continued = detailIndent + "  "
	var out strings.Builder
	line := detailIndent
	for i, phrase := range phrases(escape(text, "")) {
		if i > 0 && columns(line)+1+columns(phrase) > width-len(` \`) {
			out.WriteString(line + " \\\n")
			line = continued
		} else if i > 0 {
			line += " "
		}
		parts := []string{phrase}
		if strings.HasPrefix(phrase, "-p '") {
			parts = jsonParts(phrase)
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

// phrases splits a command into words, each flag with its value.
func phrases(text string) []string {
	var all []string
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && !quoted:
			i++
		case text[i] == '\'':
			quoted = !quoted
		case text[i] == ' ' && !quoted:
			word := text[start:i]
			if awaitsValue := strings.HasPrefix(word, "-") && !strings.Contains(word, " "); !awaitsValue {
				all, start = append(all, word), i+1
			}
		}
	}
	return append(all, text[start:])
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
