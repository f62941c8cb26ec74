package stack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// isPlanned is false for AutoOps, which has versions of its own and watches older clusters.
func (m *member) isPlanned() bool { return m.id.Product != eck.AutoOps }

// stop is a version that the whole stack reaches before any of it goes on.
type stop struct {
	version semver.Version
	// open is true if only the minor is known, and the user has yet to choose a release of it.
	open bool
}

// planner works out the steps to a target.
type planner struct {
	*report.Plan
	target semver.Version
	// via are the releases that the user chose to stop at, in order.
	via semver.Versions
	// at is where the steps so far leave each member.
	at map[*member]stop
}

// plan takes the whole stack through each stop before any of it goes on, since
// the other products work with Elasticsearch of the next major only from there.
func plan(stack []*member, rows map[*member]report.Resource, options Options) *report.Plan {
	p := planner{
		Plan:   &report.Plan{Target: options.Target.String(), Steps: []report.PlanStep{}, Blockers: []string{}},
		target: *options.Target, via: options.Via, at: map[*member]stop{},
	}
	stack = inUpgradeOrder(lists.Filter(stack, (*member).isPlanned))
	for _, m := range stack {
		if reason := m.whyNoPlan(options); reason != "" {
			p.Blockers = append(p.Blockers, reason)
			continue
		}
		if lowest := m.lowest(unfinished); lowest != nil {
			p.at[m] = stop{version: *lowest}
		}
		if reason := m.mustBeFixedFirst(rows[m], p.target); reason != "" {
			p.Blockers = append(p.Blockers, reason)
		}
	}
	p.Blockers = append(p.Blockers, dependenciesOutside(stack, p.target)...)
	for _, next := range p.stops(options.TargetIsOpen) {
		for _, m := range stack {
			p.bring(m, next)
		}
	}
	if slices.ContainsFunc(p.Steps, func(step report.PlanStep) bool { return step.Command != "" }) {
		p.Warnings = options.Commands.Warnings()
	}
	return p.Plan
}

// stops returns the releases that the user chose, the minors that must be passed besides, and the target.
func (p *planner) stops(targetIsOpen bool) []stop {
	var stops []stop
	chosen := append(slices.Clone(p.via), p.target)
	for _, version := range chosen {
		stops = append(stops, stop{version, targetIsOpen && version.EQ(p.target)})
	}
	for _, start := range p.at {
		from := start.version
		for _, to := range chosen {
			if from.LT(to) {
				stops = append(stops, minorsBetween(from, to)...)
				from = to
			}
		}
	}
	// Of two equal stops, the one that the user chose stays.
	slices.SortStableFunc(stops, func(a, b stop) int { return a.version.Compare(b.version) })
	return slices.CompactFunc(stops, func(a, b stop) bool { return a.version.EQ(b.version) })
}

func minorsBetween(from, to semver.Version) []stop {
	return lists.Map(stopsBetween(from, to), func(version semver.Version) stop { return stop{version, true} })
}

// isUpgradingWithin reports whether the spec already asks for a higher version, which is not past a limit.
func (m *member) isUpgradingWithin(limit semver.Version) bool {
	lowest := m.lowest(unfinished)
	return lowest != nil && m.desired != nil && m.desired.GT(*lowest) && m.desired.LE(limit)
}

// bring adds the steps that take a member to a stop.
func (p *planner) bring(m *member, next stop) {
	from, planned := p.at[m]
	if !planned || from.version.GE(next.version) {
		return
	}
	// An upgrade that has been asked for ends first: ECK refuses a step back from it.
	if m.isUpgradingWithin(p.target) && from.version.LT(*m.desired) {
		p.add(m, stop{version: *m.desired})
		if m.desired.GE(next.version) {
			return
		}
	}
	p.add(m, next)
}

func (p *planner) add(m *member, to stop) {
	from := p.at[m]
	step := report.PlanStep{
		Resource: m.ref, From: from.version.String(), To: to.version.String(),
		Stop: to.version.NE(p.target), Open: to.open,
	}
	if len(p.Blockers) == 0 {
		p.instruct(m, &step, from, to)
	}
	p.Steps = append(p.Steps, step)
	p.at[m] = to
}

// whyNoPlan returns why the member cannot go by the chosen releases to the target, or "".
func (m *member) whyNoPlan(options Options) string {
	if reason := m.whyNotTo(*options.Target); reason != "" {
		return reason
	}
	from := m.highest()
	for _, stop := range options.Via {
		if from != nil && isOutOfOrder(*from, stop) {
			return m.whyNotTo(stop)
		}
	}
	// ECK delays such a product until Elasticsearch has the next major version, so the product would skip the
	// stop.
	if m.isUpgradingWithin(*options.Target) && len(stopsBetween(*m.lowest(unfinished), *m.desired)) > 0 {
		return fmt.Sprintf("%s asks for %s, and would skip a stop. Set it back to %s first.",
			m.ref, m.desired, m.lowest(unfinished))
	}
	return ""
}

// mustBeFixedFirst returns what makes it unsafe to start an upgrade now, or "".
func (m *member) mustBeFixedFirst(row report.Resource, target semver.Version) string {
	arrived := same(m.lowest(unfinished), &target)
	switch {
	case len(m.withOtherImage()) > 0:
		return fmt.Sprintf("%s runs another version than its spec.version says. Make its image agree first.", m.ref)
	case arrived && !m.runs(eck.Elasticsearch):
		return ""
	case !arrived && m.resource != nil && m.resource.PausedBy() != "":
		return fmt.Sprintf("%s is paused by %s.", m.ref, m.resource.PausedBy())
	case row.Condition == report.ConditionStuck || row.Condition == report.ConditionUnhealthy:
		return fmt.Sprintf("%s is %s. Fix that first: an upgrade cannot be undone.", m.ref, row.Condition)
	}
	return ""
}

// dependenciesOutside names the resources that ECK would wait for, and that are not in the plan.
// A step would then never end.
func dependenciesOutside(stack []*member, target semver.Version) []string {
	var blockers []string
	for _, m := range stack {
		if m.resource == nil || m.id.Product == eck.Elasticsearch || same(m.lowest(unfinished), &target) {
			continue
		}
		for _, ref := range m.resource.References() {
			if ref.Target.Name == "" || includes(stack, ref.Target) {
				continue
			}
			version, passes := m.referencedVersion(ref)
			if passes || parse(version) == nil || eck.Allows(version, target.String()) {
				continue
			}
			blocker := fmt.Sprintf("ECK would hold %s back for %s, which is at %s and not in this plan. "+
				"Plan them together: name both, or use -A.", m.ref, m.describeTarget(ref), version)
			if !slices.Contains(blockers, blocker) {
				blockers = append(blockers, blocker)
			}
		}
	}
	return blockers
}

// noteLeftBehind names the resources outside a plan that refer to one in it, and would stay at an older release.
func noteLeftBehind(all, planned []*member, target semver.Version) {
	for _, m := range all {
		lowest := m.lowest(unfinished)
		if m.resource == nil || !m.isPlanned() || lowest == nil || slices.Contains(planned, m) {
			continue
		}
		refers := slices.ContainsFunc(m.resource.References(), func(ref eck.Reference) bool {
			return includes(planned, ref.Target)
		})
		if refers && !eck.Allows(lowest.String(), target.String()) {
			m.snap.Note(fmt.Sprintf("%s refers to what this plan upgrades, and would stay at %s. Plan them together.",
				m.ref, lowest))
		}
	}
}

func includes(stack []*member, id eck.ID) bool {
	return slices.ContainsFunc(stack, func(m *member) bool { return m.id == id })
}

// inUpgradeOrder sorts by kind, and within a kind puts what is referred to first:
// a monitoring cluster, a Fleet Server. Without ECK, masters come after the other nodes.
func inUpgradeOrder(stack []*member) []*member {
	byKind := slices.SortedStableFunc(slices.Values(stack), func(a, b *member) int {
		return cmp.Or(a.rank()-b.rank(), a.masterRank()-b.masterRank())
	})
	byID := map[eck.ID]*member{}
	for _, m := range stack {
		byID[m.id] = m
	}
	var ordered []*member
	seen := map[*member]bool{}
	var visit func(m *member)
	visit = func(m *member) {
		if m == nil || seen[m] {
			return
		}
		seen[m] = true
		if m.resource != nil {
			for _, ref := range m.resource.References() {
				visit(byID[ref.Target])
			}
		}
		ordered = append(ordered, m)
	}
	for _, m := range byKind {
		visit(m)
	}
	return ordered
}

// masterRank is 1 for a workload outside ECK whose nodes say that they are masters.
func (m *member) masterRank() int {
	if m.workload == nil {
		return 0
	}
	if _, roles := eck.ChartNode(&m.holders[0].pod.Spec); slices.Contains(roles, "master") {
		return 1
	}
	return 0
}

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
	if moved := imageMoves(repository, parse(m.resource.Desired()), version); moved != "" {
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
