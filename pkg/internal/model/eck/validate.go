package eck

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
)

// The longest names that leave room for the operator's suffixes.
const (
	longestName        = 36
	longestNodeSetName = 23
	// revisionHashLength is what Kubernetes adds to the name of a StatefulSet in a label.
	revisionHashLength = 10
)

// misspelledName has a capital or an underscore. A name with other symbols may be a placeholder.
var misspelledName = regexp.MustCompile(`^[\w.-]*[A-Z_][\w.-]*$`)

// Refusal is something in a spec for which the operator refuses the resource.
type Refusal struct {
	Field   string
	Problem string
	Advice  string
}

// Refusals applies those validations of the operator that need only the spec. A missing field is accepted,
// because the resource may be a patch for another.
func (r *Resource) Refusals(snap *snapshot.Snapshot) []Refusal {
	var found []Refusal
	if len(r.Name) > longestName {
		problem := fmt.Sprintf("the name has %d characters, and ECK allows %d", len(r.Name), longestName)
		found = append(found, Refusal{"metadata.name", problem, "Choose a shorter name."})
	}
	version, err := semver.Parse(r.Desired())
	if err != nil {
		if _, err := semver.ParseTolerant(r.Desired()); err == nil { // anything else may be a placeholder
			problem := fmt.Sprintf("%q is not of the form 8.19.4", r.Desired())
			found = append(found, Refusal{"spec.version", problem, "Write all three numbers, and nothing before them."})
		}
		return found
	}
	if r.Product == Elasticsearch {
		found = append(found, r.nodeSetRefusals(r.AutoscaledNodeSets(snap), version)...)
	}
	return found
}

func (r *Resource) nodeSetRefusals(sets []NodeSet, version semver.Version) []Refusal {
	var found []Refusal
	if len(sets) > 0 && !slices.ContainsFunc(sets, NodeSet.canBeMaster) {
		found = append(found, Refusal{
			"spec.nodeSets", "no node is master-eligible",
			"Give a node set with a count above 0 the role master, without voting_only.",
		})
	}
	named := map[string]bool{}
	for i, set := range sets {
		field := fmt.Sprintf("spec.nodeSets[%d]", i)
		statefulSet := r.Prefix() + set.Name
		room := validation.LabelValueMaxLength - revisionHashLength - len(fmt.Sprint("-", set.Count))
		switch {
		case named[set.Name]:
			found = append(found, Refusal{field, "two node sets are called " + set.Name, "Rename one of them."})
		case len(set.Name) > longestNodeSetName:
			problem := fmt.Sprintf("the name %s has more than %d characters", set.Name, longestNodeSetName)
			found = append(found, Refusal{field, problem, "Choose a shorter name."})
		case len(statefulSet) > room && len(r.Name) <= longestName:
			problem := fmt.Sprintf("the name of StatefulSet %s has more than %d characters", statefulSet, room)
			found = append(found, Refusal{field, problem, "Choose a shorter name for the node set or the cluster."})
		case misspelledName.MatchString(set.Name):
			problem := fmt.Sprintf("the name %s cannot be part of a Pod's name", set.Name)
			found = append(found, Refusal{field, problem, "Use small letters, digits and hyphens."})
		}
		named[set.Name] = true
		found = append(found, set.roleRefusals(field+".config", version)...)
	}
	return found
}

func (s NodeSet) canBeMaster() bool {
	return s.Count > 0 && s.HasRole("master") && !s.HasRole("voting_only")
}

func (s NodeSet) roleRefusals(field string, version semver.Version) []Refusal {
	if s.Settings["node.roles"] == nil {
		return nil
	}
	version.Pre = nil
	if version.LT(semver.Version{Major: 7, Minor: 9}) {
		return []Refusal{{field, "node.roles needs Elasticsearch 7.9", "Use node.master, node.data and the like."}}
	}
	others := s.RoleFlags()
	if len(others) > 0 && len(listedRoles(s.Settings["node.roles"])) > 0 {
		return []Refusal{{field, "node.roles is mixed with " + prose.List(others), "Use node.roles alone."}}
	}
	return nil
}
