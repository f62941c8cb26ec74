package mask

import (
	"slices"
	"strings"
	"unicode"

	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file says which names suggest a secret, and which values are harmless.

// suspicion is how strongly a name suggests that a secret follows.
type suspicion int

const (
	notSecret suspicion = iota
	// maybeSecret is a word with other meanings too, such as "key".
	maybeSecret
	secret
	// password is a secret that people choose, so it can look like any text.
	password
)

// suspicionOf judges a name such as dbPass, DB_PASSWORD_PROD or --api-key.
func suspicionOf(name string) suspicion {
	words := wordsOf(name)
	if len(words) == 0 || aboutWords[words[len(words)-1]] {
		return notSecret
	}
	found := notSecret
	for i, word := range words {
		isLast := i == len(words)-1
		switch {
		case harmlessWords[word]:
		case spelling.ContainsAny(word, "passw", "passphrase", "passcode"), endsInAny(word, "pass", "pwd", "pw"):
			return password
		case spelling.ContainsAny(word, "secret", "token", "credential"), secretWords[word],
			isLast && endsInAny(word, "auth", "sessionid"), word == "id" && i > 0 && words[i-1] == "session":
			found = secret
		case endsInAny(word, "key", "keys"):
			found = max(found, suspicionOfKey(words[:i], word))
		case word == "auth", word == "sig", word == "session", word == "pin", word == "encrypt", word == "assertion":
			found = max(found, maybeSecret)
		}
	}
	return found
}

func suspicionOfKey(before []string, word string) suspicion {
	purpose, _, _ := strings.Cut(word, "key")
	if purpose == "" && len(before) > 0 {
		purpose = before[len(before)-1]
	}
	switch {
	case purpose == "":
		return maybeSecret
	case harmlessKeys[purpose]:
		return notSecret
	}
	return secret
}

// wordsOf splits a name into lower-case words, at punctuation, digits and capitals.
func wordsOf(name string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start := 0
		for i := 1; i < len(part); i++ {
			if part[i] <= 'Z' && part[i-1] >= 'a' {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

func endsInAny(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}

// isSwitch is true of a value that says only whether there is a secret.
func isSwitch(value string) bool {
	word := strings.ToLower(strings.Trim(value, punctuation))
	return word == "" || switches[word] || placeholder().MatchString(value)
}

// isProse is true of the next word of a sentence, as in "get token: context canceled".
func isProse(value string) bool {
	return isSwitch(value) || proseWords[strings.ToLower(strings.Trim(value, punctuation))]
}

// isHarmless is true of prose, a path, a URL and the name of a variable.
func isHarmless(value string) bool { return isProse(value) || reference().MatchString(value) }

func isPort(value string) bool {
	const longestPort = 5
	return value != "" && len(value) <= longestPort && strings.Trim(value, "0123456789") == ""
}

// looksRandom is true of a value that is unlikely to be a word or the name of an object.
func looksRandom(value string) bool {
	const shortest = 8
	return len(value) >= shortest && strings.ContainsFunc(value, unicode.IsDigit) &&
		strings.ContainsFunc(value, unicode.IsLetter) && !strings.ContainsAny(value, "./:")
}

const punctuation = `.,:;!?()[]{}<>'"-|`

var (
	placeholder = lazily(`^(?:\$\{\w+\}|\$\(\w+\)|\$[A-Z_]+|%[sv])$`)
	reference   = lazily(`^(?:\.?/[a-z]+(?:/|$)|[a-z]+://|[A-Z]+(?:_[A-Z]+)+$|[a-z-]+\.(?:crt|key|pem|ya?ml|json)$)`)

	secretWords = spelling.SetOf(`authorization bearer cookie cookies cred creds hmac jwt otp pat psk salt signature`)
	// harmlessWords only look like one of the words that suggest a secret.
	harmlessWords = spelling.SetOf(`bypass compass passwordless tokenizer secretary monkey hotkey oauth`)
	// harmlessKeys are the keys of maps and tables.
	harmlessKeys = spelling.SetOf(`annotation cache config duplicate foreign label map object partition primary public
		routing row shard sort topology unique`)
	// aboutWords end the name of something that tells about a secret, such as secretName or token_file.
	aboutWords = spelling.SetOf(`addr address algorithm class count crt dir enabled endpoint error exception expiration
		expiry file filter format go host issuer java js json length lifetime manager method mode name names
		namespace path pem php policy port provider py rb ref required server service size stdin svc timeout ts
		ttl txt type uri url version volume yaml yml`)

	switches = spelling.SetOf(`*** true false yes no on off null nil none undefined empty unset missing redacted`)
	// proseWords are the words with which errors go on. Any other word after a secret's name is hidden.
	proseWords = spelling.SetOf(`
		a about access after again against all already also an and annotation another any api are argument as at
		attempt attribute auth authentication authorization backend bad be because been before being blank but by
		cache call can can't cannot certificate change changed check client column command config configmap
		configuration configured connect connection contain contains container context could couldn't create
		created credential credentials data database decode decryption defined denied deprecated detected dial
		did didn't directory disabled do does doesn't during either enabled encryption endpoint entry env
		environment eof error errors exchange exec exist exists exit expected expired expires failed failure fatal
		fetch field file flag for forbidden format found from generation get given got grant had has hash have
		header http if illegal in incorrect instead insufficient_scope internal into invalid is isn't it its
		key keys kustomize length line list load loaded login lookup malformed mandatory manager may method
		middleware might mismatch mode mount must name named needed needs never nocredentialproviders nor not now object
		of once one only open operation option or parameter parse parsing passed password passwords path
		permission please plugin policy post property protected provide provided provider read reading
		received refresh refused rejected renewal request requested required requires reset resolve resource
		response retrying returned review revoked rotation rpc scheme secret secrets see server service
		serviceaccounts set setting settings should signature since so source specified stat status still store
		string such supplied that the then this timed timeout tls to token tokens too try type unable
		unauthorized unavailable unbound unexpected unknown unless unsupported until update updated use used user
		username using valid validation value var variable variables verification via volume warning was wasn't
		were when which while will with within without would wrong x509 you your 400 401 403 404 500 502 503`)
)
