package stack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

const beforeMajor = "First clear what Kibana's Upgrade Assistant reports, and take a snapshot: there is no way back."

// instruct gives a step its command, and the gate to wait at before the next.
func (m *member) instruct(step *report.PlanStep, from, to semver.Version) {
	var sentences []string
	if to.Major > from.Major && m.ref.Kind == eck.Elasticsearch.Name() {
		sentences = append(sentences, beforeMajor)
	}
	if first := m.beforeLosingRoleFlags(from, to); first != "" {
		sentences = append(sentences, first)
	}
	if step.Stop && to.Patch == 0 {
		sentences = append(sentences, fmt.Sprintf("Write the newest %s.x in place of %s.", minor(to), to))
	}
	spec, instead := m.specAt(to)
	if instead != "" {
		sentences = append(sentences, instead)
	} else {
		fix := m.patch("", fixes.Merge(spec, "spec"))
		step.CommandLine = &fix.CommandLine
		step.Command = fix.CommandLine.String()
		sentences = append(sentences, fixes.SourceWarnings(m.resource.Object)...)
	}
	step.Advice = strings.Join(sentences, " ")

	awaited := to.String()
	if step.Stop { // any patch release of it will do
		awaited = minor(to)
	}
	gate := m.commands.Plugin(m.ref.Namespace, "wait", m.shortName(), "--for", "version="+awaited, "--timeout", "2h")
	step.GateLine = &gate
	step.Gate = gate.String()
}

// specAt returns the fields of the spec that bring a version, or else what to do by hand.
func (m *member) specAt(version semver.Version) (spec map[string]any, instead string) {
	if m.workload != nil {
		return nil, fmt.Sprintf("Change the image of %s where it is defined.", m.workload.Ref)
	}
	spec = map[string]any{"version": version.String()}
	switch {
	case m.resource == nil:
		return nil, "The resource was not read. Change its spec.version, and its image if it names one."
	case fixes.OperatorOf(m.resource.Object) != "":
		return nil, fmt.Sprintf("Change the version in %s, which manages it.", fixes.OperatorOf(m.resource.Object))
	case !m.isDeployed():
		fields := "spec.version"
		if m.resource.Text("spec", "image") != "" || slices.ContainsFunc(m.resource.Containers(), namesImage) {
			fields += " and the image"
		}
		return nil, fmt.Sprintf("Change %s in %s.", fields, m.snap.Undeployed[snapshot.KeyOf(m.resource.Object)])
	case slices.ContainsFunc(m.resource.Containers(), namesImage):
		return nil, "Change spec.version and the image in the podTemplate together."
	}
	custom := m.resource.Text("spec", "image")
	if custom == "" {
		return spec, ""
	}
	// Only a tag that is the version and nothing more tells what the next is called.
	repository, plain := strings.CutSuffix(custom, ":"+m.resource.Desired())
	if !plain {
		return nil, "Change spec.version and spec.image together."
	}
	spec["image"] = repository + ":" + version.String()
	return spec, ""
}

func namesImage(container map[string]any) bool { return snapshot.Text(container, "image") != "" }
