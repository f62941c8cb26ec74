package overlay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// A snapshot holds no Secrets, no ServiceAccounts and no keys of ConfigMaps. This file says which of them
// must be looked up for a change, and what is known of them before and after it.

// isOutsideSnapshot reports whether only a look-up can tell if an object of a kind exists.
func isOutsideSnapshot(kind kinds.Kind) bool {
	return kind == kinds.Secret || kind == kinds.ServiceAccount
}

// ToLookUp returns the objects that must be asked for by name. The value is true if the change starts to
// need an object of its namespace. It must then not pass unless that can be read.
func (c *Change) ToLookUp() map[snapshot.Key]bool {
	wanted := map[snapshot.Key]bool{}
	for key := range c.originals {
		if key.Kind == kinds.Secret && c.hadDryRun { // which cannot cover them
			wanted[key] = false
		}
	}
	for _, m := range c.withOperated() {
		key := snapshot.KeyOf(m.object)
		prunes, runsFirst := c.prunesWith(key), c.runsFirst(key)
		oldNeeds := needsOf(key.Namespace, m.oldTemplate)
		if c.helmCommand == helmUpgrade && key.Kind == kinds.ConfigMap && !wanted[key] { // for isForeign
			wanted[key] = false
		}
		for _, n := range needsOf(key.Namespace, m.template) {
			_, isInChange := c.originals[n.object]
			isNew := !slices.Contains(oldNeeds, n)
			switch {
			case (runsFirst || c.runsFirst(n.object)) && n.object.Kind != kinds.Claim && !wanted[n.object]:
				wanted[n.object] = false // the change may not supply it at the right time
			case n.key == "" && (isInChange || !isOutsideSnapshot(n.object.Kind)):
			case n.key != "" && slices.Contains(keysIn(c.applicable(n.object)), n.key):
			case isNew, isInChange, prunes && n.key == "":
				wanted[n.object] = wanted[n.object] || isNew
			}
		}
		for _, class := range m.growing {
			wanted[class] = false
		}
		for _, secret := range certificatesOf(m.object) {
			if _, isInChange := c.originals[secret]; prunes && !isInChange && !wanted[secret] {
				wanted[secret] = false
			}
		}
	}
	return wanted
}

// TakeLookUps records the answers for ToLookUp. An object that is in neither argument was not read.
func (c *Change) TakeLookUps(found ingest.Originals, absent map[snapshot.Key]bool) {
	maps.Copy(c.earlier, found)
	c.absent = absent
}

// lookedUp returns the Secrets and ServiceAccounts that exist, and that the change may delete.
func (c *Change) lookedUp() []snapshot.Object {
	var objects []snapshot.Object
	for _, key := range slices.SortedFunc(maps.Keys(c.earlier), snapshot.Key.Compare) {
		object := &metav1.PartialObjectMetadata{}
		// An operator may copy the marks of a release from its resource to the Secret.
		if isOutsideSnapshot(key.Kind) && c.makerOf(key) == "" && json.Unmarshal(c.earlier[key].JSON, object) == nil {
			object.SetGroupVersionKind(key.Kind.WithVersion("v1"))
			object.Namespace, object.Name = key.Namespace, key.Name
			objects = append(objects, object)
		}
	}
	return objects
}

// surroundings are what a Pod finds in the cluster, before the change or after it.
type surroundings struct {
	change *Change
	// state holds at least the Nodes, ConfigMaps and claims.
	state   *snapshot.Snapshot
	isAfter bool
	// isForHook is true for a Pod that runs while Helm's hooks exist.
	isForHook bool
}

func (s surroundings) isAbsent(key snapshot.Key) bool {
	if s.isAfter && !s.isForHook && s.change.isPassingHook(key) {
		return true
	}
	if !isOutsideSnapshot(key.Kind) {
		return s.state.IsAbsent(key)
	}
	if _, isInChange := s.change.originals[key]; s.isAfter && (isInChange || s.change.makerOf(key) != "") {
		return false
	}
	return s.state.Deleted[key] || s.change.wasAbsent(key)
}

func (c *Change) wasAbsent(key snapshot.Key) bool {
	if _, existed := c.earlier[key]; existed {
		return false
	}
	// Every namespace has this ServiceAccount, so a dump that holds it has listed them all.
	standard, isHeld := c.earlier[snapshot.Key{Kind: key.Kind, Namespace: key.Namespace, Name: defaultServiceAccount}]
	return c.absent[key] || key.Kind == kinds.ServiceAccount && isHeld && !standard.IsManifest
}

// keysOf returns the keys of a ConfigMap or a Secret, or none if they are not known.
func (s surroundings) keysOf(key snapshot.Key) []string {
	old := s.change.earlier[key]
	oldKeys := keysIn(parse(old.JSON))
	_, isInChange := s.change.originals[key]
	switch {
	case !s.isAfter:
		return oldKeys
	case s.change.makerOf(key) != "":
		return nil
	case !isInChange:
		return oldKeys
	}
	whole, _ := s.change.merged(key)
	if whole["stringData"] != nil && !old.IsManifest { // the server adds these keys, and never removes one
		return append(keysIn(whole), oldKeys...)
	}
	return keysIn(whole)
}

// assumedNeeds says which Secrets and ServiceAccounts the new Pods are only assumed to find.
func (d *draft) assumedNeeds() []string {
	var notes, unknown []string
	wanted := d.change.ToLookUp()
	for _, key := range slices.SortedFunc(maps.Keys(wanted), snapshot.Key.Compare) {
		_, existed := d.change.earlier[key]
		_, isInChange := d.change.originals[key]
		isGone := d.contents.Deleted[key] || d.change.wasAbsent(key)
		switch maker := d.change.makerOf(key); {
		case isInChange, !isOutsideSnapshot(key.Kind):
		case isGone && maker != "":
			notes = append(notes, fmt.Sprintf("Secret %s is assumed to be created by way of %s.", key.Name, maker))
		case wanted[key] && !existed && !isGone && maker == "" && !d.before.Live:
			unknown = append(unknown, key.Kind.Kind+" "+key.Name)
		}
	}
	if len(unknown) > 0 {
		notes = append(notes, fmt.Sprintf("New Pods need %s, which the files do not have. %s assumed to exist.",
			prose.Few(unknown), prose.Agree(len(unknown), "It is", "They are")))
	}
	return notes
}

// certificatesOf returns the Secrets that an Ingress serves.
func certificatesOf(object snapshot.Object) []snapshot.Key {
	ingress, ok := object.(*networkingv1.Ingress)
	if !ok {
		return nil
	}
	var secrets []snapshot.Key
	for _, tls := range ingress.Spec.TLS {
		if tls.SecretName != "" {
			secret := snapshot.Key{Kind: kinds.Secret, Namespace: ingress.Namespace, Name: tls.SecretName}
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// predictLostCertificates reports an Ingress whose certificate the change deletes.
func (d *draft) predictLostCertificates(object snapshot.Object) {
	for _, secret := range certificatesOf(object) {
		if d.contents.Deleted[secret] && d.after.isAbsent(secret) {
			d.predict(object, report.Finding{
				Code: report.CertificateInvalid, Reason: report.ReasonSecretMissing, Severity: report.SeverityError,
				Message: fmt.Sprintf("%s will lose its certificate: the change deletes Secret %s.",
					snapshot.Ref(object), secret.Name),
				Fix: &report.Fix{Summary: "Keep the Secret in the manifests, or name another one."},
			})
		}
	}
}
