package ingest

import (
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/snapshot"
)

// keptAnnotations are the starts of the annotations that checks read.
var keptAnnotations = []string{
	"service.alpha.kubernetes.io/tolerate-unready-endpoints", "endpoints.kubernetes.io/",
	"meta.helm.sh/release-name", "helm.sh/hook", "argocd.argoproj.io/tracking-id",
	"autoscaling.keda.sh/", "scaledobject.keda.sh/", "external-dns.alpha.kubernetes.io/",
	eck.AssociationPrefix, eck.AllowDowngrade, eck.Managed, eck.LegacyPause, eck.PauseOrchestration,
	eck.CertificateNamesAnnotation,
}

// Trim cuts an object down to what checks use. That keeps memory small, and it
// is why a snapshot file is safe to share: what may hold a secret is kept by
// allowlist, so a field that Kubernetes adds later stays out.
func Trim(object snapshot.Object) {
	object.SetManagedFields(nil)
	object.SetAnnotations(trimAnnotations(object.GetAnnotations()))
	switch o := object.(type) {
	case *corev1.Pod:
		trimPod(o)
	case *appsv1.Deployment:
		trimTemplate(&o.Spec.Template)
		o.Status.Conditions = lists.Filter(o.Status.Conditions, func(c appsv1.DeploymentCondition) bool {
			return c.Type == appsv1.DeploymentReplicaFailure
		})
	case *appsv1.ReplicaSet:
		trimTemplate(&o.Spec.Template)
	case *appsv1.StatefulSet:
		trimTemplate(&o.Spec.Template)
		o.Spec.VolumeClaimTemplates = nil
	case *appsv1.DaemonSet:
		trimDaemonTemplate(&o.Spec.Template)
	case *corev1.ReplicationController:
		if o.Spec.Template != nil {
			trimTemplate(o.Spec.Template)
		}
	case *batchv1.Job:
		trimTemplate(&o.Spec.Template)
	case *batchv1.CronJob:
		o.Spec.JobTemplate.ObjectMeta = metav1.ObjectMeta{}
		trimTemplate(&o.Spec.JobTemplate.Spec.Template)
	case *corev1.Node:
		trimNode(o)
	case *corev1.Secret:
		trimSecret(o)
	case *networkingv1.Ingress:
		trimIngress(o)
	case *unstructured.Unstructured:
		trimCustom(o)
	}
}

// Useful reports whether any check could use an object.
func Useful(object snapshot.Object) bool {
	switch o := object.(type) {
	case *corev1.Event:
		// A claim says why it waits in Events of type Normal.
		return o.Type != corev1.EventTypeNormal || o.InvolvedObject.Kind == kinds.Claim.Kind
	case *corev1.Secret:
		return eck.IsPublicCertificate(o.Name) && o.Annotations[eck.CertificateNamesAnnotation] != ""
	}
	return true
}

func trimAnnotations(annotations map[string]string) map[string]string {
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return !slices.ContainsFunc(keptAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	if len(annotations) == 0 {
		return nil
	}
	for key, value := range annotations {
		if strings.HasPrefix(key, eck.AssociationPrefix) {
			annotations[key] = trimAssociation(value)
		}
	}
	return annotations
}

func trimNode(node *corev1.Node) {
	status := corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: node.Status.NodeInfo.KubeletVersion}}
	if ready := snapshot.NodeCondition(node); ready != nil {
		status.Conditions = []corev1.NodeCondition{*ready}
	}
	node.Spec, node.Status = corev1.NodeSpec{Taints: node.Spec.Taints, Unschedulable: node.Spec.Unschedulable}, status
}

// trimSecret replaces all data with the DNS names of the leaf certificate.
func trimSecret(secret *corev1.Secret) {
	if block, _ := pem.Decode(secret.Data[corev1.TLSCertKey]); block != nil {
		if leaf, err := x509.ParseCertificate(block.Bytes); err == nil {
			names := leaf.DNSNames
			if len(names) == 0 {
				names = []string{"(none)"}
			}
			secret.Annotations = map[string]string{eck.CertificateNamesAnnotation: strings.Join(names, ",")}
		}
	}
	secret.Data, secret.StringData = nil, nil
}
