package calls

import (
	"slices"
	"strconv"
	"strings"
)

// Host is a name that may be a Service's, with the port that goes with it.
type Host struct {
	// Name is "db", "db.data" or "db.data.svc". The second may also be an outside
	// host, or Pod "db" of the headless Service "data".
	Name string
	// Port is 0 if none was given.
	Port int32
}

// String returns the form in which a host is kept.
func (h Host) String() string {
	if h.Port == 0 {
		return h.Name
	}
	return h.Name + ":" + strconv.Itoa(int(h.Port))
}

// IsQualified reports whether the name can only be a Service's.
func (h Host) IsQualified() bool { return strings.Count(h.Name, ".") == 2 }

// outsideDomains are the endings of hosts outside the cluster. Endings such as dev and app are left out,
// because they are also common names of namespaces.
var outsideDomains = strings.Fields(`com org net io co edu gov info biz local localdomain internal lan corp
	de fr uk nl cn jp ru in br au ca ch eu sh py js rb go conf yaml yml json txt log xml jar sock html`)

// parseHost reads "name" or "name:port". It refuses addresses, and names that cannot be a Service's.
func parseHost(text string) (host Host, ok bool) {
	name, port, hasPort := strings.Cut(text, ":")
	host.Port = parsePort(port)
	if hasPort && host.Port == 0 && !strings.HasPrefix(port, "$") {
		return Host{}, false
	}
	labels := strings.Split(strings.TrimSuffix(name, "."), ".")
	if slices.ContainsFunc(labels, isNoLabel) {
		return Host{}, false
	}
	svc := slices.Index(labels, "svc")
	switch {
	case svc >= 2:
		labels = labels[svc-2 : svc+1]
	case len(labels) == 3 && endsInOrdinal(labels[0]):
		labels = labels[1:]
	case len(labels) > 2:
		return Host{}, false
	}
	if len(labels) == 2 && slices.Contains(outsideDomains, labels[1]) || labels[0][0] <= '9' || name == "localhost" {
		return Host{}, false
	}
	host.Name = strings.Join(labels, ".")
	return host, true
}

func parsePort(text string) int32 {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int32(port)
}

func isNoLabel(label string) bool {
	const longest = 63
	isForeign := func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	return label == "" || len(label) > longest || label[0] == '-' || strings.ContainsFunc(label, isForeign)
}

// endsInOrdinal recognises the name of a StatefulSet's Pod.
func endsInOrdinal(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return stem != name && strings.HasSuffix(stem, "-")
}
