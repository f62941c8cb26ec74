package overlay

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds the objects that a Pod needs in order to start, and says which of them are missing.

// need is an object without which a Pod does not start.
type need struct {
	object snapshot.Key
	// key is set if the Pod needs that key of a ConfigMap or a Secret.
	key string
	// isSubPath is true if the Pod gets an empty folder in place of a missing key. Some Pods expect that.
	isSubPath bool
}

// needList collects the needs of one Pod.
type needList struct {
	namespace string
	needs     []need
}

func (l *needList) add(kind kinds.Kind, name string, optional *bool, keys ...string) {
	if name == "" || ptr.Deref(optional, false) {
		return
	}
	object := snapshot.Key{Kind: kind, Namespace: l.namespace, Name: name}
	l.needs = append(l.needs, need{object: object})
	for _, key := range keys {
		l.needs = append(l.needs, need{object: object, key: key})
	}
}

// needsOf returns the needs of a Pod in the order in which Kubernetes meets them. template may be nil.
func needsOf(namespace string, template *corev1.PodTemplateSpec) []need {
	if template == nil {
		return nil
	}
	list := &needList{namespace: namespace}
	if account := serviceAccountOf(&template.Spec); account != defaultServiceAccount {
		list.add(kinds.ServiceAccount, account, nil)
	}
	containers := slices.Concat(template.Spec.InitContainers, template.Spec.Containers)
	subPaths := map[string][]string{}
	for _, container := range containers {
		for _, mount := range container.VolumeMounts {
			subPaths[mount.Name] = append(subPaths[mount.Name], mount.SubPath)
		}
	}
	for _, volume := range template.Spec.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			list.add(kinds.Claim, claim.ClaimName, nil)
		}
		if paths, isMounted := subPaths[volume.Name]; isMounted { // the kubelet skips the others
			list.addVolume(volume, paths)
		}
	}
	for _, container := range containers {
		list.addEnvironment(container)
	}
	return list.needs
}

// defaultServiceAccount is in every namespace.
const defaultServiceAccount = "default"

func serviceAccountOf(spec *corev1.PodSpec) string {
	if spec.ServiceAccountName != "" {
		return spec.ServiceAccountName
	}
	return spec.DeprecatedServiceAccount
}

func (l *needList) addVolume(volume corev1.Volume, subPaths []string) {
	keys := func(items []corev1.KeyToPath) []string {
		var names []string
		for _, item := range items {
			names = append(names, item.Key)
		}
		return names
	}
	if source := volume.ConfigMap; source != nil {
		l.add(kinds.ConfigMap, source.Name, source.Optional, keys(source.Items)...)
		l.addSubPaths(kinds.ConfigMap, source.Name, source.Items, subPaths)
	}
	if source := volume.Secret; source != nil {
		l.add(kinds.Secret, source.SecretName, source.Optional, keys(source.Items)...)
		l.addSubPaths(kinds.Secret, source.SecretName, source.Items, subPaths)
	}
	for _, part := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		if source := part.ConfigMap; source != nil {
			l.add(kinds.ConfigMap, source.Name, source.Optional, keys(source.Items)...)
		}
		if source := part.Secret; source != nil {
			l.add(kinds.Secret, source.Name, source.Optional, keys(source.Items)...)
		}
	}
}

func (l *needList) addSubPaths(kind kinds.Kind, name string, items []corev1.KeyToPath, subPaths []string) {
	for _, path := range subPaths {
		if name != "" && path != "" && len(items) == 0 {
			object := snapshot.Key{Kind: kind, Namespace: l.namespace, Name: name}
			l.needs = append(l.needs, need{object: object, key: path, isSubPath: true})
		}
	}
}

func (l *needList) addEnvironment(container corev1.Container) {
	for _, from := range container.EnvFrom {
		if ref := from.ConfigMapRef; ref != nil {
			l.add(kinds.ConfigMap, ref.Name, ref.Optional)
		}
		if ref := from.SecretRef; ref != nil {
			l.add(kinds.Secret, ref.Name, ref.Optional)
		}
	}
	for _, variable := range container.Env {
		from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		if ref := from.ConfigMapKeyRef; ref != nil {
			l.add(kinds.ConfigMap, ref.Name, ref.Optional, ref.Key)
		}
		if ref := from.SecretKeyRef; ref != nil {
			l.add(kinds.Secret, ref.Name, ref.Optional, ref.Key)
		}
	}
}

// keysIn returns the keys of a whole ConfigMap, or of the outline of a Secret.
func keysIn(object fields) []string {
	var keys []string
	for _, part := range []string{"data", "binaryData", "stringData"} {
		keys = slices.AppendSeq(keys, maps.Keys(child(object, part)))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// unmet returns the obstacle of a need that is known not to be met.
func (s surroundings) unmet(n need) (obstacle, bool) {
	kind, name := n.object.Kind, n.object.Name
	cause := kind.Kind + "/" + name + "/" + n.key
	if n.key != "" {
		keys := s.keysOf(n.object)
		// An object without data is usually there for a controller to fill.
		isMissing := len(keys) > 0 && !slices.Contains(keys, n.key)
		if n.isSubPath {
			isMissing = isMissing && slices.Contains(keysIn(parse(s.change.earlier[n.object].JSON)), n.key)
		}
		return obstacle{cause: cause, Finding: report.Finding{
			Code: report.ContainerConfigError, Reason: report.KeyMissing,
			Message: fmt.Sprintf("they need key %s, which %s %s will not have", n.key, kind.Kind, name),
			Facts:   []report.Fact{findings.Fact("its keys", prose.Few(keys))},
			Fix:     &report.Fix{Summary: "Add the key, correct its name, or mark it optional."},
		}}, isMissing
	}
	finding := report.Finding{
		Code:    report.ContainerConfigError,
		Message: fmt.Sprintf("they need %s %s, which will not exist", kind.Kind, name),
		Fix:     &report.Fix{Summary: "Add it to the manifests, or correct its name."},
	}
	switch kind {
	case kinds.Claim:
		finding.Code = report.ClaimUnbound
	case kinds.ServiceAccount:
		finding.Code = report.PodCreationFailed
	case kinds.ConfigMap:
		finding.Reason = report.ConfigMapMissing
	case kinds.Secret:
		finding.Reason = report.SecretMissing
	}
	if s.isAfter && s.change.isPassingHook(n.object) {
		finding.Message = fmt.Sprintf("they need %s %s, which Helm deletes after it has run as a hook", kind.Kind, name)
		finding.Fix.Summary = "Make it an ordinary object of the chart, and give the hook one with another name."
	}
	if s.state.Deleted[n.object] {
		finding.Message = fmt.Sprintf("they need %s %s, which the change deletes", kind.Kind, name)
		finding.Fix.Summary = "Keep it in the manifests, or stop using it."
	}
	return obstacle{cause: cause, Finding: finding}, s.isAbsent(n.object)
}
