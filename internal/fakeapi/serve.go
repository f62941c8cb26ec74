package fakeapi

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// LogAnnotation holds the log of a Pod.
const LogAnnotation = "fakeapi/log"

var objectPath = regexp.MustCompile(
	`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(/log)?$`)

// query is what a request selects.
type query struct {
	kind            schema.GroupVersionKind
	namespace, name string
	labels          labels.Selector
}

func (q query) selects(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind() == q.kind &&
		(q.namespace == "" || object.GetNamespace() == q.namespace) &&
		(q.name == "" || object.GetName() == q.name) &&
		q.labels.Matches(labels.Set(object.GetLabels()))
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	switch parts := objectPath.FindStringSubmatch(r.URL.Path); {
	case r.URL.Path == "/version":
		_, _ = io.WriteString(w, `{"gitVersion": "v1.34.3"}`)
	case r.URL.Path == "/apis":
		s.serveGroups(w, r)
	case parts != nil:
		s.serveObjects(w, r, parts)
	default:
		Refuse(http.StatusNotFound)(w, r, nil)
	}
}

func (s *Server) serveGroups(w http.ResponseWriter, r *http.Request) {
	list := &metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
	seen := map[schema.GroupVersion]bool{}
	for _, kind := range s.servedKinds() {
		if !seen[kind.GroupVersion()] {
			seen[kind.GroupVersion()] = true
			versions := []metav1.GroupVersionForDiscovery{{Version: kind.Version}}
			list.Groups = append(list.Groups, metav1.APIGroup{Name: kind.Group, Versions: versions})
		}
	}
	respond(w, r, http.StatusOK, list)
}

func (s *Server) serveObjects(w http.ResponseWriter, r *http.Request, parts []string) {
	group, version, namespace, resource, name, subresource := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	kind, served := s.kindOf(schema.GroupVersion{Group: group, Version: version}, resource)
	selector, err := labels.Parse(r.FormValue("labelSelector"))
	utilruntime.Must(err)
	selected := name + strings.TrimPrefix(r.FormValue("fieldSelector"), "metadata.name=")
	q := query{kind: kind, namespace: namespace, name: selected, labels: selector}
	objects := objectsAfter(s.writes(), q)
	switch {
	case !served, name != "" && len(objects) == 0:
		Refuse(http.StatusNotFound)(w, r, nil)
	case subresource != "":
		serveLog(w, r, objects[0].GetAnnotations()[LogAnnotation])
	case name != "" && strings.Contains(r.Header.Get("Accept"), "as=Table"):
		respond(w, r, http.StatusOK, tableOf(objects[0]))
	case name != "":
		respond(w, r, http.StatusOK, objects[0])
	case r.FormValue("watch") == "true":
		s.serveWatch(w, r, q)
	default:
		s.servePage(w, r, q)
	}
}

// tableOf returns a Secret as a table, which has its metadata and the number of its keys.
func tableOf(secret *unstructured.Unstructured) *metav1.Table {
	data, _ := secret.Object["data"].(map[string]any)
	metadata, err := json.Marshal(map[string]any{"metadata": secret.Object["metadata"]})
	utilruntime.Must(err)
	return &metav1.Table{
		ColumnDefinitions: []metav1.TableColumnDefinition{{Name: "Name"}, {Name: "Data"}},
		Rows: []metav1.TableRow{
			{Cells: []any{secret.GetName(), len(data)}, Object: runtime.RawExtension{Raw: metadata}},
		},
	}
}

func number(r *http.Request, parameter string) int {
	value, _ := strconv.Atoi(r.FormValue(parameter)) // one that is not given is zero
	return value
}

// serveLog cuts as the kubelet does: first to the last lines, then to their first bytes.
func serveLog(w http.ResponseWriter, r *http.Request, log string) {
	lines := strings.SplitAfter(strings.TrimSuffix(log, "\n"), "\n")
	tail := strings.Join(lines[max(0, len(lines)-number(r, "tailLines")):], "") + "\n"
	_, _ = io.WriteString(w, tail[:min(len(tail), number(r, "limitBytes"))])
}

// servePage serves all pages of a list from the moment of the first.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request, q query) {
	writes := s.writes()
	moment, start := len(writes), 0
	_, _ = fmt.Sscanf(r.FormValue("continue"), "%d-%d", &moment, &start)
	objects := objectsAfter(writes[:moment], q)[start:]
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(q.kind.GroupVersion().WithKind(q.kind.Kind + "List"))
	list.SetResourceVersion(strconv.Itoa(moment))
	if limit := number(r, "limit"); limit > 0 && limit < len(objects) {
		objects = objects[:limit]
		list.SetContinue(fmt.Sprintf("%d-%d", moment, start+limit))
	}
	for _, object := range objects {
		list.Items = append(list.Items, *object)
	}
	typed, err := scheme.Scheme.New(list.GroupVersionKind())
	if err != nil {
		respond(w, r, http.StatusOK, list)
		return
	}
	utilruntime.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(list.UnstructuredContent(), typed))
	respond(w, r, http.StatusOK, typed)
}

func (s *Server) serveWatch(w http.ResponseWriter, r *http.Request, q query) {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	s.mutex.Lock()
	hangUp := s.hangUp
	s.mutex.Unlock()
	for sent := number(r, "resourceVersion"); ; {
		s.mutex.Lock()
		news, written := s.history[sent:], s.written
		s.mutex.Unlock()
		sent += len(news)
		for _, event := range news {
			if q.selects(event.Object) {
				_ = json.NewEncoder(w).Encode(event)
			}
		}
		_ = http.NewResponseController(w).Flush()
		select {
		case <-written:
		case <-hangUp:
			return
		case <-r.Context().Done():
			return
		}
	}
}

// respond writes protobuf where that is asked for and the type has it.
func respond(w http.ResponseWriter, r *http.Request, code int, object runtime.Object) {
	_, custom := object.(runtime.Unstructured)
	if !custom && strings.HasPrefix(r.Header.Get("Accept"), runtime.ContentTypeProtobuf) {
		w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
		w.WriteHeader(code)
		_ = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme).Encode(object, w)
		return
	}
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(object)
}
