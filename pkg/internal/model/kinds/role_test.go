package kinds_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
)

var update = flag.Bool("update", false, "rewrite the role in docs/permissions.md")

// roleFor returns the ClusterRole that lets the plugin read some kinds, and logs.
func roleFor(descriptors []*kinds.Descriptor) string {
	byName := []string{"pods/log", "serviceaccounts"}
	builtIn := []*kinds.Descriptor{
		{Kind: kinds.LimitRange, Resource: "limitranges"},
		{Kind: kinds.Volume, Resource: "persistentvolumes"}, {Kind: kinds.ResourceQuota, Resource: "resourcequotas"},
	}
	var addOns []*kinds.Descriptor
	for _, descriptor := range descriptors {
		switch {
		case descriptor.Kind == kinds.Secret: // the page says which one to grant, by its name
		case descriptor.Reading == kinds.ByName:
			byName = append(byName, descriptor.Resource)
		case descriptor.AddOn():
			addOns = append(addOns, descriptor)
		default:
			builtIn = append(builtIn, descriptor)
		}
	}
	return "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: es-services\nrules:\n" +
		rule("", byName, "get") + listRules(builtIn) +
		rule(kinds.StorageClass.Group, []string{"storageclasses"}, "get, list") +
		"  # The rest matters only where the add-on is installed.\n" + listRules(addOns)
}

// listRules has a rule for each group, of descriptors that are sorted by group.
func listRules(descriptors []*kinds.Descriptor) string {
	var rules strings.Builder
	groups := lists.Map(descriptors, func(d *kinds.Descriptor) string { return d.Kind.Group })
	for _, group := range slices.Compact(groups) {
		own := lists.Filter(descriptors, func(d *kinds.Descriptor) bool { return d.Kind.Group == group })
		resources := lists.Map(own, func(d *kinds.Descriptor) string { return d.Resource })
		rules.WriteString(rule(group, resources, "list, watch"))
	}
	return rules.String()
}

func rule(group string, resources []string, verbs string) string {
	const width = 88
	if group == "" {
		group = `""`
	}
	lines := []string{"    resources: [" + resources[0]}
	for _, resource := range resources[1:] {
		last := &lines[len(lines)-1]
		if len(*last)+len(resource) < width {
			*last += ", " + resource
			continue
		}
		*last += ","
		lines = append(lines, strings.Repeat(" ", len("    resources: ["))+resource)
	}
	return fmt.Sprintf("  - apiGroups: [%s]\n%s]\n    verbs: [%s]\n", group, strings.Join(lines, "\n"), verbs)
}

var firstYAMLBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")

func TestPermissionsPage(t *testing.T) {
	const path = "../../../../docs/permissions.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	shown := string(firstYAMLBlock.FindSubmatch(page)[1])
	want := roleFor(lists.Filter(kinds.All(), func(d *kinds.Descriptor) bool { return d.Kind != kinds.MadeUp }))
	if *update {
		if err := os.WriteFile(path, []byte(strings.Replace(string(page), shown, want, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(shown, want); diff != "" {
		t.Errorf("the role does not follow the descriptors; run make generate\n%s", diff)
	}
}
