package calls

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/text/spelling"
)

// The last word of a setting's name says what its value is.
var (
	hostWords = spelling.SetOf(`host hosts hostname addr addrs address addresses url urls uri uris endpoint endpoints
		server servers service svc broker brokers nodes seeds peers upstream backend target dsn`)
	// notHostWords anywhere in a name mark a secret, the program's own address, or another kind of name.
	notHostWords = spelling.SetOf(`password passwd pass pwd secret token key image listen bind advertise advertised
		allowed cors origin origins no user`)
	// clientPrograms are the programs whose first argument is a host.
	clientPrograms = strings.Fields("nc ncat netcat nslookup dig host hosts ping telnet curl wget")
	// localSchemes are those of URLs whose first part is no host.
	localSchemes = strings.Fields("file unix s3 s3a gs abfs wasb docker oci sqlite classpath vault")
	schemePorts  = map[string]int32{"http": 80, "https": 443, "ws": 80, "wss": 443}
)

// expectation is what is known of a value before it is read.
type expectation int

const (
	anything expectation = iota
	aHost
	noHost
)

// expectationOf reads the name of a variable or a flag: DB_HOST, PGHOST, --redis-addr.
func expectationOf(name string) expectation {
	last, isExcluded := "", false
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		last = word
		isExcluded = isExcluded || notHostWords[word] || strings.HasSuffix(word, "password")
	}
	switch {
	case isExcluded && (last == "url" || last == "uri"): // TOKEN_URL is no token
		return anything
	case isExcluded:
		return noHost
	case isHostWord(last), name == "-h":
		return aHost
	}
	return anything
}

func isHostWord(word string) bool { return hostWords[word] || strings.HasSuffix(word, "host") }

func isSeparator(r rune) bool {
	switch r {
	case ' ', '\t', '\n', ',', ';', '"', '\'', '`', '|', '&', '(', ')', '[', ']', '{', '}', '<', '>', '\\':
		return true
	}
	return false
}

// scan returns the hosts in a value or a command line. A bare word counts only where a host is expected.
func scan(text string, whole expectation) []Host {
	if whole == noHost || whole == anything && !strings.ContainsAny(text, ":. =") {
		return nil
	}
	var hosts []Host
	next := whole
	ownNamespace := strings.Contains(text, ".svc")
	words := strings.FieldsFunc(text, isSeparator)
	for i, word := range words {
		expected := next
		next = whole
		name, value, assigned := strings.Cut(word, "=")
		switch {
		case assigned && !strings.Contains(name, "://"):
			word = value
			expected = expectationOf(name)
		case word[0] == '-' && expected == aHost, parsePort(word) != 0:
			next = expected // the flags of a dialer, and their numbers
			continue
		case word[0] == '-':
			next = expectationOf(word)
			continue
		case slices.Contains(clientPrograms, word):
			if isCommand(word, words[max(0, i-1)]) {
				next = aHost
			}
			continue
		}
		// In db.$(NAMESPACE).svc, the namespace is almost certainly the caller's own.
		if service, _, found := strings.Cut(word, ".$"); found && ownNamespace && expected != noHost {
			word = service
			expected = aHost
		}
		host, found := hostOf(word, expected)
		if !found {
			continue
		}
		if host.Port == 0 && i+1 < len(words) { // as in "nc db 5432"
			host.Port = parsePort(words[i+1])
		}
		hosts = append(hosts, host)
	}
	return hosts
}

// isCommand tells the programs host and "getent hosts" from the same words in a text, such as "no such host".
func isCommand(program, wordBefore string) bool {
	startsCommand := slices.Contains([]string{program, "until", "while", "if", "!", "-c", "getent"}, wordBefore)
	return startsCommand || !strings.HasPrefix(program, "host")
}

// hostOf reads one word.
func hostOf(word string, expected expectation) (host Host, found bool) {
	if path, isSocket := strings.CutPrefix(word, "/dev/tcp/"); isSocket {
		return parseHost(strings.Replace(path, "/", ":", 1))
	}
	scheme, rest, isURL := strings.Cut(word, "://")
	if !isURL {
		rest = word
	}
	if expected == noHost || isURL && slices.Contains(localSchemes, scheme) {
		return Host{}, false
	}
	host, found = parseHost(authority(rest))
	if isURL {
		if host.Port == 0 && !strings.Contains(authority(rest), ":") {
			host.Port = schemePorts[scheme]
		}
		return host, found
	}
	const lowestLikelyPort = 80 // below it, "redis:7" is an image
	return host, found && (expected == aHost || host.IsQualified() || host.Port >= lowestLikelyPort)
}

// authority returns the host and port of what follows a URL's scheme.
func authority(rest string) string {
	rest, _, _ = strings.Cut(strings.TrimPrefix(rest, "/"), "?") // gRPC has dns:///db:50051
	user, _, _ := strings.Cut(rest, "/")
	_, password, _ := strings.Cut(user, ":")
	// A password may hold a slash, and a path an @.
	if strings.Contains(user, "@") || password != "" && parsePort(password) == 0 {
		rest = rest[strings.LastIndex(rest, "@")+1:]
	}
	rest, _, _ = strings.Cut(rest, "/")
	return rest
}
