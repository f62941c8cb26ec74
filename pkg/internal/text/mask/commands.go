package mask

import (
	"strings"

	"kubectl-es-services/pkg/internal/text/spelling"
)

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
			found = append(found, secretArguments(text, at[2], at[3])...)
		}
	}
	if !spelling.ContainsAny(text, "login", "unseal", "unlock", "authenticate", "user",
		"alias set", "host add", "passwd") {
		return found
	}
	searchedUpTo := 0
	for _, at := range credentialCommand().FindAllStringSubmatchIndex(text, -1) {
		isSentence := at[2] >= 0 && isProse(text[at[2]:at[3]]) // as in "could not unlock"
		if start := at[1]; start >= searchedUpTo && !isSentence {
			searchedUpTo = endOfCommandAt(text, start)
			found = append(found, secretArguments(text, start, searchedUpTo)...)
		}
	}
	return found
}

func endOfCommandAt(text string, start int) int {
	if end := endOfCommand().FindStringIndex(text[start:]); end != nil {
		return start + end[0]
	}
	return len(text)
}

// secretArguments stops at a word of prose, since "login failed for ..." is a sentence and not a command.
func secretArguments(text string, start, end int) []span {
	var found []span
	for _, argument := range argumentsIn(text, start, end) {
		switch word := text[argument.start:argument.end]; {
		case word == "", word[0] == '-', isSwitch(word), isPort(word):
		case isProse(word):
			return found
		case !isHarmless(word):
			found = append(found, argument)
		}
	}
	return found
}

// argumentsIn returns the words of a part of a text, each without its quotes.
func argumentsIn(text string, start, end int) []span {
	var found []span
	for start < end {
		value := valueAt(text, start)
		found = append(found, value)
		next := strings.IndexByte(text[value.end:], ' ')
		if next < 0 {
			break
		}
		start = value.end + next + 1
	}
	return found
}
