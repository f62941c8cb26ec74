package mask

import "strings"

// This file finds the secrets that a command takes as plain arguments, as in "vault login X".

var (
	// credentialCommand is a command, or a subcommand, that exists to pass a credential on.
	credentialCommand = lazily(`(?:^|[\s"'\[/])(?:([a-z][\w.-]*)["',]* +["']?(?:login|unseal|unlock|authenticate|` +
		`add[_-]?user|create[_-]?user|authenticate_user|` +
		`alias set|config host add|auth login)|htpasswd|smbpasswd)["',]* `)
	// pipedSecret is what a script pipes into a command that reads a credential from its input.
	pipedSecret  = lazily(`\b(?:echo|printf) +([^|\n]+?) *\|[^\n]*(?i:passw|login|token|secret|keystore|kinit)`)
	endOfCommand = lazily(`[\n|;&\])]|: `)
)

// findArguments hides every argument of such a command but its flags, paths and URLs.
// Which argument is the secret differs from program to program.
func findArguments(text string) []span {
	var found []span
	if strings.Contains(text, "|") {
		for _, at := range pipedSecret().FindAllStringSubmatchIndex(text, -1) {
			found = append(found, arguments(text, at[2], at[3])...)
		}
	}
	if !containsAny(text, "login", "unseal", "unlock", "authenticate", "user", "alias set", "host add", "passwd") {
		return found
	}
	searchedUpTo := 0
	for _, at := range credentialCommand().FindAllStringSubmatchIndex(text, -1) {
		isSentence := at[2] >= 0 && isProse(text[at[2]:at[3]]) // as in "could not unlock"
		if start := at[1]; start >= searchedUpTo && !isSentence {
			searchedUpTo = len(text)
			if end := endOfCommand().FindStringIndex(text[start:]); end != nil {
				searchedUpTo = start + end[0]
			}
			found = append(found, arguments(text, start, searchedUpTo)...)
		}
	}
	return found
}

// arguments stops at a word of prose, since "login failed for ..." is a sentence and not a command.
func arguments(text string, start, end int) []span {
	var found []span
	for start < end {
		value := valueAt(text, start)
		word := text[value.start:value.end]
		switch {
		case word == "", word[0] == '-', isSwitch(word), isPort(word):
		case isProse(word):
			return found
		case !isHarmless(word):
			found = append(found, value)
		}
		next := strings.IndexByte(text[value.end:], ' ')
		if next < 0 {
			break
		}
		start = value.end + next + 1
	}
	return found
}
