package netpol

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// uniqueName ends a policy's name with a digest of its rules. Applying a fix twice
// then changes nothing, and one fix never overwrites another.
func uniqueName(policy *networkingv1.NetworkPolicy) string {
	digest := sha256.Sum256([]byte(flow(policy.Spec)))
	ending := fmt.Sprintf("-%x", digest[:3])
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, policy.Name)
	return name[:min(len(name), validation.DNS1123LabelMaxLength-len(ending))] + ending
}

// Fix returns the opening as a fix. There is no command for what is not deployed yet.
func (o Opening) Fix(summary string, commands kubectl.Writer, deployed bool) *report.Fix {
	if o.Obstacle != "" {
		return &report.Fix{Summary: o.Obstacle, Warnings: []string{mayBeOnPurpose}}
	}
	fix := &report.Fix{
		Summary: summary, Target: ptr.To(snapshot.Ref(o.Policies[0])), Manifest: manifest(o.Policies),
		Warnings: append([]string{mayBeOnPurpose}, o.Warnings...),
	}
	if !deployed {
		fix.Warnings = append(fix.Warnings, "It is not deployed: add this to the manifests.")
		return fix
	}
	namespace := o.Policies[0].Namespace
	if slices.ContainsFunc(o.Policies, func(p *networkingv1.NetworkPolicy) bool { return p.Namespace != namespace }) {
		namespace = ""
	}
	fix.CommandLine = commands.Command(namespace, "apply", "-f", "-")
	fix.CommandLine.Input = fix.Manifest
	fix.Warnings = append(fix.Warnings, commands.Warnings()...)
	return fix
}

const mayBeOnPurpose = "The denial may be on purpose: ask whoever owns the policy first."

// manifest returns one YAML mapping, which unlike a stream of documents may be indented.
func manifest(policies []*networkingv1.NetworkPolicy) string {
	if len(policies) == 1 {
		return document(policies[0])
	}
	list := "apiVersion: v1\nkind: List\nitems:\n"
	for _, policy := range policies {
		lines := strings.TrimSuffix(document(policy), "\n")
		list += "- " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n"
	}
	return list
}

// document writes a policy of an Opening with one line for each peer, so that it fits a screen.
func document(policy *networkingv1.NetworkPolicy) string {
	var out strings.Builder
	direction := policy.Spec.PolicyTypes[0]
	fmt.Fprintf(&out, "apiVersion: %s\nkind: %s\nmetadata:\n", policy.APIVersion, policy.Kind)
	fmt.Fprintf(&out, "  name: %s\n  namespace: %s\nspec:\n", policy.Name, flow(policy.Namespace))
	out.WriteString(field("  ", "podSelector", policy.Spec.PodSelector))
	fmt.Fprintf(&out, "  policyTypes: [%s]\n  %s:\n", direction, lower(direction))
	for _, rule := range rulesOf(policy, direction) {
		fmt.Fprintf(&out, "  - %s:\n", preposition(direction))
		for _, peer := range rule.Peers {
			out.WriteString("    - " + strings.TrimLeft(peerFields(peer), " "))
		}
		out.WriteString(field("    ", "ports", lists.Map(rule.Ports, func(p networkingv1.NetworkPolicyPort) any {
			return map[string]any{"port": p.Port, "protocol": p.Protocol}
		})))
	}
	return out.String()
}

func peerFields(peer Peer) string {
	const indent = "      "
	if peer.IPBlock != nil {
		return field(indent, "ipBlock", peer.IPBlock)
	}
	fields := field(indent, "podSelector", peer.PodSelector)
	if peer.NamespaceSelector != nil {
		fields += field(indent, "namespaceSelector", peer.NamespaceSelector)
	}
	return fields
}

// field writes a value on one line if that fits where a fix is printed, and else as a block.
func field(indent, key string, value any) string {
	const room = 66
	if line := indent + key + ": " + flow(value); len(line) <= room {
		return line + "\n"
	}
	text := indent + key + ":\n"
	for line := range strings.Lines(block(value)) {
		text += indent + "  " + line
	}
	return text
}

// plain returns a value as maps and lists.
func plain(value any) (generic any) {
	encoded, _ := json.Marshal(value) // the types of a policy always encode
	_ = json.Unmarshal(encoded, &generic)
	return generic
}

// block returns a value as YAML of several lines.
func block(value any) string {
	encoded, _ := yaml.Marshal(value)
	return string(encoded)
}

// flow returns a value as YAML of one line.
func flow(value any) string {
	switch value := plain(value).(type) {
	case map[string]any:
		pairs := lists.Map(slices.Sorted(maps.Keys(value)), func(key string) string {
			return flow(key) + ": " + flow(value[key])
		})
		return "{" + strings.Join(pairs, ", ") + "}"
	case []any:
		return "[" + strings.Join(lists.Map(value, flow), ", ") + "]"
	case string:
		// A word such as "true" or "1.0" needs quotes, which the YAML library knows.
		if len(validation.IsQualifiedName(value)) == 0 {
			return strings.TrimSpace(block(value))
		}
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
