package consumers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

const (
	now     = "2026-01-01T12:00:00Z"
	longAgo = "2026-01-01T10:00:00Z"
)

// object writes a manifest. id is NAME or NAMESPACE/NAME, and may go on with more metadata after a comma.
func object(apiVersion, kind, id, rest string) string {
	id, more, _ := strings.Cut(id, ",")
	namespace, name, qualified := strings.Cut(id, "/")
	if !qualified {
		namespace, name = "shop", id
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s,%s}, %s}",
		apiVersion, kind, namespace, name, more, rest)
}

// deployed makes manifests look as if they came from a server, two hours after they were applied.
func deployed(manifests ...string) []string {
	objects := []string{object("v1", "Namespace", "clock, uid: c, creationTimestamp: '"+now+"'", "")}
	for _, manifest := range manifests {
		made := "metadata: {uid: u, "
		if !strings.Contains(manifest, "creationTimestamp") {
			made += "creationTimestamp: '" + longAgo + "', "
		}
		objects = append(objects, strings.Replace(manifest, "metadata: {", made, 1))
	}
	return objects
}

const webPort = "ports: [{name: http, port: 80, targetPort: 8080}]"

func service(id, spec string) string {
	return object("v1", "Service", id, "spec: {selector: {app: web}, "+spec+"}")
}

func podWith(id, container string) string {
	return object("v1", "Pod", id+", labels: {app: web}",
		"spec: {nodeName: node-a, containers: [{name: app, image: app, "+container+"}]}, "+
			"status: {phase: Running, podIP: 10.1.0.1, conditions: [{type: Ready, status: 'True'}]}")
}

var (
	web = service("web, labels: {app: web}", webPort)
	pod = podWith("web-0", "ports: [{name: http, containerPort: 8080}]")
)

func ingress(id, spec string, backends ...string) string {
	var paths []string
	for i, backend := range backends {
		name, port, _ := strings.Cut(backend, ":")
		field := "name"
		if port[0] <= '9' {
			field = "number"
		}
		paths = append(paths, fmt.Sprintf(
			"{path: /p%d, pathType: Prefix, backend: {service: {name: %s, port: {%s: %s}}}}", i, name, field, port))
	}
	rules := "rules: [{host: shop.example.com, http: {paths: [" + strings.Join(paths, ", ") + "]}}]"
	return object("networking.k8s.io/v1", "Ingress", id, "spec: {"+rules+", "+spec+"}")
}

// with adds top-level fields to a manifest.
func with(manifest, more string) string { return strings.TrimSuffix(manifest, "}") + ", " + more + "}" }

func open(t *testing.T, objects []string) *inspect.Source {
	t.Helper()
	input := strings.NewReader(strings.Join(objects, "\n---\n"))
	source, err := inspect.Files([]string{"-"}, inspect.FileOptions{Stdin: input, KubeVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func explain(t *testing.T, query inspect.Query, objects []string) *report.Services {
	t.Helper()
	result, err := open(t, objects).Explain(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// gist returns the findings as "subject severity Code", and the findings themselves.
func gist(result *report.Services) (text string, all []report.Finding) {
	var parts []string
	add := func(subject string, found []report.Finding) {
		for _, finding := range found {
			parts = append(parts, fmt.Sprint(subject, " ", finding.Severity, " ", finding.Code))
			all = append(all, finding)
		}
	}
	for _, service := range result.Services {
		add(service.Name, service.Findings)
	}
	for _, other := range result.Others {
		add(other.Kind+"/"+other.Name, other.Findings)
	}
	return strings.Join(parts, ", "), all
}

func asJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return text.String()
}

// scenario is objects, and the gist of all that is found among them.
type scenario struct {
	name    string
	objects []string
	want    string
	// mention is text in the report, as JSON.
	mention string
	// isFixed is true if the first finding has a patch or a manifest, after which its code is gone.
	isFixed bool
	// namespace is the one that is examined. The default is all.
	namespace string
}

func run(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			query := inspect.Query{Namespace: s.namespace}
			result := explain(t, query, s.objects)
			got, all := gist(result)
			if got != s.want || !strings.Contains(asJSON(result), s.mention) {
				t.Fatalf("got %q, want %q with %q in\n%s", got, s.want, s.mention, asJSON(result))
			}
			if len(all) == 0 {
				return
			}
			fix := all[0].Fix
			if isFixed := fix != nil && (fix.Patch != nil || fix.Manifest != ""); isFixed != s.isFixed {
				t.Fatalf("isFixed is %t for %s", isFixed, asJSON(fix))
			}
			if !s.isFixed {
				return
			}
			after, _ := gist(explain(t, query, apply(t, s.objects, fix)))
			if strings.Contains(after, string(all[0].Severity)+" "+string(all[0].Code)) {
				t.Errorf("%q outlived the fix %s", after, asJSON(fix))
			}
		})
	}
}

// apply patches the objects as they were written, and not as the plugin holds them.
func apply(t *testing.T, objects []string, fix *report.Fix) []string {
	t.Helper()
	changed := []string{fix.Manifest}
	for _, text := range objects {
		document, err := yaml.YAMLToJSON([]byte(text))
		var header struct {
			Kind     string
			Metadata struct{ Name string }
		}
		_ = json.Unmarshal(document, &header)
		isTarget := header.Kind == fix.Target.Kind && header.Metadata.Name == fix.Target.Name
		if isTarget && fix.PatchType == "merge" {
			document, err = jsonpatch.MergePatch(document, fix.Patch)
		} else if isTarget && fix.PatchType == "json" {
			operations, _ := jsonpatch.DecodePatch(fix.Patch)
			document, err = operations.Apply(document)
		}
		if err != nil {
			t.Fatalf("%s does not apply: %v", fix.Patch, err)
		}
		written, _ := yaml.JSONToYAML(document)
		changed = append(changed, string(written))
	}
	return changed
}
