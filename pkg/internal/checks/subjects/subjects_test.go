package subjects

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/source/files"
)

const shop = `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, selector: {app: web}}}
---
{apiVersion: v1, kind: Service, metadata: {name: typo}, spec: {selector: {app: wbe}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: mail}, spec: {selector: {role: postman}, ports: [{port: 25}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: site},
  spec: {defaultBackend: {service: {name: mail, port: {number: 25}}}}}
`

func TestServicesOfASubject(t *testing.T) {
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(shop)})
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	for text, want := range map[string]string{
		"deploy/web":   "[peers web typo], mainly web",
		"ingress/site": "[mail], mainly mail",
		"sts/web":      "",
	} {
		name, err := targets.ParseObject(text)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, subject := range Find(snap, "default", name) {
			got = fmt.Sprintf("%s, mainly %s", snapshot.Names(Services(snap, subject)), MainService(snap, subject).Name)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
