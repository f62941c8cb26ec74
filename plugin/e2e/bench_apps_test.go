//go:build e2e && bench && node

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	benchServices   = 1000
	benchNamespaces = 50
	podsPerService  = 5
	brokenEvery     = 20
	// revisions are those of a Deployment: five old ones, and the one that runs.
	revisions  = 6
	benchClass = "bench"
)

// benchApp is a Service and its Pods, which have the app and a helper beside it.
func benchApp(i int, namespace string, broken bool) (*corev1.Service, []*corev1.Pod) {
	name := numbered("service", i)
	service := simpleService(name, name)
	service.Namespace = namespace
	if broken {
		service.Spec.Selector = map[string]string{"name": name}
	}
	var pods []*corev1.Pod
	for j := range podsPerService {
		pod := simplePod(numbered(name, j), name)
		pod.Namespace = namespace
		pod.Labels["team"], pod.Labels["release"] = numbered("team", i%7), "main"
		pod.Annotations = map[string]string{"example.com/checksum": strings.Repeat("0123456789abcdef", 4)}
		fillContainer(&pod.Spec.Containers[0])
		helper := corev1.Container{
			Name: "exporter", Image: "registry.example/exporter:1",
			Ports: []corev1.ContainerPort{{Name: "metrics", ContainerPort: 9102}},
		}
		fillContainer(&helper)
		pod.Spec.Containers = append(pod.Spec.Containers, helper)
		if i%100 == 1 {
			pod.Spec.Containers[0].Image = "registry.example/elasticsearch:8.19.4"
		}
		pods = append(pods, pod)
	}
	return service, pods
}

func fillContainer(container *corev1.Container) {
	container.Args = []string{"--config=/etc/app/config.yaml", "--log-level=info"}
	container.ReadinessProbe = &corev1.Probe{}
	port := intstr.FromString(container.Ports[0].Name)
	container.ReadinessProbe.HTTPGet = &corev1.HTTPGetAction{Path: "/healthz", Port: port}
	container.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("64Mi")}
	for k := range 20 {
		variable := corev1.EnvVar{Name: numbered("SETTING", k), Value: strings.Repeat("v", 60)}
		container.Env = append(container.Env, variable)
	}
}

func clusterApp(i int) (*corev1.Service, []*corev1.Pod) {
	return benchApp(i, numbered("ns", i*benchNamespaces/benchServices), i%brokenEvery == 0)
}

func (l *lab) addBareApp(i int) error {
	service, pods := clusterApp(i)
	for _, pod := range pods {
		if err := l.addPod(pod.Namespace, pod, readyStatus); err != nil {
			return err
		}
	}
	return l.addService(service.Namespace, service)
}

// completeApp puts around a bare app what a deployed one has. The controllers must be stopped.
func (l *lab) completeApp(i int) error {
	service, pods := clusterApp(i)
	deployment, err := l.addDeployment(service.Name, pods[0])
	if err != nil {
		return err
	}
	var newest *appsv1.ReplicaSet
	for revision := range revisions {
		newest, err = l.addReplicaSet(deployment, revision+1)
		if err != nil {
			return err
		}
	}
	for _, pod := range pods {
		if err := l.adopt(newest, pod); err != nil {
			return err
		}
	}
	return l.addIngressAndPolicy(service)
}

func revisionAnnotation(revision int) map[string]string {
	return map[string]string{"deployment.kubernetes.io/revision": strconv.Itoa(revision)}
}

func (l *lab) addDeployment(name string, like *corev1.Pod) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{}
	deployment.Name, deployment.Annotations = name, revisionAnnotation(revisions)
	deployment.Spec.Replicas = new(int32(podsPerService))
	deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
	template := &deployment.Spec.Template
	template.Labels, template.Annotations, template.Spec = like.Labels, like.Annotations, like.Spec
	deployments := l.client.AppsV1().Deployments(like.Namespace)
	created, err := deployments.Create(l.t.Context(), deployment, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	created.Status = appsv1.DeploymentStatus{
		ObservedGeneration: 1, Replicas: podsPerService, UpdatedReplicas: podsPerService,
		ReadyReplicas: podsPerService, AvailableReplicas: podsPerService,
	}
	return deployments.UpdateStatus(l.t.Context(), created, metav1.UpdateOptions{})
}

func ownedBy(owner metav1.Object, kind string) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind))}
}

func (l *lab) addReplicaSet(owner *appsv1.Deployment, revision int) (*appsv1.ReplicaSet, error) {
	hash := fmt.Sprintf("5d8f7c9b%d", revision)
	set := &appsv1.ReplicaSet{}
	set.Name, set.Annotations = owner.Name+"-"+hash, revisionAnnotation(revision)
	set.OwnerReferences = ownedBy(owner, "Deployment")
	set.Labels = maps.Clone(owner.Spec.Template.Labels)
	set.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: set.Labels}
	set.Spec.Template = owner.Spec.Template
	set.Spec.Template.Labels = set.Labels
	set.Spec.Replicas = new(int32(0))
	if revision == revisions {
		set.Spec.Replicas = owner.Spec.Replicas
	}
	return l.client.AppsV1().ReplicaSets(owner.Namespace).Create(l.t.Context(), set, metav1.CreateOptions{})
}

func (l *lab) adopt(owner *appsv1.ReplicaSet, pod *corev1.Pod) error {
	metadata := metav1.ObjectMeta{Labels: owner.Labels, OwnerReferences: ownedBy(owner, "ReplicaSet")}
	patch, err := json.Marshal(map[string]any{"metadata": metadata})
	if err != nil {
		return err
	}
	pods := l.client.CoreV1().Pods(pod.Namespace)
	_, err = pods.Patch(l.t.Context(), pod.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

func (l *lab) addIngressClass() {
	class := &networkingv1.IngressClass{Spec: networkingv1.IngressClassSpec{Controller: "example.com/bench"}}
	class.Name = benchClass
	_, err := l.client.NetworkingV1().IngressClasses().Create(l.t.Context(), class, metav1.CreateOptions{})
	l.must(err)
}

func (l *lab) addIngressAndPolicy(service *corev1.Service) error {
	path := networkingv1.HTTPIngressPath{Path: "/", PathType: new(networkingv1.PathTypePrefix)}
	path.Backend.Service = &networkingv1.IngressServiceBackend{Name: service.Name}
	path.Backend.Service.Port.Number = service.Spec.Ports[0].Port
	rule := networkingv1.IngressRule{Host: service.Name + ".example.com"}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{path}}
	ingress := &networkingv1.Ingress{Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{rule}}}
	ingress.Name = service.Name
	ingress.Spec.IngressClassName = new(benchClass)
	networking := l.client.NetworkingV1()
	_, err := networking.Ingresses(service.Namespace).Create(l.t.Context(), ingress, metav1.CreateOptions{})
	if err != nil {
		return err
	}

	policy := &networkingv1.NetworkPolicy{}
	policy.Name = service.Name
	policy.Spec.PodSelector.MatchLabels = map[string]string{"app": service.Name}
	clients := &metav1.LabelSelector{MatchLabels: map[string]string{"release": "main"}}
	policy.Spec.Ingress = []networkingv1.NetworkPolicyIngressRule{{
		From:  []networkingv1.NetworkPolicyPeer{{PodSelector: clients}},
		Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt32(8080))}},
	}}
	_, err = networking.NetworkPolicies(service.Namespace).Create(l.t.Context(), policy, metav1.CreateOptions{})
	return err
}
