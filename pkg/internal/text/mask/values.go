package mask

import "strings"

// This file finds where a value ends.

var (
	// openingQuote may be escaped, as in JSON within JSON, or have one of Python's prefixes.
	openingQuote = lazily(`^[bur]?(\\*["'` + "`" + `])`)
	// openingBracket starts a list, a map, or a value in its type, such as Some("x") or []v1.EnvVar{...}.
	openingBracket = lazily(`^(?:&|\[\]|map\[\w+\])*(?:[\w.:*]|\[\])*(?:interface \{\})?[(\[{]`)
	assignedTo     = lazily(`(?:\w=|[{,] ?\\*["']?\w+\\*["']?: ?)\\*["']$`)
	keyStart       = lazily(`[{,] ?\\*["']$`)
	keyEnd         = lazily(`^\\*["'] ?[:=]`)
)

// valueAt returns the value that starts at a position, without its quotes.
func valueAt(text string, start int) span {
	if at := openingQuote().FindStringSubmatchIndex(text[start:]); at != nil {
		quote := text[start+at[2] : start+at[3]]
		return span{start + at[3], closingQuote(text, start+at[3], quote)}
	}
	end := start
	if opening := openingBracket().FindString(text[start:]); opening != "" {
		end = closingBracket(text, start+len(opening))
	}
	return span{start, endOfWord(text, end)}
}

// closingQuote returns where a quoted text ends. If it was cut short, that is the end of the line.
func closingQuote(text string, from int, quote string) int {
	i := from
	for ; i < len(text) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], quote) && !isAlphanumericAt(text, i+len(quote)) {
			break
		}
		if text[i] == '\\' && i+1 < len(text) && text[i+1] != '\n' {
			i++
		}
	}
	return i
}

// closingBracket returns the position after the bracket that closes an open one, or else the end of the line.
func closingBracket(text string, from int) int {
	depth := 1
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case isQuote(c) && !isAlphanumericAt(text, i-1) && text[i-1] != '\\':
			i = closingQuote(text, i+1, text[i:i+1])
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

// endOfWord returns where an unquoted value ends, less the punctuation of the text around it.
func endOfWord(text string, from int) int {
	end := from
	for ; end < len(text) && text[end] > ' '; end++ {
		endsString := text[end] == '"' && (!isAlphanumericAt(text, end+1) || end > 0 && text[end-1] == ',')
		if endsString {
			break
		}
	}
	return from + len(strings.TrimRight(text[from:end], `.,:;)]}'\`))
}

// endOfPhrase goes on over the words that could be more of a password that has spaces.
func endOfPhrase(text string, end int) int {
	if strings.HasPrefix(text[end:], " / ") { // between a user and a password
		end += len(" /")
	}
	for end+1 < len(text) && text[end] == ' ' && isAlphanumericAt(text, end+1) {
		next := endOfWord(text, end+1)
		word := text[end+1 : next]
		if last, _, found := strings.Cut(word, ";"); found && !strings.Contains(last, "=") { // a connection string
			return end + 1 + len(last)
		}
		if isProse(word) || strings.ContainsAny(word, "=:") || strings.HasPrefix(text[next:], ":") {
			break
		}
		end = next
	}
	return end
}

func endOfLine(text string, from int) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(text)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// quotedStrings returns the contents of each quoted string in a text. An apostrophe starts none.
func quotedStrings(text string) []span {
	var found []span
	for i := 0; i < len(text); i++ {
		if (isQuote(text[i]) || text[i] == '\\' && i+1 < len(text) && isQuote(text[i+1])) &&
			!isAlphanumericAt(text, i-1) {
			quoted := valueAt(text, i)
			found = append(found, quoted)
			i = quoted.end + (quoted.start - i) - 1
		}
	}
	return found
}

// isKey reports whether a quoted string is the key of a map.
func isKey(text string, quoted span) bool {
	return keyStart().MatchString(textBefore(text, quoted.start)) && keyEnd().MatchString(text[quoted.end:])
}

// isAssigned reports whether a quoted string has a name of its own.
func isAssigned(text string, quoted span) bool {
	return assignedTo().MatchString(textBefore(text, quoted.start))
}
