package mask

import (
	"regexp"
	"strings"
	"sync"

	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file finds the values that their place or their shape gives away.

// lazily compiles a pattern on first use, since most runs hide nothing.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// place is a pattern whose first group is a secret.
type place struct {
	// cue is in each match. Looking for it is far quicker than running the pattern.
	cue     string
	pattern func() *regexp.Regexp
	// harmless is given the secret and what follows it. It may be nil.
	harmless func(secret, rest string) bool
}

// afterFlag leads from a flag to its value, in a shell or in a list of arguments.
const afterFlag = `(?:[ =]+|\\*["'], *)\\*["']?`

var privateKey = lazily(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.+?)(?:-----END|$)`)

// PrivateKeys hides only those. Call it before a text is cut into lines, since no line alone looks like a key.
func PrivateKeys(text string) string {
	var keys []span
	if strings.Contains(text, "PRIVATE KEY") {
		for _, at := range privateKey().FindAllStringSubmatchIndex(text, -1) {
			keys = append(keys, span{at[2], at[3]})
		}
	}
	return Secrets{}.replace(text, keys)
}

var places = []place{
	{"PRIVATE KEY", privateKey, nil},

	// A password may hold @ and /, so it ends at the last @. Without a scheme, "user:password@host" is one too.
	{"@", lazily(`:(?:\\*/){2}[^\s/:"'\[]*:([^\s"]+)@`), isPortOrTag},
	{"@", lazily(`\w:([^\s"'/\\][^\s"]*)@[\w\[(/]`), isNoPassword},
	{"@", lazily(`://[\w.-]*:([^\s/\d$"][^@/\n]{0,64})@\w`), isPortOrTag}, // with a space or a quote
	{"@", lazily(`://([\w.~%+=-]{16,})@`), nil},
	{"@", lazily(`(?:http|redis)s?://([\w.~%+=-]+)@`), nil},
	{"for ", lazily(`(?i)(?:auth\w*|login) \w+ for (?:user )?\w+:([^\s"',]+)`), isPlainArgument},
	{"@", lazily(`(?i)(?:oracle:\w+:|sqlplus +(?:-\w+ +)*)\w+/(\S+)@`), nil},
	// A parser that stops at a # in the password quotes the URL without its @.
	{"://", lazily(`://[\w.-]*:([A-Za-z0-9][^\s"'/@:]*)["']`), func(port, _ string) bool {
		return isPort(port) || isSwitch(port)
	}},
	{"?", lazily(`(?:/[^\s?"']*|\w)\?([\w.%\[\]-]+=[^\s"'<>\\]*[^\s"'<>\\:,.)]|[\w%-]{16,})`), nil},
	{"hook", lazily(`(?:hooks\.slack\.com/\w+|/api/webhooks|webhook\.office\.com)/([\w/@-]+)`), nil},
	{"/bot", lazily(`/bot\d+:([\w-]+)`), nil}, // Telegram
	{"asic ", lazily(`\b[Bb]asic +([\w+/=-]{6,})`), func(word, _ string) bool {
		return word[1:] == strings.ToLower(word[1:]) && !looksRandom(word)
	}},
	{"ookie", lazily(`[Cc]ookie\\*["']?[:=] *[\["'\\]*([\w.-]+=[^\n"'\\]+)`), nil},

	// Command lines. The flags -p, -a and -w take a password in many programs.
	{"-", lazily(`(?:^|[\s"'\[])(?:-[A-Za-z]*[uU]|--[a-z-]*user)(?:` + afterFlag + `)?[\w.@-]+[:%]([^\s"'\]\\]+)`),
		nil},
	{"-", lazily(`[\s"']-[pPawW](?: +|\\*["'], *)('[^'\n]*|"[^"\n]*|[^\s"'\]\\-][^\s\]]*)`), isPlainArgument},
	{"-p", lazily(`\b(?:mysql|mariadb|mongo|sshpass|7z)\w*\b[^\n]*?[\s"']-p('[^'\n]*|"[^"\n]*|[^\s\]]+)`),
		isPlainArgument},
	{"<<<", lazily(`<<< *('[^'\n]*|"[^"\n]*|\S+)`), nil},
	{"--from-literal", lazily(`--from-literal[= ]["']?[\w.-]+=('[^'\n]*|"[^"\n]*|\S+)`), nil},
	{" >", lazily(`(?i)\b(?:setuser|user) \S+ (?:\S+ )*?on (?:\S+ )*?>(\S+)`), nil}, // an ACL of Redis

	// A runtime quotes the variable that it refuses, whatever it is called.
	{"environment variable", lazily(`invalid environment variable:? [\\"]*[^\s=]+=([^\n]*)`), nil},
}

// keyShapes are keys that their issuers made easy to recognize.
var keyShapes = []place{
	shape("eyJ", `[\w-]{6,}\.[\w-]{6,}(?:\.[\w-]*)*`),            // JWT
	shape("AKIA", `[0-9A-Z]{16}`), shape("ASIA", `[0-9A-Z]{16}`), // AWS
	shape("AIza", `[\w-]{35}`), shape("ya29", `\.[\w.-]{20,}`), // Google
	shape("gh", `[pousr]_\w{20,}`), shape("github_pat_", `\w{20,}`), // GitHub
	shape("glpat-", `[\w-]{20,}`),                                                // GitLab
	shape("xox", `[abeprs]-[\w-]{10,}`),                                          // Slack
	shape("sk_", `(?:live|test)_\w{10,}`), shape("rk_", `(?:live|test)_\w{10,}`), // Stripe
	shape("sk-", `[\w-]{32,}`),                                         // several
	shape("hv", `[sbr]\.[\w-]{20,}`),                                   // Vault
	shape("npm_", `[A-Za-z0-9]{36}`), shape("dckr_pat_", `[\w-]{20,}`), // registries
	shape("SG", `\.[\w-]{16,}\.[\w-]{16,}`),   // SendGrid
	shape("AAEAAW", `[A-Za-z0-9+/_-]{30,}=*`), // an Elasticsearch service token
}

func shape(prefix, rest string) place { return place{prefix, lazily(`\b(` + prefix + rest + `)`), nil} }

var (
	// startsFlag narrows the cue of a dash, which most names have too.
	startsFlag = []string{" -", "\t-", "'-", `"-`, "[-"}
	// partOfSpec comes before a part of a spec that an API server or an operator quotes when it refuses it.
	partOfSpec = lazily(`(?i)(?:((?:env|args|command|config|data|annotations)\S*: )?` +
		`(?:invalid|unsupported|duplicate) value: |\b(?:env|args|command)\\*"?:)`)
)

func findPlaced(text string) []span {
	var found []span
	hasFlag := strings.HasPrefix(text, "-") || spelling.ContainsAny(text, startsFlag...)
	for _, group := range [][]place{places, keyShapes} {
		for _, p := range group {
			if strings.Contains(text, p.cue) && (hasFlag || p.cue[0] != '-') {
				found = append(found, p.findIn(text)...)
			}
		}
	}
	if spelling.ContainsAny(strings.ToLower(text), "value: ", "env", "args", "command") {
		found = append(found, findPartsOfSpec(text)...)
	}
	return found
}

func (p place) findIn(text string) []span {
	var found []span
	for _, at := range p.pattern().FindAllStringSubmatchIndex(text, -1) {
		value := withoutQuotes(text, span{at[2], at[3]})
		if p.harmless == nil || !p.harmless(text[value.start:value.end], text[value.end:]) {
			found = append(found, value)
		}
	}
	return found
}

// findPartsOfSpec finds the lists and maps that a message quotes from a spec, and the values of fields
// that hold settings. Any of these can hold a secret, under any name.
func findPartsOfSpec(text string) []span {
	var found []span
	hiddenUpTo := 0
	for _, at := range partOfSpec().FindAllStringSubmatchIndex(text, -1) {
		holdsSettings, start := at[2] >= 0, at[1]
		if start >= hiddenUpTo && (holdsSettings || openingBracket().MatchString(text[start:])) {
			value := valueAt(text, start)
			found = append(found, value)
			hiddenUpTo = value.end
		}
	}
	return found
}

func withoutQuotes(text string, s span) span {
	if isQuote(text[s.start]) {
		return span{s.start + 1, s.end}
	}
	return span{s.start, s.start + max(1, len(strings.TrimRight(text[s.start:s.end], `"',\`)))}
}

// isPortOrTag is true of http://db:8080/users/a@b and docker://app:1@sha256:abc.
func isPortOrTag(secret, rest string) bool {
	port, _, hasPath := strings.Cut(secret, "/")
	return hasPath && isPort(port) || strings.HasPrefix(rest, "@sha256:")
}

// isNoPassword also leaves a URL within the match, as in jdbc:postgresql://, to the pattern for URLs.
func isNoPassword(secret, rest string) bool {
	hasURL := spelling.ContainsAny(secret, "://", `:\/`, "oracle:")
	return isPortOrTag(secret, rest) || hasURL || isPort(secret) && rest[1] == '['
}

func isPlainArgument(argument, _ string) bool {
	return isPort(argument) || isHarmless(argument) && !isProse(argument) || isSwitch(argument)
}
