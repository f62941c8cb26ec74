package inspect_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
)

func TestAllCallersOfAFailingServiceAreSeenInAllNamespaces(t *testing.T) {
	const callers = 40
	withCluster(t, "each has a ConfigMap of its own", func(c liveCluster) {
		c.Put(fakeapi.App("shop", "db", false)...)
		for i := range callers {
			name := fmt.Sprint("app-", i)
			pod := fakeapi.Pod("shop", name, 0, true)
			loaded := &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}
			pod.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: loaded}}
			c.Put(pod, &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
				Data:       map[string]string{"DB_URL": "http://db"},
			})
		}
		result, _ := c.explain(inspect.Query{})
		if got := len(result.Services[0].UsedBy); got != callers || len(result.Unread) > 0 {
			c.t.Errorf("%d callers are seen, and %v is not read", got, result.Unread)
		}
	})
}
