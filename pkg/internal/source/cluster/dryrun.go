package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/report"
)

// Only this file sends objects to the server. Each goes through dryRunRequest, so none is ever stored.

// admissionSilence is longer than the 30 seconds that a webhook may take.
const admissionSilence = 40 * time.Second

// DryRuns are the server's answers to a change.
type DryRuns struct {
	// Accepted are the objects that would be stored, with their defaults and what webhooks add.
	Accepted ingest.Originals
	// Changed are those of them that the change creates or changes.
	Changed map[snapshot.Key]bool
	// Refused has the server's words for each of the others.
	Refused map[snapshot.Key]string
	// Unread are the objects on which it gave no verdict.
	Unread []report.Unread
}

// Applier says what to send for a manifest.
type Applier interface {
	// ForDryRun returns an object as applying its manifest leaves it, or nil if it is not to be sent.
	// current is nil if the object does not exist.
	ForDryRun(key snapshot.Key, current []byte) []byte
	// ForServerSideApply returns the field manager to apply a manifest as, or "" if the object is patched.
	ForServerSideApply(key snapshot.Key, current []byte) (manager string, manifest []byte)
}

// DryRun asks the server what it would store for each manifest that changes anything. Secrets are not sent.
func (r *Reader) DryRun(ctx context.Context, manifests ingest.Originals, apply Applier) DryRuns {
	discoveries := map[schema.GroupVersion]func() ([]metav1.APIResource, error){}
	for _, manifest := range manifests {
		api := manifest.Type.GroupVersion()
		discoveries[api] = sync.OnceValues(func() ([]metav1.APIResource, error) { return r.client.resources(ctx, api) })
	}
	runs := newDryRuns()
	var mutex sync.Mutex
	inParallel(slices.Collect(maps.Keys(manifests)), func(key snapshot.Key) {
		manifest := manifests[key]
		if key.Kind == kinds.Secret || apply.ForDryRun(key, nil) == nil {
			return
		}
		resources, err := discoveries[manifest.Type.GroupVersion()]()
		isChanged := false
		if err == nil {
			manifest.JSON, isChanged, err = r.client.dryRun(ctx, key, manifest.Type, resources, apply)
		}
		mutex.Lock()
		defer mutex.Unlock()
		if isChanged {
			runs.Changed[key] = true
		}
		switch {
		case err != nil && dependsOnTheChange(err, key, manifests):
		case errors.Is(err, errUnserved):
			runs.Refused[key] = fmt.Sprintf("it has no kind %s in %s", key.Kind.Kind, manifest.Type.GroupVersion())
		default:
			runs.record(key, key.Kind.Kind+"/"+key.Name, manifest, err)
		}
	})
	maps.DeleteFunc(runs.Refused, func(_ snapshot.Key, refusal string) bool { return runs.isOutdated(refusal) })
	return runs
}

// isOutdated reports whether a refusal is about an object that the same change creates or changes.
func (d *DryRuns) isOutdated(refusal string) bool {
	for key := range d.Changed {
		isMissing := strings.Contains(refusal, fmt.Sprintf("%s %q not found", strings.ToLower(key.Kind.Kind), key.Name))
		isFull := key.Kind == kinds.ResourceQuota && strings.Contains(refusal, "exceeded quota: "+key.Name+",")
		if isMissing || isFull {
			return true
		}
	}
	return false
}

// DryRunPods asks the server whether it would admit a Pod of each workload.
func (r *Reader) DryRunPods(ctx context.Context, pods map[snapshot.Key][]byte) DryRuns {
	runs := newDryRuns()
	var mutex sync.Mutex
	inParallel(slices.Collect(maps.Keys(pods)), func(workload snapshot.Key) {
		pod, err := r.client.dryRunCreate(ctx, pathOf(kinds.Pod, workload.Namespace), pods[workload])
		mutex.Lock()
		defer mutex.Unlock()
		runs.record(workload, "a Pod of "+workload.Kind.Kind+"/"+workload.Name, ingest.Original{JSON: pod}, err)
	})
	return runs
}

func newDryRuns() DryRuns {
	return DryRuns{Accepted: ingest.Originals{}, Changed: map[snapshot.Key]bool{}, Refused: map[snapshot.Key]string{}}
}

func (d *DryRuns) record(key snapshot.Key, what string, returned ingest.Original, err error) {
	switch {
	case err == nil:
		d.Accepted[key] = returned
	case isVerdict(err):
		d.Refused[key] = err.Error()
	default:
		d.Unread = append(d.Unread, report.Unread{
			What: "the dry run of " + what, Why: whyNoVerdict(err), Forbidden: apierrors.IsForbidden(err),
		})
	}
}

// resources returns none for an API that the server does not have.
func (c *client) resources(ctx context.Context, api schema.GroupVersion) ([]metav1.APIResource, error) {
	var list metav1.APIResourceList
	err := c.getJSON(ctx, apiPath(api), defaultSilence, &list)
	switch {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err == nil && list.Kind != "APIResourceList":
		return nil, errNotKubernetes
	}
	return list.APIResources, err
}

// dryRun returns the object that the server would store.
func (c *client) dryRun(
	ctx context.Context, key snapshot.Key, gvk schema.GroupVersionKind, resources []metav1.APIResource, apply Applier,
) (object []byte, isChanged bool, err error) {
	i := slices.IndexFunc(resources, func(resource metav1.APIResource) bool {
		return resource.Kind == gvk.Kind && !strings.Contains(resource.Name, "/")
	})
	if i < 0 {
		return nil, false, errUnserved
	}
	where := collection{gvk: gvk}
	if resources[i].Namespaced {
		where.namespace = key.Namespace
	}
	path := where.path(resources[i].Name)
	current, err := c.readObject(ctx, c.rest.Get().AbsPath(path).Name(key.Name))
	if apierrors.IsNotFound(err) {
		object, err = c.dryRunCreate(ctx, path, apply.ForDryRun(key, nil))
		return object, true, err
	}
	if err != nil {
		return nil, false, problemUnlessForbidden(err)
	}
	patch, err := jsonpatch.CreateMergePatch(current, apply.ForDryRun(key, current))
	if err != nil || string(patch) == "{}" {
		return current, false, err
	}
	request := c.rest.Patch(types.MergePatchType).Body(patch)
	if manager, manifest := apply.ForServerSideApply(key, current); manager != "" {
		request = c.rest.Patch(types.ApplyPatchType).Param("fieldManager", manager).Body(manifest)
	}
	object, err = c.readObject(ctx, dryRunRequest(request, path).Name(key.Name))
	// The patch may only remove defaults, which the server then fills in again.
	return object, !jsonpatch.Equal(withoutManagers(object), withoutManagers(current)), err
}

// withoutManagers removes the record of who set each field. A dry run adds itself to that.
func withoutManagers(object []byte) []byte {
	const patch = `{"metadata": {"managedFields": null}}`
	stripped, _ := jsonpatch.MergePatch(object, []byte(patch)) // it is nil if there is no object
	return stripped
}

func (c *client) dryRunCreate(ctx context.Context, path string, object []byte) ([]byte, error) {
	create := dryRunRequest(c.rest.Post(), path).SetHeader("Content-Type", "application/json")
	return c.readObject(ctx, create.Body(object))
}

func dryRunRequest(request *rest.Request, path string) *rest.Request {
	return request.AbsPath(path).Param("dryRun", metav1.DryRunAll)
}

func (c *client) readObject(ctx context.Context, request *rest.Request) ([]byte, error) {
	var object json.RawMessage
	err := c.receiveJSON(ctx, request, admissionSilence, &object)
	var answer metav1.PartialObjectMetadata
	if err == nil && (json.Unmarshal(object, &answer) != nil || answer.Name == "") {
		return nil, errNotKubernetes
	}
	return object, err
}

// problemUnlessForbidden keeps the failure of a read from looking like a verdict on the change.
func problemUnlessForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return err
	}
	return problem(problemOf(err))
}

// missingNamespace returns the namespace that an object could not be created in, or "".
func missingNamespace(err error) string {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsNotFound(err) {
		return ""
	}
	if details := status.ErrStatus.Details; details != nil && details.Kind == "namespaces" {
		return details.Name
	}
	return ""
}

// dependsOnTheChange reports whether a manifest needs a namespace or a kind that the same change creates.
func dependsOnTheChange(err error, key snapshot.Key, manifests ingest.Originals) bool {
	namespace := missingNamespace(err)
	for other := range manifests {
		createsNamespace := other.Kind == kinds.Namespace && other.Name == namespace
		definesGroup := other.Kind == kinds.CustomResourceDefinition &&
			strings.HasSuffix(other.Name, "."+key.Kind.Group)
		if createsNamespace || definesGroup && errors.Is(err, errUnserved) {
			return true
		}
	}
	return false
}

// isVerdict reports whether the server refused the object itself. It is false if the user has no permission,
// if dry runs are not supported, or if the server is busy.
func isVerdict(err error) bool {
	if _, foreign := apierrors.StatusCause(err, metav1.CauseTypeUnexpectedServerResponse); foreign || !isRefusal(err) {
		return false
	}
	message := err.Error()
	switch code := statusCode(err); {
	case strings.Contains(message, "does not support dry run"):
		return false
	case strings.Contains(message, "admission webhook"), strings.Contains(message, "failed calling webhook"):
		return true
	case strings.Contains(message, "Apply failed with"), strings.Contains(message, "failed to create typed patch"):
		return true // a conflict with another field manager, or an unknown field
	case code == http.StatusForbidden: // a quota and a policy answer with this too
		return !strings.Contains(message, " cannot ") || !strings.Contains(message, `User "`)
	default:
		return code == http.StatusBadRequest || code == http.StatusUnprocessableEntity ||
			code == http.StatusRequestEntityTooLarge || strings.Contains(message, "failed to allocate")
	}
}

func whyNoVerdict(err error) string {
	switch {
	case missingNamespace(err) != "":
		return "namespace " + missingNamespace(err) + " does not exist yet"
	case strings.Contains(err.Error(), "does not support dry run"):
		return "a webhook does not support dry runs"
	}
	return problemOf(err)
}
