package stack

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// This file writes the commands and the advice for a step of a plan.

const beforeMajor = "First clear what Kibana's Upgrade Assistant reports, and take a snapshot: there is no way back."

// instruct adds two commands to a step: one that starts it, and one that waits until it is done.
func (p *planner) instruct(m *member, step *report.PlanStep, from, to stop) {
	wanted := to.version.String()
	if to.open { // any patch release of it will do
		wanted = minor(to.version)
	}
	gate := m.commands.Plugin(m.ref.Namespace, "wait", m.shortName(), "--for", "version="+wanted, "--timeout", "2h")
	step.GateLine = &gate
	step.Gate = gate.String()
	if !to.open && same(m.desired, &to.version) {
		step.Advice = "Its spec asks for this version already. Wait until all its Pods run it."
		return
	}

	var sentences []string
	if to.version.Major > from.version.Major && m.runs(eck.Elasticsearch) {
		sentences = append(sentences, beforeMajor)
	}
	if first := m.beforeLosingRoleFlags(from.version, to.version); first != "" {
		sentences = append(sentences, first)
	}
	spec, instead := m.specAt(to.version)
	switch {
	case to.open:
		sentences = append(sentences, p.howToChoose(from, to))
	case instead != "":
		sentences = append(sentences, instead)
	default:
		fix := m.patch("", fixes.Merge(spec, "spec"))
		step.CommandLine = &fix.CommandLine
		step.Command = fix.CommandLine.String()
		sentences = append(sentences, fixes.SourceWarnings(m.resource.Object)...)
	}
	step.Advice = strings.Join(sentences, " ")
}

// howToChoose is the advice for a stop whose release we cannot name, since we know no release dates.
func (p *planner) howToChoose(from, to stop) string {
	if to.version.EQ(p.target) {
		return fmt.Sprintf("Choose a release of %s, and name it in --target to get the command.", minor(p.target))
	}
	left := from.version.String()
	if from.open {
		left = "your " + minor(from.version) + ".x"
	}
	return fmt.Sprintf("Choose the latest %s.x that came out after %s and no later than %s; Elastic's release notes "+
		"have the dates. Then plan again with --via and that release, to get the command.",
		minor(to.version), left, p.target)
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
	// We can work out the next tag only if the current tag is exactly the version.
	repository, plain := strings.CutSuffix(custom, ":"+m.resource.Desired())
	if !plain {
		return nil, "Change spec.version and spec.image together."
	}
	if moved := imageMoves(repository, parseVersion(m.resource.Desired()), version); moved != "" {
		return nil, moved + " Change spec.version and spec.image together."
	}
	spec["image"] = repository + ":" + version.String()
	return spec, ""
}

func namesImage(container map[string]any) bool { return snapshot.Text(container, "image") != "" }

// imageMoves says so if Elastic publishes a version under another name than the one in use, or returns "".
func imageMoves(repository string, from *semver.Version, to semver.Version) string {
	name := path.Base(repository)
	switch {
	case from == nil:
	case strings.Contains(repository, "beats/elastic-agent") && from.Major < 9 && to.Major >= 9:
		return "From 9.0, the image is under elastic-agent/, not beats/."
	case strings.Contains(name, "-ubi") && ubiSuffix(*from) != ubiSuffix(to):
		return fmt.Sprintf("At %s, the name of the UBI image has %s.", to, ubiSuffix(to))
	case (name == "elasticsearch-oss" || name == "kibana-oss") && to.GE(semver.Version{Major: 7, Minor: 11}):
		return "The -oss image ended with 7.10."
	}
	return ""
}

// ubiSuffix follows the names that ECK gives to images in its --ubi-only mode.
func ubiSuffix(version semver.Version) string {
	switch {
	case version.Major >= 9:
		return "no suffix"
	case version.LT(semver.Version{Major: 7, Minor: 17, Patch: 16}), version.Major == 8 && version.Minor < 12:
		return "the suffix -ubi8"
	}
	return "the suffix -ubi"
}
