package overlay

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// maker is a manifest that may lead a controller to write a Secret. That Secret must not be called missing.
type maker struct {
	name     string
	mayWrite func(secret string) bool
}

// makerOf names a manifest of the change that may lead to a Secret, or returns "".
func (c *Change) makerOf(secret snapshot.Key) string {
	for _, m := range c.makers[secret.Namespace] {
		if secret.Kind == kinds.Secret && m.mayWrite(secret.Name) {
			return m.name
		}
	}
	return ""
}

// makersIn returns the makers among manifests, by namespace.
func makersIn(manifests ingest.Originals) map[string][]maker {
	keys := slices.SortedFunc(maps.Keys(manifests), snapshot.Key.Compare)
	hasJob := slices.ContainsFunc(keys, func(key snapshot.Key) bool { return key.Kind == kinds.Job })
	makers := map[string][]maker{}
	for _, key := range keys {
		if mayWrite := secretsOf(key, manifests[key], hasJob); mayWrite != nil {
			makers[key.Namespace] = append(makers[key.Namespace], maker{key.Kind.Kind + "/" + key.Name, mayWrite})
		}
	}
	return makers
}

// secretsOf returns a test for the names of the Secrets that a manifest may lead to, or nil if there are none.
func secretsOf(key snapshot.Key, manifest ingest.Original, hasJob bool) func(string) bool {
	isNamed := func(secret string) bool { return mentions(manifest, secret) }
	has := func(text string) bool { return bytes.Contains(manifest.JSON, []byte(text)) }
	isKnown := scheme.Scheme.IsGroupRegistered(key.Kind.Group) || key.Kind.Group == kinds.ServiceMonitor.Group ||
		kinds.Of(key.Kind) != nil
	switch {
	case key.Kind.Group == rbacv1.GroupName && hasJob && allowsCreatingSecrets(manifest):
		return func(string) bool { return true } // charts make certificates and passwords in a Job
	case key.Kind == kinds.Service && has("openshift.io/serving-cert-secret-name"):
		return isNamed
	case has("cert-manager.io/issuer") || has("cert-manager.io/cluster-issuer") || has("kubernetes.io/tls-acme"):
		return isNamed
	case eck.ProductOf(key.Kind) != nil:
		return idOf(key).MayOwnSecret
	case isKnown:
		return nil
	}
	// An operator takes the name of a Secret from a field of its resource, or builds it from the resource's name.
	return func(secret string) bool { return isNamed(secret) || strings.Contains(secret, key.Name) }
}

func mentions(manifest ingest.Original, name string) bool {
	return bytes.Contains(manifest.JSON, []byte(strconv.Quote(name)))
}

func allowsCreatingSecrets(manifest ingest.Original) bool {
	var role rbacv1.Role
	_ = json.Unmarshal(manifest.JSON, &role) // what is not a role has no rules
	covers := func(names []string, name string) bool {
		return slices.Contains(names, name) || slices.Contains(names, "*")
	}
	return slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
		return covers(rule.APIGroups, "") && covers(rule.Resources, "secrets") && covers(rule.Verbs, "create")
	})
}
