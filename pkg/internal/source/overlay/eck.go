package overlay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

const (
	transportPort     = 9300
	remoteClusterPort = 9443
)

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// decoded returns a part of a resource as a typed value. What does not fit is
// left out: reading the file has already refused it.
func decoded[T any](field any) T {
	var typed T
	if fields, ok := field.(map[string]any); ok {
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &typed)
	}
	return typed
}

// operator makes what a current ECK operator would for one resource.
type operator struct {
	*builder
	*eck.Resource
	before *snapshot.Snapshot
}

func (b *builder) addOperatorOutput(before *snapshot.Snapshot, resource *eck.Resource) {
	o := operator{b, resource, before}
	spec, _ := resource.Field("spec").(map[string]any)
	if o.makesNothing() {
		return
	}
	switch resource.Product {
	case eck.Elasticsearch:
		o.addElasticsearch()
	case eck.Logstash:
		o.addLogstash(spec)
	case eck.AutoOps: // its Pods depend on the clusters that it selects
	default:
		o.addStateless(spec)
	}
}

// makesNothing reports whether the operator would stop before it makes even a Service.
func (o operator) makesNothing() bool {
	// These look at versions first. The others make their Services, and then wait.
	waitsEarly := o.Product == eck.Agent || o.Product == eck.Logstash
	dangling := o.Product != eck.Elasticsearch && slices.ContainsFunc(o.References(), o.hasMissingTarget)
	return dangling || len(o.Refusals(o.before)) > 0 || waitsEarly && o.heldBack()
}

func (o operator) hasMissingTarget(ref eck.Reference) bool {
	if target := eck.Read(o.before, ref.Target); target != nil || ref.Target.Name == "" {
		return false
	}
	_, near := o.NearMiss(o.before, ref)
	return near || o.before.IsAbsent(ref.Target.Key())
}

// heldBack reports whether the operator would wait for another resource to reach the version.
func (o operator) heldBack() bool {
	return slices.ContainsFunc(o.References(), func(ref eck.Reference) bool {
		target := eck.Read(o.before, ref.Target)
		if target == nil {
			return false
		}
		version := cmp.Or(target.Reported(), target.Desired())
		_, err := semver.Parse(version)
		return err == nil && !eck.Allows(version, o.Desired())
	})
}

func (o operator) meta(name string, labels map[string]string) metav1.ObjectMeta {
	owner := o.Ref()
	return metav1.ObjectMeta{
		Namespace: o.Namespace, Name: name, Labels: merged(o.PropagatedLabels(), labels),
		OwnerReferences: ownedBy(owner.APIVersion, owner.Kind, owner.Name),
	}
}

// template merges the user's podTemplate, which is in holder, into the operator's.
func (o operator) template(
	holder map[string]any, labels map[string]string, ports ...corev1.ContainerPort,
) corev1.PodTemplateSpec {
	template := decoded[corev1.PodTemplateSpec](holder["podTemplate"])
	version := map[string]string{o.Product.VersionLabel(): o.Desired()}
	template.Labels = merged(o.PropagatedLabels(), o.Selector(), version, labels, template.Labels)
	i := slices.IndexFunc(template.Spec.Containers, func(c corev1.Container) bool {
		return c.Name == o.MainContainer()
	})
	if i < 0 {
		template.Spec.Containers = slices.Insert(template.Spec.Containers, 0, corev1.Container{Name: o.MainContainer()})
		i = 0
	}
	main := &template.Spec.Containers[i]
	main.Image = cmp.Or(main.Image, o.Text("spec", "image"))
	main.Ports = append(main.Ports, ports...)
	for _, container := range template.Spec.Containers {
		for p := range container.Ports {
			container.Ports[p].Protocol = cmp.Or(container.Ports[p].Protocol, corev1.ProtocolTCP)
		}
	}
	return template
}

func count(holder map[string]any, field string, otherwise int32) *int32 {
	if number, ok := holder[field].(int64); ok {
		return ptr.To(int32(min(number, maxPods+1)))
	}
	return &otherwise
}

// addService adds a Service. A selector or ports in override replace the defaults.
func (o operator) addService(name string, labels map[string]string, defaults corev1.ServiceSpec, override any) {
	if o.before.Service(o.Namespace, name) != nil {
		return
	}
	spec := decoded[corev1.ServiceSpec](override)
	if len(spec.Selector) == 0 {
		spec.Selector = labels
	}
	if len(spec.Ports) == 0 {
		spec.Ports = defaults.Ports
	}
	if spec.Type == "" {
		spec.ClusterIP = cmp.Or(spec.ClusterIP, defaults.ClusterIP)
	}
	spec.PublishNotReadyAddresses = spec.PublishNotReadyAddresses || defaults.PublishNotReadyAddresses
	service := &corev1.Service{ObjectMeta: o.meta(name, labels), Spec: spec}
	defaultService(service)
	o.add(service, kinds.Service)
}

func withPort(name string, number int32) corev1.ServiceSpec {
	return corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: name, Port: number}}}
}

func forPeers(spec corev1.ServiceSpec) corev1.ServiceSpec {
	spec.ClusterIP = corev1.ClusterIPNone
	spec.PublishNotReadyAddresses = true
	return spec
}

func (o operator) addOverridable(suffix, field string, defaults corev1.ServiceSpec) {
	o.addService(o.Prefix()+suffix, o.Selector(), defaults, o.Field("spec", field, "service", "spec"))
}

func (o operator) addStatefulSet(name, service string, replicas *int32, template corev1.PodTemplateSpec) {
	o.add(&appsv1.StatefulSet{ObjectMeta: o.meta(name, o.Selector()), Spec: appsv1.StatefulSetSpec{
		ServiceName: service, Replicas: replicas, Template: template,
		PodManagementPolicy: appsv1.ParallelPodManagement,
	}}, kinds.StatefulSet)
}

func (o operator) addElasticsearch() {
	scheme, port := o.Scheme(), o.Product.HTTPPort
	version, _ := semver.ParseTolerant(o.Desired())
	o.addOverridable("http", "http", withPort(scheme, port))
	o.addService(o.Prefix()+"internal-http", o.Selector(), withPort(scheme, port), nil)
	o.addOverridable("transport", "transport", forPeers(withPort("tls-transport", transportPort)))
	remote, _ := o.Field("spec", "remoteClusterServer", "enabled").(bool)
	if remote {
		o.addOverridable("remote-cluster", "remoteClusterServer", forPeers(withPort("rcs", remoteClusterPort)))
	}
	for _, set := range o.AutoscaledNodeSets(o.before) {
		name := o.Prefix() + set.Name
		own := map[string]string{eck.StatefulSetLabel: name}
		labels := merged(own, set.Labels(version), map[string]string{eck.SchemeLabel: scheme})
		template := o.template(set.Fields, labels,
			corev1.ContainerPort{Name: scheme, ContainerPort: port},
			corev1.ContainerPort{Name: "transport", ContainerPort: transportPort})
		o.addStatefulSet(name, name, ptr.To(int32(min(set.Count, maxPods+1))), template)
		identity := forPeers(withPort(scheme, port))
		if remote {
			identity.Ports = append(identity.Ports, corev1.ServicePort{Name: "rcs", Port: remoteClusterPort})
		}
		o.addService(name, merged(o.Selector(), own), identity, nil)
	}
}

func (o operator) addLogstash(spec map[string]any) {
	api, custom := withPort("api", o.Product.HTTPPort), false
	for _, entry := range o.Maps("spec", "services") {
		name, defaults := snapshot.Text(entry, "name"), corev1.ServiceSpec{}
		if name == "api" {
			defaults = api
			custom = true
		}
		o.addService(o.Prefix()+name, o.Selector(), defaults, snapshot.Field(entry, "service", "spec"))
	}
	if !custom {
		api.ClusterIP = corev1.ClusterIPNone
		o.addService(o.HTTPService(), o.Selector(), api, nil)
	}
	o.addStatefulSet(strings.TrimSuffix(o.Prefix(), "-"), o.HTTPService(), count(spec, "count", 0),
		o.template(spec, nil, corev1.ContainerPort{Name: "http", ContainerPort: o.Product.HTTPPort}))
}

func (o operator) addStateless(spec map[string]any) {
	name, holder, replicas := strings.TrimSuffix(o.Prefix(), "-"), spec, count(spec, "count", 0)
	switch o.Product {
	case eck.ApmServer:
		name += "-server"
	case eck.Beat, eck.Agent:
		if o.Product == eck.Beat {
			name += "-" + o.Text("spec", "type")
		}
		for _, field := range []string{"daemonSet", "deployment", "statefulSet"} {
			if fields, ok := spec[field].(map[string]any); ok {
				holder = fields
				replicas = count(fields, "replicas", 1)
			}
		}
	}
	var ports []corev1.ContainerPort
	fleet, _ := spec["fleetServerEnabled"].(bool)
	if o.Product.HTTPPort != 0 && (o.Product != eck.Agent || fleet) {
		ports = []corev1.ContainerPort{{Name: o.Scheme(), ContainerPort: o.Product.HTTPPort}}
		o.addOverridable("http", "http", withPort(o.Scheme(), o.Product.HTTPPort))
	}
	if o.heldBack() {
		return
	}
	o.add(&appsv1.Deployment{
		ObjectMeta: o.meta(name, o.Selector()),
		Spec:       appsv1.DeploymentSpec{Replicas: replicas, Template: o.template(holder, nil, ports...)},
	}, kinds.Deployment)
}
