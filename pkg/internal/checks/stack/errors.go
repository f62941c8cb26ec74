package stack

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file knows the errors that the operator reports, and what to do about each.

// knownError is an error of the operator's, and what to do about it.
type knownError struct {
	pattern *regexp.Regexp
	advice  string
}

var (
	missingObject  = regexp.MustCompile(`(?:Secret|ConfigMap|StorageClass\S*) "([^"]+)" not found`)
	secureSettings = regexp.MustCompile(`not found in secure settings secret ([a-z0-9.-]+)`)
	aboutClaims    = regexp.MustCompile(
		`volume expansion|storage size is not supported|support resize|updates to statefulset spec for fields`)
	// knownErrors are the errors that do not end by themselves.
	knownErrors = []knownError{
		{
			aboutClaims,
			"Make the volumeClaimTemplates as they are in the StatefulSet. Only a storage request can be raised, and " +
				"only where the StorageClass has allowVolumeExpansion. For any other change, rename the node set.",
		},
		{
			regexp.MustCompile(`missing key \S+|key \S+ not found`),
			"Add that key to the Secret, or correct its name in the spec. ECK then goes on by itself.",
		},
		{missingObject, "Create what is missing, or correct its name in the spec. ECK then goes on by itself."},
		{
			regexp.MustCompile(`has incompatible version|unsupported version`),
			"Set spec.version to one that this operator supports, and that the running Pods can go to.",
		},
		{
			regexp.MustCompile(`is forbidden|denied the request|is invalid|` +
				`(?i:enterprise (feature|license))|can't find .* in `),
			"Remove the cause that ECK names. It then goes on by itself.",
		},
	}
)

// lastingError returns what is known of an error, or nil if it may pass by itself.
func (m *member) lastingError(message string) *knownError {
	// What the operator has just made takes a moment to show in its own cache.
	if match := missingObject.FindStringSubmatch(message); match != nil && m.resource.MakesSecret(match[1]) {
		return nil
	}
	if known, found := errorIn(knownErrors, message); found {
		return &known
	}
	return nil
}

// failingReconcile reports an error of the operator's. The label says where its words were read.
func (m *member) failingReconcile(label, words string, since time.Time) problem {
	finding := m.problem(report.ReconciliationStalled,
		fmt.Sprintf("ECK has failed to apply %s%s.", m.ref, m.forHowLong(since)), quoted(label, words))
	finding.Reason = report.ReasonReconcileFails
	finding.Since = since
	if match := secureSettings.FindStringSubmatch(words); match != nil { // the quote hides what follows "secret"
		finding.Facts = append(finding.Facts, findings.Fact("Secret", match[1]))
	}
	known := m.lastingError(words)
	if known == nil {
		finding.Fix = m.seeOperatorLog("Remove the cause that ECK names. It tries again by itself.")
		return finding
	}
	finding.Fix = advice(known.advice)
	finding.Outlook = report.OutlookFinal
	if known.pattern == aboutClaims {
		m.compareClaims(&finding)
	}
	return finding
}

// compareClaims names the claim templates in which the spec differs from the StatefulSets. ECK's error does not.
func (m *member) compareClaims(finding *problem) {
	if !m.snap.Holds(m.id.Product.Kind, "spec.nodeSets.volumeClaimTemplates") {
		return
	}
	var changes []eck.ClaimChange
	for _, set := range m.resource.NodeSets() {
		running := m.resource.StatefulSetOf(m.snap, set)
		if running == nil {
			continue
		}
		for _, change := range eck.ClaimChanges(running.Spec.VolumeClaimTemplates, set.WantedClaims()) {
			changes = append(changes, change)
			finding.Facts = append(finding.Facts, findings.Factf("differs", "%s is %s in the spec, and %s in %s",
				change.Field, change.After, change.Before, snapshot.Ref(running)))
		}
	}
	const move = "To have other volumes, rename the node set: ECK then moves the data to new nodes."
	if refused := lists.Filter(changes, func(c eck.ClaimChange) bool { return !c.Grows }); len(refused) > 0 {
		fields := lists.Map(refused, func(c eck.ClaimChange) string { return c.Field })
		finding.Fix = advice(fmt.Sprintf("In the node set's volumeClaimTemplates, make %s as in the StatefulSet. %s",
			prose.List(slices.Compact(fields)), move))
	} else if len(changes) > 0 {
		finding.Fix = advice("Put the storage request back to " + changes[0].Before +
			", or give the StorageClass allowVolumeExpansion if its driver can grow a volume. " + move)
	}
}

// requestErrors are the ways in which a request of the operator's fails.
var requestErrors = []knownError{
	{
		regexp.MustCompile(`401 Unauthorized|security_exception`),
		"Elasticsearch refuses the operator's user. Check that the spec leaves the file realm turned on.",
	},
	{
		regexp.MustCompile(`x509:`),
		"The operator does not trust the certificate. One of your own needs its CA, as ca.crt, in its Secret.",
	},
	{
		regexp.MustCompile(`master_not_discovered`),
		"The cluster has no master. The log of a master Pod says why.",
	},
	{
		regexp.MustCompile(`i/o timeout|deadline exceeded`),
		"Its requests time out. Check the load of the nodes, and what stands between the operator and port 9200.",
	},
}

func errorIn(table []knownError, message string) (knownError, bool) {
	return lists.Find(table, func(known knownError) bool { return known.pattern.MatchString(message) })
}
