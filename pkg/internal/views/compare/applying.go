package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// AddOutages adds a finding to each Service that works before a change and after it,
// but not at the moment of applying, when its Pods are still the old ones.
func AddOutages(before, moment, end State, ignore []report.Code) {
	earlier, atMoment := before.byKey(), moment.byKey()
	for i := range end.Report.Services {
		service := &end.Report.Services[i]
		old, existed := earlier[keyOf(*service)]
		during := atMoment[keyOf(*service)]
		if !existed || old.ReadyAddresses == 0 || service.Status == report.StatusDown {
			continue
		}
		cause, found := temporaryCause(old, during, *service)
		if found {
			outage := Outage([]report.Object{service.Ref()}, cause)
			if deleted := deletedWorkloads(before, end, keyOf(*service)); len(deleted) > 0 && during.SelectedPods == 0 {
				outage = outageByDeletion(service.Ref(), deleted)
			}
			findings.AddTo(service, findings.ArrangeIn(end.Snapshot, []report.Finding{outage}, ignore))
		}
	}
}

// deletedWorkloads names the workloads of a Service that a change deletes.
func deletedWorkloads(before, end State, service snapshot.Key) []string {
	var names []string
	for _, workload := range workloadsOf(before.Snapshot, service) {
		if workload.Object != nil && end.Snapshot.Deleted[snapshot.KeyOf(workload.Object)] {
			names = append(names, workload.Ref.String())
		}
	}
	return names
}

func outageByDeletion(service report.Object, workloads []string) report.Finding {
	return report.Finding{
		Code: report.OutageDuringRollout, Severity: report.SeverityError, Objects: []report.Object{service},
		Message: fmt.Sprintf("The change deletes %s at once, so traffic fails until the new Pods are ready.",
			prose.Few(workloads)),
		Fix: &report.Fix{Summary: "Apply it in two steps: first add the new workload, then delete the old one."},
	}
}

// temporaryCause returns the first fault that a Service has only during a rollout. It finds none if the Service
// loses no traffic that it had before.
func temporaryCause(old, during, end report.Service) (cause report.Finding, found bool) {
	// A port that the change adds has no clients yet.
	gainsPort := slices.ContainsFunc(during.Ports, func(port report.Port) bool {
		return !slices.ContainsFunc(old.Ports, func(was report.Port) bool { return was.Port == port.Port })
	})
	keepsPorts := !losesPort(old, during) && len(droppedPorts(old, during)) == 0
	if gainsPort && keepsPorts && during.Status != report.StatusDown {
		return cause, false
	}
	lasting := slices.Concat(old.Findings, end.Findings)
	return lists.Find(during.Findings, func(finding report.Finding) bool {
		hasSameCode := func(other report.Finding) bool { return other.Code == finding.Code }
		return findings.IsFault(finding) && !slices.ContainsFunc(lasting, hasSameCode)
	})
}

// Outage returns the finding for a cause that holds only while the Pods are still the old ones.
func Outage(objects []report.Object, cause report.Finding) report.Finding {
	advice := "Apply it in two steps: first roll out Pods that suit both the old and the new settings, " +
		"then change the rest."
	if cause.Code.Class() == report.ClassNearMiss {
		advice += " Keep labels that change with each release out of selectors."
	}
	return report.Finding{
		Code: report.OutageDuringRollout, Severity: cause.Severity, Objects: objects,
		Message: "The change suits the new Pods but not the running ones, " +
			"so traffic fails from the moment of applying until new Pods are ready.",
		Facts: []report.Fact{findings.Factf("meanwhile", "%s [%s]", cause.Message, cause.Code)},
		Fix:   &report.Fix{Summary: advice},
	}
}

// AddForeseen adds each finding about a workload to the Services that select its Pods, before or after the
// change. If the finding is an error, it replaces the findings about simulated Pods. If no Service selects the
// Pods, the finding goes to Others, provided that the report covers them.
func AddForeseen(before, end State, foreseen []report.Finding, ignore []report.Code, withOthers bool) {
	byService := map[snapshot.Key][]report.Finding{}
	var withoutService []report.Finding
	for _, finding := range foreseen {
		services := servicesOf(before.Snapshot, finding.Subject)
		services = append(services, servicesOf(end.Snapshot, finding.Subject)...)
		slices.SortFunc(services, snapshot.Key.Compare)
		for _, key := range slices.Compact(services) {
			byService[key] = append(byService[key], finding)
		}
		isCovered := end.Snapshot.AskedAbout == "" || end.Snapshot.AskedAbout == finding.Subject.Namespace
		if len(services) == 0 && isCovered && withOthers {
			withoutService = append(withoutService, finding)
		}
	}
	isAboutStandIns := func(finding report.Finding) bool {
		return len(finding.Pods) > 0 && lists.Every(finding.Pods, func(pod report.Object) bool {
			return end.Snapshot.StandIns[snapshot.Key{Kind: kinds.Pod, Namespace: pod.Namespace, Name: pod.Name}]
		})
	}
	for i := range end.Report.Services {
		service := &end.Report.Services[i]
		own := byService[keyOf(*service)]
		if slices.ContainsFunc(own, findings.IsError) {
			service.Findings = slices.DeleteFunc(service.Findings, isAboutStandIns)
		}
		for _, foreseen := range own { // it says more than the same finding on the manifest alone
			service.Findings = slices.DeleteFunc(service.Findings, func(plain report.Finding) bool {
				return plain.Code == foreseen.Code && plain.Reason == foreseen.Reason &&
					plain.Subject == foreseen.Subject
			})
		}
		findings.AddTo(service, findings.ArrangeIn(end.Snapshot, own, ignore))
	}
	end.Report.Others = append(end.Report.Others, findings.Others(end.Snapshot, withoutService, ignore)...)
}

// servicesOf returns the Services that select a Pod of a workload.
func servicesOf(snap *snapshot.Snapshot, ref report.Object) []snapshot.Key {
	namespace := snap.Namespace(ref.Namespace)
	workload := namespace.Workload(ref.Kind, ref.Name)
	if workload == nil {
		return nil
	}
	var keys []snapshot.Key
	for _, pod := range workload.Pods {
		for _, service := range namespace.ServicesSelecting(pod) {
			keys = append(keys, snapshot.KeyOf(service))
		}
	}
	return keys
}

// AddRefusals lists the manifests that the API server will refuse at the start of Others. The rest of the change
// is still applied. If that breaks a Service, the refusal is reported as the cause.
func AddRefusals(end State, refused []overlay.Refusal, ignore []report.Code) {
	var others []report.Other
	for _, refusal := range refused {
		var own snapshot.Contents // the manifest may have an annotation that ignores the finding
		if refusal.Manifest != nil {
			own.Objects = []snapshot.Object{refusal.Manifest}
		}
		finding := refusalFinding(refusal)
		shown := findings.ArrangeIn(snapshot.New(own), []report.Finding{finding}, ignore)
		if len(shown) == 0 {
			continue
		}
		others = appendOther(others, finding.Subject, shown)
		for i := range end.Report.Services {
			if service := &end.Report.Services[i]; needs(end.Snapshot, *service, refusal.Manifest) {
				explainByRefusal(service, finding)
			}
		}
	}
	end.Report.Others = append(others, end.Report.Others...)
}

func refusalFinding(refusal overlay.Refusal) report.Finding {
	at := refusal.Location
	finding := report.Finding{
		Code: report.ChangeRefused, Severity: report.SeverityError, New: true,
		Subject: at.Object, Objects: []report.Object{at.Object}, Locations: []report.Location{at},
		Message: fmt.Sprintf("The API server will refuse %s: the change is to an immutable field. "+
			"The other manifests would be applied without it.", at.Object),
		Fix: &report.Fix{Summary: "Keep the field as it is, or create the object under a new name " +
			"and delete the old one once the new one serves."},
	}
	switch {
	case refusal.IsForeign:
		finding.Message = fmt.Sprintf("Helm will refuse the whole upgrade: %s exists, and is not part of the release.",
			at.Object)
		finding.Fix.Summary = "Give it another name in the chart, or upgrade with --take-ownership."
	case refusal.ServerSays != "":
		finding.Message = fmt.Sprintf("The API server refused a dry run of %s. "+
			"The rest of this report assumes that the other manifests are applied.", at.Object)
		finding.Facts = []report.Fact{findings.Fact("it says", refusal.ServerSays)}
		finding.Fix.Summary = adviceOn(refusal.ServerSays)
	case at.Object.Kind == kinds.Elasticsearch.Kind:
		finding.Message = fmt.Sprintf("ECK will refuse %s: a claim template can only be given more storage.", at.Object)
		finding.Fix.Summary = "Keep the claim templates as they are, or rename the node set as well. " +
			"ECK then moves the data to new nodes."
	}
	for _, field := range refusal.Fields {
		before, after := cmp.Or(field.Before, "nothing"), cmp.Or(field.After, "nothing")
		finding.Facts = append(finding.Facts, findings.Factf("changes", "%s from %s to %s", field.Field, before, after))
	}
	finding.Facts = append(finding.Facts, findings.Factf(at.Object.Kind+" in", "%s:%d", at.File, at.Line))
	return finding
}

func adviceOn(serverSays string) string {
	switch {
	case strings.Contains(serverSays, "has no kind"):
		return "Use an apiVersion that the server has, or install the CustomResourceDefinition first."
	case strings.Contains(serverSays, "conflict"):
		return "Leave that field out of the manifest, or deploy with --force-conflicts to take it over."
	case strings.Contains(serverSays, "immutable"):
		return "Keep the field as it is, or create the object under a new name."
	}
	return "Correct what it names."
}

// needs reports whether a Service would have selected the Pods of a refused manifest.
func needs(end *snapshot.Snapshot, service report.Service, manifest snapshot.Object) bool {
	if manifest == nil || manifest.GetNamespace() != service.Namespace || snapshot.AsWorkload(manifest) == nil {
		return false
	}
	selector := end.Service(service.Namespace, service.Name).Spec.Selector
	return len(selector) > 0 && snapshot.Matches(selector, snapshot.AsWorkload(manifest).TemplateLabels())
}

// explainByRefusal replaces the new faults of a Service with the refusal that causes them. Their own fixes would undo a
// part of the change.
func explainByRefusal(service *report.Service, refusal report.Finding) {
	effects := lists.Filter(service.Findings, isNewFault)
	if len(effects) == 0 {
		return
	}
	finding := report.Finding{
		Code: report.ChangeRefused, Severity: report.SeverityError, New: true,
		Subject: refusal.Subject, Objects: refusal.Objects, Locations: refusal.Locations, Fix: refusal.Fix,
		Message: fmt.Sprintf("Service %s needs the new Pods of %s, which is refused.", service.Name, refusal.Subject),
		Facts: lists.Map(effects, func(effect report.Finding) report.Fact {
			return findings.Fact("so", effect.Message)
		}),
	}
	service.Findings = findings.Arrange(append(slices.DeleteFunc(service.Findings, isNewFault), finding), nil)
}

// Locate gives each new finding a file and a line in the manifests, so that a code review can show it. If a
// finding names no changed object, it gets the location of a change that affects its Service. A location in
// Helm's output also gets the name of its template.
func Locate(end State, manifests ingest.Originals) {
	locations := map[report.Object]report.Location{}
	for key, manifest := range manifests {
		ref := report.Object{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name}
		locations[ref] = report.Location{File: manifest.File, Line: manifest.Line, Template: manifest.HelmTemplate}
	}
	locate := func(found []report.Finding, changes []report.FieldChange) {
		for i := range found {
			finding := &found[i]
			for _, change := range changes {
				at, known := locations[withoutVersion(change.Object)]
				if known && finding.New && finding.Locations == nil {
					at.Object = change.Object
					finding.Locations = []report.Location{at}
				}
			}
			for j, at := range finding.Locations {
				finding.Locations[j].Template = locations[withoutVersion(at.Object)].Template
			}
		}
	}
	for _, service := range end.Report.Services {
		locate(service.Findings, service.Changes)
	}
	for _, other := range end.Report.Others {
		locate(other.Findings, nil)
	}
}

func withoutVersion(ref report.Object) report.Object {
	ref.APIVersion = ""
	return ref
}
