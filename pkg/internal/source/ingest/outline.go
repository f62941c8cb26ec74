package ingest

import (
	"encoding/json"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// outline is a Secret without its values. It says who deploys the Secret, and which keys it has.
type outline struct {
	Metadata   metav1.ObjectMeta  `json:"metadata"`
	Type       string             `json:"type,omitempty"`
	Data       map[string]noValue `json:"data,omitempty"`
	StringData map[string]noValue `json:"stringData,omitempty"`
}

// noValue is decoded from any value, and keeps nothing of it.
type noValue string

func (*noValue) UnmarshalJSON([]byte) error { return nil }

// OutlineOf returns the outline of a Secret as JSON, or nil if that cannot be decoded.
func OutlineOf(secret []byte) []byte {
	var o outline
	if json.Unmarshal(secret, &o) != nil {
		return nil
	}
	return o.encode()
}

// OutlineFromMetadata takes the keys of a Secret from the record of who set each field.
// If that record does not name keyCount keys, the outline has none.
func OutlineFromMetadata(metadata metav1.ObjectMeta, secretType string, keyCount int) []byte {
	o := outline{Metadata: metadata, Type: secretType, Data: map[string]noValue{}}
	for _, entry := range metadata.ManagedFields {
		var set map[string]map[string]noValue
		if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) != nil {
			continue
		}
		for _, part := range []string{"f:data", "f:stringData"} {
			for field := range set[part] {
				if key, isKey := strings.CutPrefix(field, "f:"); isKey {
					o.Data[key] = ""
				}
			}
		}
	}
	if len(o.Data) != keyCount {
		o.Data = nil
	}
	return o.encode()
}

func (o outline) encode() []byte {
	// The annotation that kubectl apply writes holds the values too.
	maps.DeleteFunc(o.Metadata.Annotations, func(key, _ string) bool {
		return !kinds.NamesAnnotation(kinds.CommonAnnotations, key) && !strings.HasPrefix(key, kinds.HelmHook)
	})
	data, _ := json.Marshal(o) // it was decoded from JSON
	return data
}
