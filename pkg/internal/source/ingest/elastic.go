package ingest

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// shortenElastic leaves of the settings and the variables only those that the checks read,
// and of each association where it leads.
func shortenElastic(resource *unstructured.Unstructured) {
	for _, nodeSet := range snapshot.Maps(resource.Object, "spec", "nodeSets") {
		if config, ok := nodeSet["config"].(map[string]any); ok {
			nodeSet["config"] = eck.KeptSettings(config)
		} else {
			delete(nodeSet, "config")
		}
	}
	for _, container := range snapshot.Maps(resource.Object, "spec", "podTemplate", "spec", "containers") {
		var kept []any
		for _, variable := range snapshot.Maps(container, "env") {
			if eck.IsKeptVariable(snapshot.Text(variable, "name")) {
				kept = append(kept, variable)
			}
		}
		delete(container, "env")
		if len(kept) > 0 {
			container["env"] = kept
		}
	}
	annotations := resource.GetAnnotations()
	for key, value := range annotations {
		if strings.HasPrefix(key, eck.AssociationPrefix) {
			annotations[key] = shortAssociation(value)
		}
	}
	resource.SetAnnotations(annotations)
	noteLastChange(resource)
}

// noteLastChange keeps, of managedFields, when anything but the status was last written.
func noteLastChange(resource *unstructured.Unstructured) {
	last := ""
	for _, entry := range snapshot.Maps(resource.Object, "metadata", "managedFields") {
		if snapshot.Field(entry, "fieldsV1", "f:status") == nil {
			last = max(last, snapshot.Text(entry, "time")) // always in UTC, so they sort as text
		}
	}
	if last != "" {
		// It fails only if the annotations are no mapping, and then there are none to keep.
		_ = unstructured.SetNestedField(resource.Object, last, "metadata", "annotations", kinds.WrittenAt)
	}
}

func shortAssociation(annotation string) string {
	var association eck.Association
	if json.Unmarshal([]byte(annotation), &association) != nil {
		return ""
	}
	address, err := url.Parse(association.URL)
	if err != nil {
		address = &url.URL{}
	}
	association.URL = (&url.URL{Scheme: address.Scheme, Host: address.Host}).String()
	short, _ := json.Marshal(association) // strings and a bool always encode
	return string(short)
}

// noteCertificateNames writes the DNS names of a Secret's leaf certificate into an annotation.
func noteCertificateNames(secret *corev1.Secret) {
	block, _ := pem.Decode(secret.Data[corev1.TLSCertKey])
	if block == nil {
		return
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return
	}
	names := leaf.DNSNames
	if len(names) == 0 {
		names = []string{"(none)"}
	}
	secret.Annotations = map[string]string{eck.CertificateNamesAnnotation: strings.Join(names, ",")}
}
