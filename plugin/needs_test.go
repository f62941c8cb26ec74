package plugin_test

import (
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/internal/fakeapi"
)

const (
	apiSecret  = "{apiVersion: v1, kind: Secret, metadata: {name: db, META}, stringData: {password: zq}}"
	apiAccount = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner, META}}"
)

func readingSecret(name, key string) string {
	variable := "env: [{name: A, valueFrom: {secretKeyRef: {name: " + name + ", key: " + key + "}}}],"
	return strings.Replace(apiDeployment, "name: a,", "name: a, "+variable, 1)
}

func TestSecretsAndAccountsOfARender(t *testing.T) {
	const (
		external = "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: vault}, " +
			"spec: {target: {name: db}}}"
		ingress = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: api}, spec: {" +
			"tls: [{secretName: db}], defaultBackend: {service: {name: api, port: {number: 80}}}}}"
		fine = "exit 0; api healthy>healthy"
	)
	reading := readingSecret("db", "password")
	running := strings.Replace(apiDeployment, "SPEC", "serviceAccountName: runner,", 1)
	for name, test := range map[string]struct {
		before, change []string
		want, says     string
	}{
		"both stay": {[]string{reading, apiSecret}, []string{reading, apiSecret}, fine, "No Service is worse"},
		"the Secret goes": {
			[]string{reading, apiSecret}, []string{reading},
			"ContainerConfigError", "will not start again: they need Secret db, which the change deletes",
		},
		"the Secret goes with its use": {
			[]string{reading, apiSecret}, []string{apiDeployment}, fine, "Secret/db",
		},
		"an operator takes the Secret over": {
			[]string{reading, apiSecret}, []string{reading, external}, fine, "No Service is worse",
		},
		"its key is renamed": {
			[]string{reading, apiSecret}, []string{reading, strings.Replace(apiSecret, "password", "pin", 1)},
			"ContainerConfigError", "key password, which Secret db will not have",
		},
		"it gets another type": {
			[]string{reading, apiSecret},
			[]string{reading, strings.Replace(apiSecret, "stringData", "type: a.b/c, stringData", 1)},
			"Secret/db ChangeRefused", "type from Opaque to",
		},
		"it is not valid": {
			[]string{reading, apiSecret}, []string{reading, strings.Replace(apiSecret, "zq", "1", 1)},
			"exit 2", "some Secrets of the change",
		},
		"a Secret that the files lack": {
			[]string{apiDeployment}, []string{reading}, fine, "Secret db, which the files do not have",
		},
		"the ServiceAccount goes": {
			[]string{running, apiAccount}, []string{running}, "PodCreationFailed", "ServiceAccount runner, which the",
		},
		"the certificate goes": {
			[]string{apiDeployment, ingress, apiSecret}, []string{apiDeployment, ingress},
			"Ingress/api CertificateInvalid", "deletes Secret db",
		},
	} {
		got, text := gate(t, rendered(append(test.before, apiService)...), rendered(append(test.change, apiService)...))
		passes := strings.HasPrefix(got, "exit 0")
		if !strings.Contains(got, test.want) || passes != (test.want == fine) ||
			!strings.Contains(text, test.says) || strings.Contains(text, "zq") {
			t.Errorf("%s: got %q, want %q and %q in: %s", name, got, test.want, test.says, text)
		}
	}
}

func TestWhatNewPodsNeedOfACluster(t *testing.T) {
	const secret = `{metadata: {name: db, namespace: shop, managedFields: [{fieldsV1: {"f:data": {"f:password": {}}}}],
  annotations: {kubectl.kubernetes.io/last-applied-configuration: zq}}, data: {password: enE=}}`
	const operated = "\n---\n{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}}"
	reading := readingSecret("db", "password")
	beside := func(app string) string {
		affinity := "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [" +
			"{topologyKey: host, labelSelector: {matchLabels: {app: " + app + "}}}]}},"
		return strings.Replace(apiDeployment, "SPEC", affinity, 1)
	}
	claiming := func(class string) string {
		const volumes = "volumes: [{name: v, persistentVolumeClaim: {claimName: v}}],"
		return strings.Replace(apiDeployment, "SPEC", volumes, 1) +
			"\n---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v}, " +
			"spec: {storageClassName: " + class + "}}"
	}
	for name, test := range map[string]struct {
		before, change string
		forbidden      bool
		status         int
		says           string
	}{
		"it exists":      {apiDeployment, reading, false, 0, "New Pods are taken"},
		"it is missing":  {apiDeployment, readingSecret("bd", "password"), false, 1, "Secret bd, which will not exist"},
		"it lacks a key": {apiDeployment, readingSecret("db", "pin"), false, 1, "its keys password"},
		"an operator will make it": {
			apiDeployment, readingSecret("pg-app", "uri") + operated, false, 0, "by way of Cluster/pg",
		},
		"no such ServiceAccount": {
			apiDeployment, strings.Replace(apiDeployment, "SPEC", "serviceAccountName: runner,", 1),
			false, 1, "ServiceAccount runner, which will not exist",
		},
		"no such StorageClass":   {apiDeployment, claiming("fast"), false, 1, `no StorageClass "fast"`},
		"a class of one volume":  {apiDeployment, claiming("manual"), false, 0, "New Pods are taken"},
		"no Pod to run beside":   {apiDeployment, beside("cache"), false, 1, "beside a Pod with app=cache"},
		"beside its own Pods":    {apiDeployment, beside("api"), false, 0, "New Pods are taken"},
		"a new one is forbidden": {apiDeployment, reading, true, 2, "(forbidden): Secret db"},
		"an old one is forbidden": {
			reading, strings.Replace(reading, "a:1", "a:2", 1), true, 0, "whether the Pods will find Secret db",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fakeapi.OnLoopback(t)
			deployed, stored := &appsv1.Deployment{}, &corev1.Secret{}
			before := strings.TrimSuffix(manifests("namespace: shop", test.before), "---\n")
			for text, object := range map[string]any{before: deployed, secret: stored} {
				if err := yaml.Unmarshal([]byte(text), object); err != nil {
					t.Fatal(err)
				}
			}
			volume := &corev1.PersistentVolume{Spec: corev1.PersistentVolumeSpec{StorageClassName: "manual"}}
			volume.Name = "disk"
			server.Put(deployed, stored, volume)
			server.Break("/secrets", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if !strings.Contains(r.Header.Get("Accept"), "as=Table") || strings.HasSuffix(r.URL.Path, "/secrets") {
					t.Errorf("it asked for the data of a Secret: %s", r.URL)
				}
				if test.forbidden {
					fakeapi.Refuse(http.StatusForbidden)(w, r, pass)
					return
				}
				pass.ServeHTTP(w, r)
			})
			result := run(t, rendered(apiService, test.change), inShop(server, "explain --with -")...)
			text := strings.Join(strings.Fields(result.stdout+result.stderr), " ")
			if result.status != test.status || !strings.Contains(text, test.says) || strings.Contains(text, "zq") {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestTheHooksOfAnUpgrade(t *testing.T) {
	hook := func(document, event string) string {
		return strings.Replace(document, "META", "annotations: {helm.sh/hook: "+event+"}", 1)
	}
	const job = `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, META}, spec: {template: {spec: {
  restartPolicy: Never, serviceAccountName: runner, containers: [{name: a, image: a}]}}}}`
	running := strings.Replace(apiDeployment, "SPEC", "serviceAccountName: runner,", 1)
	installed := manifests(ofHelm, apiService, apiDeployment) +
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, uid: d}}"
	for name, test := range map[string]struct {
		change     []string
		want, says string
	}{
		"it needs what comes later": {
			[]string{apiDeployment, hook(job, "pre-upgrade"), apiAccount},
			"Job/migrate RolloutStuck", "ServiceAccount runner, which will not exist yet",
		},
		"that is a hook too": {
			[]string{apiDeployment, hook(job, "pre-upgrade"), hook(apiAccount, "pre-upgrade")}, "exit 0", "",
		},
		"it runs afterwards":  {[]string{apiDeployment, hook(job, "post-upgrade"), apiAccount}, "exit 0", ""},
		"it does not run":     {[]string{apiDeployment, hook(job, "pre-install")}, "exit 0", ""},
		"nothing supplies it": {[]string{apiDeployment, hook(job, "post-upgrade")}, "RolloutStuck", "runner"},
		"a hook that comes later": {
			[]string{
				apiDeployment, hook(job, "pre-upgrade"), hook(apiAccount, "pre-upgrade, helm.sh/hook-weight: '5'"),
			},
			"Job/migrate RolloutStuck", "with a lower weight",
		},
		"Pods need a hook that stays": {[]string{running, hook(apiAccount, "pre-upgrade")}, "exit 0", ""},
		"Pods need a hook that is deleted": {
			[]string{running, hook(apiAccount, "pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded")},
			"PodCreationFailed", "deletes after it has run as a hook",
		},
		"Pods need a hook that does not run": {
			[]string{running, hook(apiAccount, "pre-install")}, "PodCreationFailed", "ServiceAccount runner",
		},
	} {
		got, text := gate(t, installed, rendered(append(test.change, apiService)...))
		if !strings.Contains(got, test.want) || !strings.Contains(text, test.says) {
			t.Errorf("%s: got %q, want %q and %q in: %s", name, got, test.want, test.says, text)
		}
	}
}
