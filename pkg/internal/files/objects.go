package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	kjson "sigs.k8s.io/json"

	"kubectl-es-services/pkg/internal/ingest"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/snapshot"
)

// header is the part of a document that says what it is. The fields are loosely
// typed because the document may be anything.
type header struct {
	APIVersion any `json:"apiVersion"`
	Kind       any `json:"kind"`
	Metadata   struct {
		Name              any `json:"name"`
		GenerateName      any `json:"generateName"`
		UID               any `json:"uid"`
		ResourceVersion   any `json:"resourceVersion"`
		CreationTimestamp any `json:"creationTimestamp"`
	} `json:"metadata"`
	Items  json.RawMessage `json:"items"`
	Status json.RawMessage `json:"status"`
}

func (h header) typeMeta() metav1.TypeMeta {
	apiVersion, _ := h.APIVersion.(string)
	kind, _ := h.Kind.(string)
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}

// deployed reports whether the object has been on a server. Generators write an
// empty status and a null timestamp into manifests, which do not count.
func (h header) deployed() bool {
	var status any
	return hasContent([]any{h.Metadata.UID, h.Metadata.ResourceVersion, h.Metadata.CreationTimestamp}) ||
		json.Unmarshal(h.Status, &status) == nil && hasContent(status)
}

func hasContent(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, hasContent)
	case map[string]any:
		for _, field := range value {
			if hasContent(field) {
				return true
			}
		}
		return false
	}
	return value != nil && value != "" && value != 0.0 && value != false
}

func (s *scanner) readHeader(it item) (header, error) {
	var h header
	err := kjson.UnmarshalCaseSensitivePreserveInts(it.data, &h)
	if syntax, offset := kjson.SyntaxErrorOffset(err); syntax {
		if helmAction.Match(it.data) {
			return h, errTemplate
		}
		return h, s.errorAt(it.line+bytes.Count(it.data[:min(int(offset), len(it.data))], []byte("\n")), fmt.Errorf("invalid JSON: %w", err))
	}
	return h, nil // a field of another type only means that this is no Kubernetes object
}

func (s *scanner) takeItem(into *list, it item, depth int) error {
	into.items++
	h, err := s.readHeader(it)
	switch {
	case err != nil:
		return err
	case h.Kind != nil || into.Kind != "" && into.APIVersion != "" || h.Metadata.Name == nil:
		return s.take(it, h, into.itemType(), depth)
	}
	if into.waitingBytes += len(it.data); into.waitingBytes > maxHeldBytes {
		return s.errorAt(it.line, sizeLimit("a list that names the kind of its items only at its end", maxHeldBytes))
	}
	into.waiting = append(into.waiting, item{bytes.Clone(it.data), it.line})
	return nil
}

// itemType is the type of the items of a typed list, such as a PodList.
func (l *list) itemType() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: l.APIVersion, Kind: strings.TrimSuffix(l.Kind, "List")}
}

func (s *scanner) endList(l *list, line, depth int) error {
	for _, it := range l.waiting {
		if err := s.takeObject(it, l.itemType(), depth); err != nil {
			return err
		}
	}
	if l.items == 0 && strings.HasSuffix(l.Kind, "List") {
		s.recognized++
		s.noteEmptyList(s.from, l.itemType())
	} else if l.items == 0 && s.from.entry == "" {
		s.passOver(line)
	}
	return nil
}

func (s *scanner) takeObject(it item, implied metav1.TypeMeta, depth int) error {
	h, err := s.readHeader(it)
	if err != nil {
		return err
	}
	return s.take(it, h, implied, depth)
}

func (s *scanner) take(it item, h header, implied metav1.TypeMeta, depth int) error {
	if s.seen++; s.seen > maxObjects {
		return countLimit("objects", maxObjects)
	}
	meta := h.typeMeta()
	if meta.Kind == "" {
		meta = implied
	}
	name := cmp.Or(h.Metadata.Name != nil, h.Metadata.GenerateName != nil)
	switch {
	case it.data[0] == '[', strings.HasSuffix(meta.Kind, "List") && h.Items != nil:
		return s.within(it).jsonDocument(&list{}, depth+1)
	case meta.Kind == "Table" && strings.HasPrefix(meta.APIVersion, "meta.k8s.io/"):
		return errTable
	case name && (meta.Kind == "" || meta.APIVersion == ""):
		return s.errorAt(it.line, fmt.Errorf("object %v lacks apiVersion or kind; both are needed, in exactly that spelling", h.Metadata.Name))
	case meta.Kind == "" || meta.APIVersion == "":
		if !s.readDiagnosticsFile(it.data) && string(it.data) != "null" {
			s.passOver(it.line)
		}
		return nil
	}
	s.recognized++
	if err := s.decode(it.data, h, meta.GroupVersionKind()); err != nil {
		return s.errorAt(it.line, fmt.Errorf("%s/%v: %w", meta.Kind, cmp.Or(h.Metadata.Name, h.Metadata.GenerateName, any("(no name)")), err))
	}
	return nil
}

func (s *scanner) passOver(line int) {
	if s.from.entry == "" {
		s.remarks.add("passed over", "%s: line %d: passed over a document that is no Kubernetes object.", s.from.name, line)
	} else {
		s.remarks.passedOver(s.from.name)
	}
}

func (s *scanner) decode(data []byte, h header, gvk schema.GroupVersionKind) error {
	api := ingest.Recognize(gvk)
	if api == nil {
		return s.decodeOther(data, h, gvk)
	}
	if api.Retired(gvk.GroupVersion()) {
		s.remarks.add("retired", "%s: apiVersion %s is retired for %s; it was read as far as its shape allows.", s.from.name, gvk.GroupVersion(), gvk.Kind)
		if h.Metadata.Name == nil { // from before objects had metadata
			return nil
		}
	}
	object := api.NewAs(gvk.GroupVersion())
	unknown, err := ingest.DecodeJSON(data, object)
	if err != nil {
		return explainMismatch(data, object, err)
	}
	if err := s.place(object, api.ClusterScoped); err != nil {
		return err
	}
	// What a snapshot holds was accepted once, and must open whatever later builds refuse.
	if !h.deployed() && !s.recorded[s.from.name] {
		if err := validate(object, api.Kind, gvk); err != nil {
			return err
		}
	}
	s.noteUnknownFields(object, api, unknown, h.deployed())
	return s.keep(api.Keep(object, gvk.Version), h.deployed())
}

// decodeOther keeps an object of an unknown kind if it makes Pods, or may.
func (s *scanner) decodeOther(data []byte, h header, gvk schema.GroupVersionKind) error {
	if gvk.Kind == "ConfigMap" && h.Metadata.Name == recordName {
		return s.readRecord(s.from, data)
	}
	if !strings.Contains(gvk.Group, ".") || scheme.Scheme.IsGroupRegistered(gvk.Group) {
		return checkBuiltInKind(gvk, h.deployed())
	}
	if h.Metadata.Name == nil || h.deployed() && !bytes.Contains(data, []byte(`"containers"`)) {
		return nil
	}
	object := &unstructured.Unstructured{}
	if _, err := ingest.DecodeJSON(data, object); err != nil {
		return err
	}
	object.SetGroupVersionKind(gvk)
	if h.deployed() && snapshot.CustomTemplate(object) == nil {
		return nil
	}
	if err := errors.Join(s.place(object, false), validateCustomTemplate(object)); err != nil {
		return err
	}
	ingest.Trim(object)
	return s.keep(object, h.deployed())
}

func (s *scanner) place(object snapshot.Object, clusterScoped bool) error {
	if object.SetName(cmp.Or(object.GetName(), object.GetGenerateName())); object.GetName() == "" {
		return errors.New("metadata.name is missing")
	}
	if clusterScoped {
		object.SetNamespace("")
	} else {
		object.SetNamespace(cmp.Or(object.GetNamespace(), s.options.Namespace, metav1.NamespaceDefault))
	}
	return nil
}

func (s *scanner) keep(object snapshot.Object, deployed bool) error {
	key := snapshot.KeyOf(object)
	s.inferable = s.inferable || !s.recorded[s.from.name]
	if !ingest.Useful(object) {
		if key.Kind == kinds.Event {
			s.listed[snapshot.In(key.Kind, "")] = snapshot.Access{}
		}
		return nil
	}
	if delete(s.undeployed, key); !deployed {
		s.undeployed[key] = s.from.name
	}
	i, again := s.index[key]
	if !again {
		s.index[key], s.objects = len(s.objects), append(s.objects, object)
		return nil
	}
	if key.Kind != kinds.Event && !equality.Semantic.DeepEqual(s.objects[i], object) {
		s.remarks.add("twice", "%s is in the input twice, and the copies differ. The last one, in %s, counts.", snapshot.Ref(object), s.from.name)
	}
	s.objects[i] = object
	return nil
}
