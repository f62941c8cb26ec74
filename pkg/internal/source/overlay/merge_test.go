package overlay

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/source/ingest"
)

func TestMerge(t *testing.T) {
	const managed = `
metadata:
  labels: {mine: a, theirs: b}
  annotations: {meta.helm.sh/release-name: web}
  managedFields:
  - manager: helm
    fieldsV1:
      f:metadata: {f:labels: {.: {}, f:mine: {}}, f:annotations: {f:meta.helm.sh/release-name: {}}}
      f:spec:
        f:selector: {}
        f:type: {}
        f:ports:
          'k:{"port":80,"protocol":"TCP"}': {.: {}, f:port: {}, f:protocol: {}, f:name: {}}
          'k:{"port":81,"protocol":"TCP"}': {.: {}, f:port: {}, f:protocol: {}}
  - {manager: kubectl-edit, fieldsV1: {f:spec: {f:ports: {'k:{"port":9,"protocol":"TCP"}': {}}}}}
spec:
  type: NodePort
  clusterIP: 10.96.0.9
  selector: {app: web, tier: a}
  ports: [{port: 80, protocol: TCP, name: a, nodePort: 30080}, {port: 81, protocol: TCP}, {port: 9, protocol: TCP}]`
	const manifest = "{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}"
	const applied = `{metadata: {labels: {mine: a, theirs: b}, annotations: {
  kubectl.kubernetes.io/last-applied-configuration: '{"metadata": {"labels": {"mine": "a"}}}'}},
  spec: {type: NodePort}}`
	const unknown = "{metadata: {labels: {mine: a}}, spec: {type: NodePort}}"
	const plainSpec = "{selector: {app: web}, ports: [{port: 80}]}"
	for name, test := range map[string]struct {
		old          string
		isManifest   bool
		labels, spec string
	}{
		"the server knows who set what": {managed, false, "{theirs: b}", `{clusterIP: 10.96.0.9, selector: {app: web},
  ports: [{port: 80, nodePort: 30080}, {port: 9, protocol: TCP}]}`},
		"it set only its own marks": {
			`{metadata: {labels: {app.kubernetes.io/managed-by: Helm, theirs: b}, managedFields: [{manager: helm,
  fieldsV1: {f:metadata: {f:labels: {f:app.kubernetes.io/managed-by: {}}}}}]}}`,
			false, "{app.kubernetes.io/managed-by: Helm, theirs: b}", plainSpec,
		},
		"kubectl noted what it applied": {applied, false, "{theirs: b}", plainSpec},
		"the old one is a manifest":     {unknown, true, "null", plainSpec},
		"nothing says":                  {unknown, false, "{mine: a}", plainSpec},
	} {
		asJSON := func(text string) []byte {
			data, err := yaml.YAMLToJSON([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		got, _ := merge(ingest.Original{JSON: asJSON(test.old), IsManifest: test.isManifest}, parse(asJSON(manifest)))
		if diff := cmp.Diff(parse(asJSON(test.labels)), child(got, "metadata", "labels")); diff != "" {
			t.Errorf("%s: the labels differ: %s", name, diff)
		}
		if diff := cmp.Diff(parse(asJSON(test.spec)), child(got, "spec")); diff != "" {
			t.Errorf("%s: the spec differs: %s", name, diff)
		}
	}
}

func TestAServiceAccountThatAManifestDropsStays(t *testing.T) {
	const old = `{"metadata": {"managedFields": [{"manager": "helm", "fieldsV1": {"f:spec": {"f:template": {
		"f:spec": {"f:serviceAccount": {}, "f:serviceAccountName": {}}}}}}]},
		"spec": {"template": {"spec": {"serviceAccount": "web", "serviceAccountName": "web"}}}}`
	got, _ := merge(ingest.Original{JSON: []byte(old)}, parse([]byte(`{"spec": {"template": {"spec": {}}}}`)))
	if account := serviceAccountOf(&templateOf(got).Spec); account != "web" {
		t.Errorf("the Pods would run as %q", account)
	}
}

func TestAnOperatorIsNotTakenForTheDeployer(t *testing.T) {
	const old = `{"spec": {"image": "pinned", "version": "1"}, "metadata": {"managedFields": [
		{"manager": "kubectl", "fieldsV1": {"f:spec": {"f:image": {}, "f:version": {}}}},
		{"manager": "operator", "fieldsV1": {"f:spec": {"f:auth": {}, "f:monitoring": {}, "f:transport": {}}}},
		{"manager": "operator", "fieldsV1": {"f:status": {}}, "subresource": "status"}]}}`
	got, _ := merge(ingest.Original{JSON: []byte(old)}, parse([]byte(`{"spec": {"version": "1"}}`)))
	if image := child(got, "spec")["image"]; image != nil {
		t.Errorf("the image is still %q", image)
	}
}
