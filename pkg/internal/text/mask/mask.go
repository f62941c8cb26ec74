// Package mask hides credentials in free text, such as a log line or the message
// of an Event. It knows a credential by its name, its place or its shape. One that
// has none of these, such as a bare word, cannot be told from other text.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in for what was taken out.
const Hidden = "***"

// Text returns text with its credentials hidden. Masking twice changes nothing more.
func Text(text string) string {
	for _, r := range rules() {
		text = r.apply(text)
	}
	return text
}

// rule hides the group named "secret" of each match.
type rule struct {
	// cues are lower-case texts of which each match holds one. Most texts hold
	// none, and looking for them is far quicker than running the pattern.
	cues    []string
	pattern *regexp.Regexp
	// harmless spares a secret, given what follows it. It may be nil.
	harmless func(secret, rest string) bool
}

func (r rule) apply(text string) string {
	lower := strings.ToLower(text)
	hasCue := slices.ContainsFunc(r.cues, func(cue string) bool { return strings.Contains(lower, cue) })
	if len(r.cues) > 0 && !hasCue {
		return text
	}
	var masked strings.Builder
	copied := 0
	group := r.pattern.SubexpIndex("secret")
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2*group], match[2*group+1]
		if r.harmless != nil && r.harmless(text[start:end], text[end:]) {
			continue
		}
		masked.WriteString(text[copied:start])
		masked.WriteString(Hidden)
		copied = end
	}
	return masked.String() + text[copied:]
}

// secretName matches the name of a setting that holds a secret. The telling word
// ends the name, so that secretName, token_file and password_length are spared.
const secretName = `(?:pass(?:word|wd|phrase)|(?:\b|_)(?:pass|pwd|pw|auth|sig)|requirepass|secret|token|` +
	`credentials?|signature|session[_-]?id|secret_key_base|secret[_-]?id|` +
	`(?:api|access|secret|private|account|license|encryption|signing|master|client|app|auth)[_.-]?key)`

var nameCues = []string{"pass", "pw", "auth", "sig", "secret", "token", "credential", "session", "key"}

// assigned matches a secret's name up to its value, in JSON, YAML, a shell or most languages.
const assigned = `(?i)` + secretName + `(?:\\?["'])?\]?[ \t]*(?:=>|:=|[:=])[ \t]*`

// keyShapes are keys that their issuers made easy to recognise.
var keyShapes = []string{
	`eyJ[\w-]{6,}\.[\w-]{6,}(?:\.[\w-]*)*`, // JWT
	`(?:AKIA|ASIA)[0-9A-Z]{16}`,            // AWS
	`AIza[\w-]{35}`, `ya29\.[\w.-]{20,}`,   // Google
	`gh[pousr]_\w{20,}`, `github_pat_\w{20,}`, // GitHub
	`glpat-[\w-]{20,}`,                           // GitLab
	`xox[abeprs]-[\w-]{10,}`,                     // Slack
	`[sr]k_(?:live|test)_\w{10,}`,                // Stripe
	`sk-[\w-]{32,}`,                              // several
	`hv[sbr]\.[\w-]{20,}`,                        // Vault
	`npm_[A-Za-z0-9]{36}`, `dckr_pat_[\w-]{20,}`, // registries
	`SG\.[\w-]{16,}\.[\w-]{16,}`,   // SendGrid
	`AAEAAW[A-Za-z0-9+/_-]{30,}=*`, // an Elasticsearch service token
}

// rules are compiled on first use, since most runs mask nothing.
var rules = sync.OnceValue(func() []rule {
	hide := func(pattern string, harmless func(secret, rest string) bool, cues ...string) rule {
		return rule{cues: cues, pattern: regexp.MustCompile(pattern), harmless: harmless}
	}
	return []rule{
		hide(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<secret>.+?)(?:-----END|$)`, nil, "private key"),

		// URLs and connection strings. A password may hold @ and /, so it ends at the last @.
		hide(`://[^\s/:"'\[]*:(?P<secret>[^\s"]+)@`, isPortOrTag, "@"),
		hide(`://(?P<secret>[\w.~%+=-]{16,})@`, nil, "@"),
		hide(`[\w.-]+:(?P<secret>[^\s:"]\S*)@(?:tcp[46]?|unix)\(`, nil, "@"),
		hide(`(?i)jdbc:oracle:\w+:\w+/(?P<secret>\S+)@`, nil, "@"),
		hide(`(?:/[^\s?"']*|\w)\?(?P<secret>[\w.%\[\]-]+=[^\s"'<>\\]*[^\s"'<>\\:,.)]|[\w%-]{16,})`, nil, "?"),
		hide(`(?:hooks\.slack\.com/\w+|/api/webhooks|webhook\.office\.com)/(?P<secret>[\w/@-]+)`, nil, "hook"),

		// HTTP headers.
		hide(`(?i)\bbearer +(?P<secret>[\w.~+/=-]{6,})`, isProse, "bearer"),
		hide(`(?i)\b(?:basic|apikey) +(?P<secret>[\w.~+/=-]{6,})`, isWord, "basic", "apikey"),
		hide(`(?i)authorization(?:\\?["'])?[:=] *[\["'\\]*(?:(?:bearer|basic|apikey|token|digest) +)?`+
			`(?P<secret>[^\s"'\\\],]+)`, isProse, "authorization"),
		hide(`(?i)cookie(?:\\?["'])?[:=] *[\["'\\]*(?P<secret>[\w.-]+=[^\n"'\\]+)`, nil, "cookie"),

		// Named values: quoted in each way, then bare.
		hide(assigned+`\\"(?P<secret>.+?)\\"`, nil, nameCues...),
		hide(assigned+`"(?P<secret>(?:[^"\\\n]|\\.)+)`, nil, nameCues...),
		hide(assigned+`b?'(?P<secret>[^'\n]+)`, nil, nameCues...),
		hide(`(?i)`+secretName+`\]?[ \t]*=[ \t]*(?P<secret>[^\s"'\\>][^\s"]*)`, isSwitch, nameCues...),
		hide(`(?i)`+secretName+`(?:\\?["'])?\]?:[ \t]*(?P<secret>[^\s"'\\{=][^\s"]*)`, isProse, nameCues...),
		hide(`(?i)`+secretName+`\\?",\s*\\?"value\\?":\s*\\?"(?P<secret>[^"\\]+)`, nil, `value`),
		hide(`(?i)`+secretName+`>(?P<secret>[^<\n]+)</`, nil, "</"),
		hide(`(?i)(?:identified by|\bpassword(?: is)?) +["'](?P<secret>[^"'\n]+)["']`, nil, "identified", "password"),
		hide(`(?i)\b(?:password|token|api[ _]?key)(?: is)? +["']?(?P<secret>[^\s"'/:]{6,})(?:[\s"':]|$)`,
			hasNoDigit, "password", "token", "key"),
		// Any other key is a credential only if its value looks made up.
		hide(`(?i)[a-z]{2}[_-]?key(?:\\?["'])?\]?[ \t]*[:=][ \t]*\\?["']?(?P<secret>[\w+/=-]{8,})`, hasNoDigit, "key"),

		// A runtime quotes the variable that it refuses, whatever it is called.
		hide(`invalid environment variable:? [\\"]*[^\s=]+=(?P<secret>[^\n]*)`, nil, "environment variable"),

		// Command lines.
		hide(`(?i)(?:^|[\s\["'])--?[\w.-]*`+secretName+`["',]* +["']?(?P<secret>[^\s"'\]-][^\s"'\]]*)`,
			isProse, nameCues...),
		hide(`\s(?:-u|--user)[ =]?["']?[\w.@-]+:(?P<secret>[^\s"'\]]+)`, nil, "-u"),
		hide(`\b(?:mysql|mariadb)\w*\s(?:[^\n]*?\s)?-p["']?(?P<secret>[^\s"'\]]+)`, nil, "mysql", "mariadb"),
		hide(`\b(?:redis|valkey)-cli\s(?:[^\n]*?\s)?-a +["']?(?P<secret>[^\s"'\]]+)`, nil, "-cli"),
		hide(`\b(?:mongo|mongosh|sshpass|login)\s(?:[^\n]*?\s)?-p +["']?(?P<secret>[^\s"'\]]+)`, nil, "-p "),

		hide(`\b(?P<secret>`+strings.Join(keyShapes, "|")+`)`, nil),
	}
})
