package mask

import "strings"

// This file finds the values that a name gives away.

var (
	// assignment leads from a name to its value in JSON, YAML, a shell and most languages.
	assignment = lazily(`^(?:\\*["'` + "`" + `]|&quot;)?[\])]?[ \t]*(?:=>|:=|->|=+|:|%3[Dd])[ \t]*`)
	// gap leads from a name to its value in a sentence, a configuration file or a list of arguments.
	gap = lazily(`^(?:\\*["'],[ \t]*|(?:\\*["'])?[ \t]+(?:(?:is|was|as|of|by|to|set to):? +)?)`)
	// scheme comes between the name of an HTTP header and its secret.
	scheme       = lazily(`^(?i:bearer|basic|apikey|token|digest|negotiate) +`)
	otherSetting = lazily(`^(?:--|[a-z_]+=(?:[^=]|$))`)
	xmlContent   = lazily(`^>([^<\n]+)</`)
	// valueLabel is what validators and lists of variables call a value whose name they gave earlier.
	valueLabel = lazily(`(?i)\b(?:\w+_)?(?:value|input|got|given)(?:\\*["']?[ \t]*[:=][ \t]*| +["'])`)
	// longGap is a few words and then "is", a colon or an equals sign.
	longGap = lazily(`^(?: +(?:[^\s:=]|:/)+){1,6}?(?: is:?|:| =) +`)
	// harmlessLabel comes before a quoted text that is something other than a secret.
	harmlessLabel = lazily(`(?i)(?:(?:user|username|role|account|host|server|database|volume|container|pod|` +
		`namespace|secret|configmap|file|bean|name|field|key|property|module|index)[:=]? ?|@)\\*["']$`)
	// objectNews is what Kubernetes says after the name of an object.
	objectNews = lazily(`^\\*["']? *(?:(?:was )?not (?:found|registered)|is (?:forbidden|missing)|already|does|` +
		`has no|in namespace)`)
	objectName = lazily(`^[a-z0-9][a-z0-9./-]*$`)
	// leadsToObject says that the word "secret" after it goes on with the name of a Secret.
	leadsToObject = lazily(`\b(?:in|secure settings) $`)
	// keyPurpose makes a secret of the word "key" after it.
	keyPurpose = lazily(`(?i)(?:api|access|license|private|encryption|master|signing|secret|invalid|wrong) $`)
	// secretPurpose says that the word "secret" after it is not the kind of object.
	secretPurpose = lazily(`(?i)(?:client|app|shared|jwt|signing|webhook|session) $`)
)

// name is a word of a text that suggests a secret.
type name struct {
	span
	text      string
	word      string
	suspicion suspicion
}

func findNamed(text string) []span {
	var found []span
	hiddenUpTo, searchedUpTo := 0, 0
	for at := nextWord(text, 0); at.start < len(text); at = nextWord(text, at.end) {
		n := nameAt(text, at)
		if n.suspicion == notSecret || n.start < hiddenUpTo {
			continue
		}
		value, hasValue := n.ownValue()
		if value.end > value.start {
			found = append(found, value)
			hiddenUpTo = value.end
		}
		// A bare word in a sentence may have been the wrong one, so the search goes on.
		isSure := hasValue && (value.end == value.start || text[value.start-1] != ' ')
		if isSure || n.suspicion == maybeSecret || n.isInPath() {
			continue
		}
		if !hasValue {
			found = append(found, n.labelledValue()...)
		}
		if !hasValue && !n.isObjectName() && !n.isKind() {
			found = append(found, n.lateValue()...)
		}
		if (n.suspicion == password && !n.isObjectName() || n.isVariable()) && n.start >= searchedUpTo {
			found = append(found, n.quotedInLine()...)
			searchedUpTo = endOfLine(text, n.end)
		}
	}
	return found
}

// nextWord returns the next run of letters and digits, with the dots, dashes and underscores between them.
func nextWord(text string, from int) span {
	start := from
	for start < len(text) && !isAlphanumericAt(text, start) {
		start++
	}
	end := start
	for i := start; i < len(text) && (isAlphanumericAt(text, i) || strings.IndexByte("._-", text[i]) >= 0); i++ {
		if isAlphanumericAt(text, i) {
			end = i + 1
		}
	}
	return span{start, end}
}

func nameAt(text string, at span) name {
	n := name{span: at, text: text, word: text[at.start:at.end]}
	n.suspicion = suspicionOf(n.word)
	switch {
	case strings.HasSuffix(text[:at.start], "non-existent secret "): // the kubelet goes on with the name of a key
		n.suspicion = notSecret
	case strings.EqualFold(n.word, "key") && keyPurpose().MatchString(textBefore(text, at.start)):
		n.suspicion = secret
	case n.word == "AUTH", strings.EqualFold(n.word, "identified"): // of Redis and of SQL
		n.suspicion = password
	}
	return n
}

func (n name) follows(prefixes string) bool {
	return n.start > 0 && strings.IndexByte(prefixes, n.text[n.start-1]) >= 0
}

// isInPath is true of a part of a path, a URL or an image.
func (n name) isInPath() bool { return n.follows("/@") }

// isObjectName is true of a name such as auth-token-7d9c, which a Pod or a Service may have.
func (n name) isObjectName() bool {
	return !n.follows("-") && strings.Contains(n.word, "-") && objectName().MatchString(n.word)
}

// isKind is true where the word probably means a Secret of Kubernetes.
func (n name) isKind() bool {
	isWord := strings.EqualFold(n.word, "secret") || strings.EqualFold(n.word, "secrets")
	return isWord && !secretPurpose().MatchString(textBefore(n.text, n.start))
}

func (n name) isVariable() bool { return strings.Contains(n.word, "_") }

// ownValue returns the value that comes right after the name. The span is empty if that value is harmless.
func (n name) ownValue() (value span, found bool) {
	rest := n.text[n.end:]
	if operator := assignment().FindString(rest); operator != "" {
		return n.assignedValue(operator)
	}
	if n.isInPath() {
		return span{}, false
	}
	if at := xmlContent().FindStringSubmatchIndex(rest); at != nil {
		return span{n.end + at[2], n.end + at[3]}, true
	}
	if strings.HasPrefix(rest, `("`) || strings.HasPrefix(rest, `('`) {
		return valueAt(n.text, n.end), true
	}
	between := gap().FindString(rest)
	lastPart := n.word[strings.LastIndexByte(n.word, '-')+1:]
	if between == "" || n.isObjectName() && suspicionOf(lastPart) == notSecret {
		return span{}, false
	}
	value = valueAt(n.text, n.end+len(between))
	word := n.text[value.start:value.end]
	isFlagOrKey := otherSetting().MatchString(word) || isKey(n.text, value)
	if word != Hidden && (isFlagOrKey || n.isHarmlessInProse(value)) {
		return span{}, false
	}
	if n.suspicion == password && !n.follows("-") && n.text[value.start-1] == ' ' {
		value.end = endOfPhrase(n.text, value.end)
	}
	return value, true
}

func (n name) assignedValue(operator string) (value span, found bool) {
	start := n.end + len(operator)
	isEquals := strings.Contains(operator, "=")
	if strings.HasPrefix(n.text[start:], "\n") && !isEquals { // the value may have the next line to itself
		line := n.text[start+1 : endOfLine(n.text, start+1)]
		if len(strings.Fields(line)) == 1 {
			start += 1 + strings.Index(line, strings.TrimSpace(line))
		}
	}
	start += len(scheme().FindString(n.text[start:]))
	value = valueAt(n.text, start)
	word := n.text[value.start:value.end]
	isQuoted := value.start > start
	port, _, _ := strings.Cut(word, "/")
	switch {
	case isSwitch(word), strings.HasPrefix(word, Hidden+";"),
		n.suspicion == maybeSecret && (isProse(word) || strings.ContainsAny(word, "./")),
		n.suspicion == maybeSecret && suspicionOf(word) >= secret && valueLabel().MatchString(n.textAfter(value)):
		return span{}, true
	case isEquals:
	case n.isInPath(), operator == ":" && n.suspicion != password && isPort(port):
		return span{}, true
	case n.suspicion == maybeSecret && !looksRandom(word), !isQuoted && n.isHarmlessInProse(value):
		return span{}, false
	}
	if !isQuoted && (n.suspicion == password || endsInAny(strings.ToLower(n.word), "cookie", "credentials")) {
		value.end = endOfPhrase(n.text, value.end)
	}
	return value, true
}

// textAfter returns enough of the text after a value to see the label of the next one.
func (n name) textAfter(value span) string {
	const enough = 12
	return n.text[value.end:min(len(n.text), value.end+enough)]
}

// isHarmlessInProse judges a value that may just be the next word of a sentence.
func (n name) isHarmlessInProse(value span) bool {
	word := n.text[value.start:value.end]
	if isHarmless(word) || objectNews().MatchString(n.text[value.end:]) && n.suspicion != password {
		return true
	}
	if n.isKind() {
		names := strings.Trim(word, "()[]")
		isList := names != word
		isNamed := strings.ContainsAny(names, "-/") || leadsToObject().MatchString(textBefore(n.text, n.start))
		return isList || isNamed && objectName().MatchString(names)
	}
	return n.suspicion == maybeSecret && (!looksRandom(word) || strings.Contains(word, "-"))
}

// labelledValue finds the value in "name: DB_PASSWORD, value: x", which may be a line or two further down.
func (n name) labelledValue() []span {
	const lines, reach = 3, 400
	end := n.end
	for range lines {
		end = endOfLine(n.text, min(end+1, len(n.text)))
	}
	label := valueLabel().FindStringIndex(n.text[n.end:min(end, n.end+reach)])
	if label == nil {
		return nil
	}
	start := n.end + label[1]
	if isQuote(n.text[start-1]) {
		start--
	}
	return unlessHarmless(n.text, valueAt(n.text, start))
}

// quotedInLine returns the quoted strings of the name's line that could be its value, before it or after it.
func (n name) quotedInLine() []span {
	var found []span
	start := strings.LastIndexByte(n.text[:n.start], '\n') + 1
	line := n.text[start:endOfLine(n.text, n.end)]
	for _, quoted := range quotedStrings(line) {
		holdsName := start+quoted.start <= n.start && n.start < start+quoted.end
		isOther := isKey(line, quoted) || isAssigned(line, quoted) || objectNews().MatchString(line[quoted.end:]) ||
			harmlessLabel().MatchString(textBefore(line, quoted.start))
		if !holdsName && !isOther {
			found = append(found, unlessHarmless(n.text, span{start + quoted.start, start + quoted.end})...)
		}
	}
	return found
}

// lateValue finds the value in "the password of user shop is x".
func (n name) lateValue() []span {
	between := longGap().FindString(n.text[n.end:])
	if between == "" {
		return nil
	}
	return unlessHarmless(n.text, valueAt(n.text, n.end+len(between)))
}

func unlessHarmless(text string, value span) []span {
	if isHarmless(text[value.start:value.end]) {
		return nil
	}
	return []span{value}
}

// textBefore returns enough of the text before a position to see what leads up to it.
func textBefore(text string, position int) string {
	const enough = 24
	return text[max(0, position-enough):position]
}
