package diagnose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

type fields = map[string]any

// patch is a change to one object.
type patch struct {
	kind string // a value of kubectl patch --type
	body any
	// field is the path that it changes, for someone who edits a file.
	field string
}

// mergePatch sets a value at a path.
func mergePatch(value any, path ...string) patch {
	for _, key := range slices.Backward(path) {
		value = fields{key: value}
	}
	return patch{"merge", value, strings.Join(path, ".")}
}

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

func (p patch) bytes() []byte {
	encoded, _ := json.Marshal(p.body) // it holds only what came from JSON
	return encoded
}

// applied returns a copy of an object with the very bytes applied that the user would send.
func applied[T any](object *T, p patch) (*T, error) {
	document, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	if p.kind == "merge" {
		document, err = jsonpatch.MergePatch(document, p.bytes())
	} else if operations, decodeErr := jsonpatch.DecodePatch(p.bytes()); decodeErr != nil {
		err = decodeErr
	} else {
		document, err = operations.Apply(document)
	}
	if err != nil {
		return nil, err
	}
	patched := new(T)
	return patched, json.Unmarshal(document, patched)
}

// patchService returns a fix that patches the Service, or the ECK resource that owns it.
// The operator would revert a direct edit, so inResource is the same change as
// fields of the Service's spec there; nil means that a direct edit does last.
func (s *subject) patchService(summary string, direct patch, inResource fields) *report.Fix {
	patched, err := applied(s.service, direct)
	if err != nil {
		return advice(summary)
	}
	var fix *report.Fix
	switch {
	case s.owned == nil || inResource == nil:
		fix = s.patchObject(summary, s.service, direct)
	case s.owned.Override == nil:
		return advice(summary + " ECK reverts edits to this Service, so change it in " + s.owned.Owner.String() + " or use a Service of your own.")
	default:
		fix = s.patchResource(summary, s.owned.Owner, mergePatch(inResource, s.owned.Override...))
	}
	return s.promise(fix, patched)
}

// patchSelector returns a fix that replaces the selector.
func (s *subject) patchSelector(summary string, selector map[string]string) *report.Fix {
	delta, whole := fields{}, fields{}
	for key, value := range selector {
		if whole[key] = value; s.service.Spec.Selector[key] != value || value == "" {
			delta[key] = value
		}
	}
	for key := range s.service.Spec.Selector {
		if _, kept := selector[key]; !kept {
			delta[key], whole[key] = nil, nil
		}
	}
	// A selector in an ECK resource replaces the default one, so it must be whole.
	return s.patchService(summary, mergePatch(delta, "spec", "selector"), fields{"selector": whole})
}

// patchPorts returns a fix that sets one field on the Service's ports, by their index.
func (s *subject) patchPorts(summary, field string, values map[int]any) *report.Fix {
	var operations []operation
	for _, i := range slices.Sorted(maps.Keys(values)) {
		// A strategic merge would key on the number, which TCP and UDP may share.
		path := fmt.Sprintf("/spec/ports/%d/", i)
		operations = append(operations, operation{"test", path + "port", s.service.Spec.Ports[i].Port}, operation{"add", path + field, values[i]})
	}
	direct := patch{"json", operations, "spec.ports[]." + field}
	if s.owned == nil || s.owned.Override == nil && field == "targetPort" { // ECK leaves that field alone
		return s.patchService(summary, direct, nil)
	}
	// Ports in the resource replace the whole list, so every one is repeated.
	patched, err := applied(s.service, direct)
	if err != nil {
		return advice(summary)
	}
	return s.patchService(summary, direct, fields{"ports": patched.Spec.Ports})
}

func (s *subject) patchResource(summary string, id eck.ID, p patch) *report.Fix {
	resource, _ := eck.Read(s.snap, id)
	if resource == nil {
		return s.patchRef(summary, id.Ref(), p)
	}
	fix := s.patchObject(summary, resource.Object, p)
	if pause := resource.PausedBy(); pause != "" && !strings.HasPrefix(pause, eck.PauseOrchestration) {
		fix.Warnings = append(fix.Warnings, "ECK will not act on it while the resource is annotated "+pause+".")
	}
	return fix
}

// patchObject returns a fix that patches an object, or advice if an operator would undo that.
func (s *subject) patchObject(summary string, object snapshot.Object, p patch) *report.Fix {
	if operator := operatorOf(object); operator != "" && (object != snapshot.Object(s.service) || s.owned == nil) {
		return advice(fmt.Sprintf("%s %s manages %s and would undo a patch, so make the change there.", summary, operator, snapshot.Ref(object)))
	}
	fix := s.patchRef(summary, snapshot.Ref(object), p)
	if file, undeployed := s.snap.Undeployed[snapshot.KeyOf(object)]; undeployed {
		fix.CommandLine, fix.File = report.CommandLine{}, file
		fix.Warnings = []string{fmt.Sprintf("It is not deployed: change %s of %s in %s.", p.field, fix.Target, file)}
	} else if tool := deployerOf(object); tool != "" {
		fix.Warnings = append(fix.Warnings, tool+" manages it: change the source too, or the fix will be undone.")
	}
	return fix
}

func (s *subject) patchRef(summary string, target report.Object, p patch) *report.Fix {
	return &report.Fix{
		Summary: summary, Target: &target, PatchType: p.kind, Patch: p.bytes(),
		CommandLine: s.commands.On("patch", target, "--type", p.kind, "-p", string(p.bytes())), Warnings: s.commands.Warnings(),
	}
}

// operatorOf names the operator that made an object, or returns "".
func operatorOf(object snapshot.Object) string {
	for _, owner := range object.GetOwnerReferences() {
		// A built-in owner only ties the object's life to its own.
		if group := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group; strings.Contains(group, ".") {
			return owner.Kind + "/" + owner.Name
		}
	}
	if manager := object.GetLabels()["app.kubernetes.io/managed-by"]; strings.Contains(strings.ToLower(manager), "operator") {
		return manager
	}
	return ""
}

// deployerOf names the tool that applies an object from a source, or returns "".
func deployerOf(object snapshot.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	switch {
	case annotations["argocd.argoproj.io/tracking-id"] != "" || labels["argocd.argoproj.io/instance"] != "":
		return "Argo CD"
	case labels["kustomize.toolkit.fluxcd.io/name"] != "":
		return "Flux"
	case annotations["meta.helm.sh/release-name"] != "" ||
		slices.Contains([]string{"Helm", "Tiller"}, cmp.Or(labels["app.kubernetes.io/managed-by"], labels["heritage"])):
		return "Helm"
	}
	return ""
}

// promise predicts for the Service as it would be, and writes the outcome into the fix.
func (s *subject) promise(fix *report.Fix, service *corev1.Service) *report.Fix {
	if fix.Patch == nil && fix.Manifest == "" {
		return fix
	}
	addresses, pods := resolve.Simulate(s.snap, s.Rules, service)
	ready := addresses.ReadyOnEvery(service)
	promiseCount(fix, ready)
	if ready == 0 {
		fix.Summary += " A second fault is behind this one: " + s.nextFault(service, pods) + "."
	}
	return fix
}

func promiseCount(fix *report.Fix, ready int) {
	if fix.Patch != nil || fix.Manifest != "" {
		fix.ReadyAddressesAfter = ptr.To(ready)
		fix.Summary += " " + prose.Count(ready, "address") + " would be ready."
	}
}

// nextFault says why a mended Service would still have an empty port.
func (s *subject) nextFault(service *corev1.Service, pods []*corev1.Pod) string {
	if len(pods) == 0 {
		return "the workload has no Pods"
	}
	active := lists.Filter(pods, snapshot.IsActive)
	ready := lists.Filter(active, snapshot.IsReady)
	if len(ready) == 0 {
		state := podstate.Of(s.snap, slices.Concat(active, pods)[0])
		return fmt.Sprintf("no Pod is ready (%s: %s)", state.Code, state.Problem)
	}
	outcome := resolve.Predict(s.Rules, service, ready[:1], func(*corev1.Pod) bool { return false }).Outcomes[0]
	if reasons := slices.Concat(outcome.Slices.Reasons, outcome.Endpoints.Reasons); len(reasons) > 0 {
		return "on the Pods, " + reasons[0]
	}
	return "the Node of a Pod is gone"
}
