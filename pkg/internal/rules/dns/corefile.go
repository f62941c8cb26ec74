package dns

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// The ConfigMaps of CoreDNS in kube-system. The Corefiles of k3s and AKS import the second.
const (
	configName = "coredns"
	customName = "coredns-custom"
)

// corefile is what is kept of CoreDNS's configuration. It holds no name of an outside host.
type corefile struct {
	// Domains are the zones in which Services have records.
	Domains []string `json:"domains,omitempty"`
	// Endings are the last labels of other names that CoreDNS answers for, or forwards to a server of their own.
	Endings []string `json:"endings,omitempty"`
	// Unknown are the plugins that may change the answer for a Service's name, in ways that we do not follow.
	Unknown []string `json:"unknown,omitempty"`
	// ImportsCustom is true if the ConfigMap coredns-custom is a part of the configuration.
	ImportsCustom bool `json:"importsCustom,omitempty"`
}

// harmlessPlugins do not change which names exist, nor where they lead.
var harmlessPlugins = strings.Fields(`autopath bind bufsize cache cancel debug dnstap errors health loadbalance log
	loop metadata minimal multisocket nsid pprof prometheus ready reload root trace`)

// SummarizeCorefile returns the value of kinds.CorefileAnnotation, or "" if a ConfigMap is not CoreDNS's.
func SummarizeCorefile(config *corev1.ConfigMap) string {
	var c corefile
	switch {
	case config.Name == configName && config.Data["Corefile"] != "":
		c.read(config.Data["Corefile"])
	case config.Name == customName:
		for _, key := range slices.Sorted(maps.Keys(config.Data)) {
			if strings.HasSuffix(key, ".server") {
				c.read(config.Data[key])
			} else if strings.HasSuffix(key, ".override") {
				c.read(". {\n" + config.Data[key] + "\n}")
			}
		}
	default:
		return ""
	}
	summary, _ := json.Marshal(c) // strings always encode
	return string(summary)
}

// read goes through the server blocks of a Corefile, and through the plugins in each.
func (c *corefile) read(text string) {
	var zones []string
	plugin := ""
	depth := 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		all := strings.Fields(code)
		words := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return word == "{" || word == "}" })
		switch {
		case len(words) == 0:
		case depth == 0 && words[0] == "import":
			c.readPlugin(words, nil)
		case depth == 0:
			zones = zonesIn(words)
			c.addNames("a server block", zones)
		case depth == 1:
			plugin = words[0]
			c.readPlugin(words, zones)
		case plugin == "hosts" && strings.ContainsAny(words[0], ".:"): // an address, and its names
			c.addNames(plugin, words[1:])
		}
		for _, word := range all {
			switch word {
			case "{":
				depth++
			case "}":
				depth--
			}
		}
	}
}

// zonesIn reads "dns://.:53 example.org". It leaves out reverse zones, and gives the root as "".
func zonesIn(words []string) []string {
	var zones []string
	for _, word := range words {
		if _, afterScheme, found := strings.Cut(word, "://"); found {
			word = afterScheme
		}
		zone, _, _ := strings.Cut(word, ":")
		zone = canonical(strings.TrimSuffix(zone, ","))
		if !strings.HasSuffix(zone, ".arpa") && !strings.Contains(word, "/") {
			zones = append(zones, zone)
		}
	}
	return zones
}

func (c *corefile) readPlugin(words, zones []string) {
	plugin, args := words[0], words[1:]
	onlyOutside := len(zones) > 0 && !slices.ContainsFunc(zones, mayHoldServices)
	switch {
	case plugin == "kubernetes":
		if len(args) > 0 {
			zones = zonesIn(args)
		}
		c.addDomains(zones)
	case slices.Contains(harmlessPlugins, plugin), onlyOutside:
	case plugin == "forward" && len(args) > 0: // it gets only the names that the kubernetes plugin leaves
		c.addEndings(zonesIn(args[:1]))
	case plugin == "hosts" && (len(args) == 0 || strings.HasSuffix(args[0], "/NodeHosts")):
	case plugin == "import" && len(args) == 1 && strings.Contains(args[0], "custom/*."):
		c.ImportsCustom = true
	case plugin == "template" && len(args) > 2 && !slices.Contains(zonesIn(args[2:]), ""):
		c.addNames(plugin, zonesIn(args[2:]))
	case plugin == "rewrite" && rewrittenName(args) != "":
		c.addNames(plugin, []string{rewrittenName(args)})
	default:
		c.addUnknown(plugin)
	}
}

// rewrittenName returns the name that "rewrite [stop] name [exact] FROM TO" changes, or "" for any other form.
func rewrittenName(args []string) string {
	args = slices.DeleteFunc(slices.Clone(args), func(word string) bool {
		return word == "stop" || word == "continue" || word == "exact"
	})
	if len(args) != 3 || args[0] != "name" {
		return ""
	}
	return args[1]
}

func mayHoldServices(zone string) bool {
	return zone == "" || zone == defaultDomain || zone == lastLabel(defaultDomain) || isUnderServices(zone)
}

func isUnderServices(name string) bool { return strings.Contains("."+name+".", ".svc.") }

func (c *corefile) addDomains(zones []string) {
	for _, zone := range zones {
		if len(validation.IsDNS1123Subdomain(zone)) > 0 { // such as the root, or a variable
			c.addUnknown("kubernetes")
		} else if !slices.Contains(c.Domains, zone) {
			c.Domains = append(c.Domains, zone)
		}
	}
}

// addNames notes names that have answers of their own.
func (c *corefile) addNames(source string, names []string) {
	if slices.ContainsFunc(names, isUnderServices) {
		c.addUnknown(source)
	}
	c.addEndings(names)
}

func (c *corefile) addEndings(names []string) {
	for _, name := range names {
		if ending := lastLabel(name); ending != "" && !slices.Contains(c.Endings, ending) {
			c.Endings = append(c.Endings, ending)
		}
	}
}

func (c *corefile) addUnknown(plugin string) {
	if !slices.Contains(c.Unknown, plugin) {
		c.Unknown = append(c.Unknown, plugin)
	}
}

func lastLabel(name string) string {
	name = canonical(name)
	return name[strings.LastIndex(name, ".")+1:]
}

// readCorefile returns nil if the ConfigMap was not read.
func readCorefile(snap *snapshot.Snapshot) *corefile {
	c := summaryIn(snap, configName)
	if c == nil || !c.ImportsCustom {
		return c
	}
	if custom := summaryIn(snap, customName); custom != nil {
		c.addDomains(custom.Domains)
		c.Endings = append(c.Endings, custom.Endings...)
		c.Unknown = append(c.Unknown, custom.Unknown...)
	}
	return c
}

func summaryIn(snap *snapshot.Snapshot, name string) *corefile {
	snap.Try(snapshot.Scope{Kind: kinds.ConfigMap, Namespace: metav1.NamespaceSystem, Name: name})
	config := snapshot.Get[*corev1.ConfigMap](snap, kinds.ConfigMap, metav1.NamespaceSystem, name)
	if config == nil {
		return nil
	}
	var c corefile
	if json.Unmarshal([]byte(config.Annotations[kinds.CorefileAnnotation]), &c) == nil {
		return &c
	}
	// Snapshot files of format 2 hold only the domain.
	if domain := config.Annotations[kinds.ClusterDomainAnnotation]; domain != "" {
		return &corefile{Domains: []string{domain}}
	}
	return nil
}
