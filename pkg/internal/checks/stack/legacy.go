package stack

import (
	"fmt"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// withoutRoleFlags is the first major in which node.master and the like are unknown settings.
const withoutRoleFlags = 8

// roleFlags returns, for each node set that has any, its role settings from before node.roles.
func (m *member) roleFlags() []report.Fact {
	if m.resource == nil {
		return nil
	}
	var facts []report.Fact
	for _, set := range m.resource.NodeSets() {
		flags := set.RoleFlags()
		// The operator itself refuses a mix of both ways.
		if len(flags) > 0 && set.Count > 0 && set.Settings["node.roles"] == nil {
			facts = append(facts, findings.Fact("node set "+set.Name, prose.List(flags)))
		}
	}
	return facts
}

// removedRoleFlags reports a spec that ECK applies, and with which Elasticsearch does not start.
func (m *member) removedRoleFlags() []report.Finding {
	flags := m.roleFlags()
	if len(flags) == 0 || m.desired == nil || m.desired.Major < withoutRoleFlags {
		return nil
	}
	// Pods that are ready show that the image is another one than the version says.
	arrived := lists.Every(m.pods(), func(h holder) bool { return isReady(h) && same(h.version, m.desired) })
	if m.isDeployed() && len(m.pods()) > 0 && arrived {
		return nil
	}
	finding := m.finding(report.ResourceInvalid,
		fmt.Sprintf("Elasticsearch %s does not start with these role settings: they ended with 7.x.", m.desired),
		flags...)
	finding.Reason = report.UnknownSetting
	finding.Fix = advice("Replace them with a list of the same roles in node.roles.")
	return one(finding)
}

// beforeLosingRoleFlags returns what to do before a step that ends the use of role flags, or "".
func (m *member) beforeLosingRoleFlags(from, to semver.Version) string {
	if from.Major >= withoutRoleFlags || to.Major < withoutRoleFlags || len(m.roleFlags()) == 0 {
		return ""
	}
	return "Replace node.master and the like with node.roles in spec.nodeSets, or no node will start."
}
