package plugin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"kubectl-es-services/internal/fakeapi"
)

func TestDryRun(t *testing.T) {
	const change = `{apiVersion: v1, kind: Service, metadata: {name: extra},
  spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {password: zq}}`
	refuse := func(code int, message string) fakeapi.Fault {
		status := `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "message": %q}`
		return fakeapi.Say(code, "application/json", fmt.Sprintf(status, code, message))
	}
	mutated := fakeapi.Say(http.StatusCreated, "application/json", `{"apiVersion": "v1", "kind": "Service",
		"metadata": {"name": "extra"},
		"spec": {"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": "api"}]}}`)
	for name, test := range map[string]struct {
		answer fakeapi.Fault
		status int
		says   string
	}{
		"a webhook changes it": {mutated, 1, "NamedPortUnresolved"},
		"a webhook denies it":  {refuse(400, `admission webhook "a.b" denied the request: no owner`), 1, "no owner"},
		"a quota":              {refuse(403, "exceeded quota: services"), 1, "exceeded quota"},
		"a quoted spec": {
			refuse(422, `spec: Invalid value: core.PodSpec{Env:"zq"}: is immutable`), 1, "***: is imm",
		},
		"no right": {
			refuse(403, `User "ci" cannot create resource "services"`), 2, "dry run of Service/extra",
		},
		"a failure": {refuse(500, "etcd is down"), 2, "500 Internal Server Error"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fakeapi.OnLoopback(t)
			server.Put(fakeapi.App("shop", "web", true)...)
			server.Break("", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				switch {
				case r.URL.Path == "/api/v1":
					fakeapi.Say(http.StatusOK, "application/json", `{"kind": "APIResourceList", "resources": [
						{"name": "services", "kind": "Service", "namespaced": true},
						{"name": "secrets", "kind": "Secret", "namespaced": true}]}`)(w, r, pass)
				case r.Method == http.MethodGet:
					pass.ServeHTTP(w, r)
				case r.URL.RequestURI() == "/api/v1/namespaces/shop/services?dryRun=All":
					test.answer(w, r, pass)
				default:
					t.Errorf("it sent %s %s", r.Method, r.URL)
				}
			})
			if result := run(t, change, inShop(server, "explain --with -")...); result.status != 0 {
				t.Errorf("without the flag, got %+v", result)
			}
			if sent := server.Requests("dryRun"); len(sent) > 0 {
				t.Errorf("without the flag, it sent %q", sent)
			}
			result := run(t, change, inShop(server, "explain --with - --dry-run=server")...)
			text := strings.Join(strings.Fields(result.stdout+result.stderr), " ")
			if result.status != test.status || !strings.Contains(text, test.says) || strings.Contains(text, "zq") {
				t.Errorf("got %+v", result)
			}
		})
	}
}
