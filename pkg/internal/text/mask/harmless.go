package mask

import (
	"slices"
	"strings"
	"unicode"
)

// isPortOrTag spares http://db:8080/users/a@b and docker://app:1@sha256:abc.
func isPortOrTag(secret, rest string) bool {
	afterDigits := strings.TrimLeft(secret, "0123456789")
	isPort := afterDigits != secret && strings.HasPrefix(afterDigits, "/")
	return isPort || strings.HasPrefix(rest, "@sha256:")
}

// isWord spares "basic authentication".
func isWord(secret, _ string) bool {
	const longestWord = 16
	word := strings.TrimRight(secret, ".")
	notLower := func(r rune) bool { return !unicode.IsLower(r) }
	return word != "" && len(word) <= longestWord && !strings.ContainsFunc(word[1:], notLower)
}

// hasNoDigit spares "password authentication" and "token expired".
func hasNoDigit(secret, _ string) bool { return !strings.ContainsFunc(secret, unicode.IsDigit) }

// isSwitch spares a value that says only whether there is a secret.
func isSwitch(secret, _ string) bool { return slices.Contains(switches, bare(secret)) }

// isProse spares the next words of a sentence, as in "get token: context canceled".
func isProse(secret, rest string) bool {
	return isSwitch(secret, rest) || slices.Contains(proseWords, bare(secret))
}

func bare(word string) string { return strings.ToLower(strings.TrimFunc(word, isPunctuation)) }

func isPunctuation(r rune) bool { return strings.ContainsRune(`.,:;()[]{}<>'`, r) }

var switches = []string{"true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", Hidden}

// proseWords are what an error goes on with after a colon, and the schemes of Authorization.
var proseWords = strings.Fields(`
	a access an apikey authentication authorization bad basic bearer can't cannot configmap connection context
	could couldn't denied dial digest does empty eof error expected expired failed failure field file flag for
	forbidden get has illegal incorrect insufficient_scope internal invalid is key lookup malformed missing must
	nocredentialproviders not object open operation option or parse password permission post read request required
	rpc secret secrets server serviceaccounts signature status the this timed timeout tls token unable
	unauthorized unbound unexpected unknown unsupported user value variable was x509 401 403 404`)
