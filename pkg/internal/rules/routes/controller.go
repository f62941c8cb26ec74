package routes

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Controller is the Pods that receive a route's requests and pass them on. It is empty if they were not found,
// or if a cloud's load balancer does that.
type Controller struct {
	// Service is nil for Pods that are reached without one, as on the host's network.
	Service *corev1.Service
	// Workload makes the Pods. It is the Service if there is no single workload.
	Workload report.Object
	// Pods is empty if none runs.
	Pods []*corev1.Pod
}

// IsFound reports whether anything is known of the controller.
func (c Controller) IsFound() bool { return c.Workload.Name != "" }

// ProxyOf returns what serves a route. For a route with several Gateways, that is the first one.
func (x *Index) ProxyOf(route snapshot.Object) Proxy {
	if ingress, isIngress := route.(*networkingv1.Ingress); isIngress {
		return x.IngressProxy(ingress)
	}
	if slices.Contains(kinds.TraefikRoutes, snapshot.KindOf(route)) {
		return x.ingressRouteProxy(route)
	}
	parent, found := lists.Find(x.ParentsOf(route), func(p Parent) bool { return !p.IsMesh() && !p.IsRefused() })
	if !found {
		return Proxy{}
	}
	return parent.proxy()
}

// controllerKey is equal for routes that have the same controller.
type controllerKey struct {
	proxy     Proxy
	addresses string
}

// ControllerOf returns the controller that serves a route as one Proxy.
func (x *Index) ControllerOf(route snapshot.Object, proxy Proxy) Controller {
	key := controllerKey{proxy, fmt.Sprint(addressesOf(route))}
	controller, known := x.controllers[key]
	if !known {
		controller = x.findController(x.cluesFor(route, proxy))
		x.controllers[key] = controller
	}
	return controller
}

// CanFindController reports whether anything identifies the controller of a route, so that a search is of use.
func (x *Index) CanFindController(route snapshot.Object) bool {
	return !x.cluesFor(route, x.ProxyOf(route)).isEmpty()
}

// clues are what identifies the Pods of one controller.
type clues struct {
	// addresses are those that the controller has published for the route.
	addresses []string
	// labels are sets of which the Pods or their Service have one.
	labels  []map[string]string
	product Product
	// ports are those of a Gateway's listeners.
	ports []int32
}

func (c clues) isEmpty() bool { return len(c.addresses) == 0 && len(c.labels) == 0 && c.product == "" }

func addressesOf(route snapshot.Object) []string {
	var addresses []string
	if ingress, isIngress := route.(*networkingv1.Ingress); isIngress {
		for _, published := range ingress.Status.LoadBalancer.Ingress {
			addresses = append(addresses, cmp.Or(published.IP, published.Hostname))
		}
	}
	slices.Sort(addresses)
	return addresses
}

const (
	nameLabel     = "app.kubernetes.io/name"
	instanceLabel = "app.kubernetes.io/instance"
	// envoyLabel starts the labels by which Envoy Gateway names the Gateway of its Pods.
	envoyLabel = "gateway.envoyproxy.io/owning-gateway-"
)

func (x *Index) cluesFor(route snapshot.Object, proxy Proxy) clues {
	if proxy.Gateway.Name != "" {
		return x.cluesForGateway(route, proxy.Gateway)
	}
	if proxy.Product == ALB || proxy.Class == "" && proxy.Product == "" {
		return clues{}
	}
	found := clues{addresses: addressesOf(route), product: proxy.Product}
	// A Helm chart gives the class and the Pods the same labels.
	class := x.class(proxy.Class)
	if class != nil && class.Labels[nameLabel] != "" && class.Labels[instanceLabel] != "" {
		found.labels = []map[string]string{
			{nameLabel: class.Labels[nameLabel], instanceLabel: class.Labels[instanceLabel]},
		}
	}
	return found
}

func (x *Index) cluesForGateway(route snapshot.Object, key snapshot.Key) clues {
	found := clues{labels: []map[string]string{
		{gatewayv1.GatewayNameLabelKey: key.Name},
		{envoyLabel + "name": key.Name, envoyLabel + "namespace": key.Namespace},
	}}
	for _, parent := range x.ParentsOf(route) {
		if parent.Gateway == nil || parent.proxy().Gateway != key {
			continue
		}
		found.addresses = append(found.addresses, parent.Gateway.addresses()...)
		found.ports = lists.Map(parent.Gateway.Listeners, func(l *Listener) int32 { return l.Port })
		if strings.Contains(cmp.Or(parent.controllerName, string(parent.Gateway.spec.GatewayClassName)), "traefik") {
			found.product = Traefik
		}
	}
	return found
}

// findController looks for the Service first, because that is there even when no Pod is.
func (x *Index) findController(c clues) Controller {
	if c.isEmpty() {
		return Controller{}
	}
	// A caller that can afford it has all Services read. Otherwise only those with the usual labels are.
	for _, set := range append(slices.Clip(c.labels), chartLabels[c.product]) {
		if selector, err := labels.ValidatedSelectorFromSet(set); err == nil && len(set) > 0 {
			x.snap.Try(snapshot.Scope{Kind: kinds.Service, Selector: selector.String()})
		}
	}
	candidates := lists.Filter(c.related(x.snap), c.mayServe)
	isFound := false
	for _, clue := range []func(*corev1.Service) bool{c.hasAddress, c.hasLabels, c.hasProductName} {
		if fitting := lists.Filter(candidates, clue); len(fitting) > 0 {
			candidates, isFound = fitting, true
		}
	}
	if !isFound {
		candidates = x.runningProduct(c)
	}
	if len(candidates) == 0 {
		return x.controllerWithoutService(c)
	}
	candidates = preferring(candidates, isExposed)
	service := candidates[0]
	hasSamePods := func(other *corev1.Service) bool {
		return other.Namespace == service.Namespace && labels.Equals(other.Spec.Selector, service.Spec.Selector)
	}
	if !lists.Every(candidates, hasSamePods) || !x.snap.Try(snapshot.In(kinds.Pod, service.Namespace)) && x.snap.Live {
		return Controller{}
	}
	namespace := x.snap.Namespace(service.Namespace)
	controller := Controller{Service: service, Workload: snapshot.Ref(service)}
	controller.Pods = lists.Filter(namespace.PodsMatching(service.Spec.Selector), snapshot.IsActive)
	workloads := namespace.WorkloadsOf(controller.Pods)
	if len(workloads) == 0 {
		workloads = namespace.TemplatesMatching(service.Spec.Selector)
	}
	if len(workloads) == 1 {
		controller.Workload = workloads[0].Ref
	}
	return controller
}

// serviceIndex finds the Services that may be a controller's, so that many controllers do not each search all.
type serviceIndex struct {
	// byClue has each Service under its addresses, the values of its identifyingLabels, and the product in its name.
	byClue  map[string][]*corev1.Service
	exposed []*corev1.Service
}

// identifyingLabels has one key of each set of labels in clues.
var identifyingLabels = []string{instanceLabel, gatewayv1.GatewayNameLabelKey, envoyLabel + "name"}

func indexServices(snap *snapshot.Snapshot) serviceIndex {
	all := snap.Namespace("").Services().All
	index := serviceIndex{byClue: map[string][]*corev1.Service{}, exposed: lists.Filter(all, isExposed)}
	for _, service := range all {
		keys := addressesOfService(service)
		for _, label := range identifyingLabels {
			keys = append(keys, service.Spec.Selector[label], service.Labels[label])
		}
		for product := range chartLabels {
			if (clues{product: product}).hasProductName(service) {
				keys = append(keys, string(product))
			}
		}
		for _, key := range slices.DeleteFunc(keys, func(key string) bool { return key == "" }) {
			index.byClue[key] = append(index.byClue[key], service)
		}
	}
	return index
}

// related returns the Services that may fit one of the clues. Some may come twice.
func (c clues) related(snap *snapshot.Snapshot) []*corev1.Service {
	keys := slices.Clip(c.addresses)
	for _, set := range c.labels {
		keys = append(keys, lists.Map(identifyingLabels, func(label string) string { return set[label] })...)
	}
	var related []*corev1.Service
	for _, key := range append(keys, string(c.product)) {
		related = append(related, snapshot.Once(snap, indexServices).byClue[key]...)
	}
	return related
}

func isExposed(service *corev1.Service) bool {
	return !hasNoNodePort(service) || len(service.Spec.ExternalIPs) > 0
}

// mayServe leaves out the Services for a controller's webhook, metrics and default backend.
func (c clues) mayServe(service *corev1.Service) bool {
	isForWeb := func(port corev1.ServicePort) bool {
		return port.Port == 80 || port.Port == 443 && isExposed(service) || slices.Contains(c.ports, port.Port)
	}
	return len(service.Spec.Selector) > 0 && slices.ContainsFunc(service.Spec.Ports, isForWeb) &&
		!strings.Contains(strings.ReplaceAll(service.Name, "-", ""), "defaultbackend")
}

func addressesOfService(service *corev1.Service) []string {
	addresses := slices.Concat(service.Spec.ExternalIPs, service.Spec.ClusterIPs)
	for _, published := range service.Status.LoadBalancer.Ingress {
		addresses = append(addresses, published.IP, published.Hostname)
	}
	return lists.Filter(addresses, func(address string) bool { return address != "" })
}

func (c clues) hasAddress(service *corev1.Service) bool {
	return slices.ContainsFunc(addressesOfService(service), func(address string) bool {
		return slices.Contains(c.addresses, address)
	})
}

func (c clues) hasLabels(service *corev1.Service) bool {
	return slices.ContainsFunc(c.labels, func(set map[string]string) bool {
		return snapshot.Matches(set, service.Spec.Selector) || snapshot.Matches(set, service.Labels)
	})
}

// hasProductName also takes a name with a prefix, such as rke2-ingress-nginx.
func (c clues) hasProductName(service *corev1.Service) bool {
	names := []string{service.Name, service.Spec.Selector[nameLabel], service.Spec.Selector["app"]}
	return c.product != "" && slices.ContainsFunc(names, func(name string) bool {
		return strings.HasSuffix("-"+strings.TrimSuffix(name, "-controller"), "-"+string(c.product))
	})
}

// mostServicesSearched bounds the requests for Pods.
const mostServicesSearched = 8

// runningProduct returns the exposed Services whose Pods have the image of the product.
func (x *Index) runningProduct(c clues) []*corev1.Service {
	product := c.product
	if product == "" {
		return nil
	}
	services := lists.Filter(snapshot.Once(x.snap, indexServices).exposed, c.mayServe)
	if len(services) > mostServicesSearched && x.snap.Live {
		return nil
	}
	hasImage := func(container corev1.Container) bool {
		repository, _, _ := strings.Cut(path.Base(container.Image), ":")
		return repository == string(product) || strings.Contains(container.Image, string(product)+"/controller")
	}
	return lists.Filter(services, func(service *corev1.Service) bool {
		return slices.ContainsFunc(x.podsWith(service.Namespace, service.Spec.Selector), func(pod *corev1.Pod) bool {
			return slices.ContainsFunc(pod.Spec.Containers, hasImage)
		})
	})
}

// podsWith searches all namespaces if none is given.
func (x *Index) podsWith(namespace string, set map[string]string) []*corev1.Pod {
	selector, err := labels.ValidatedSelectorFromSet(set)
	if err != nil { // a Gateway's name can be too long for a label
		return nil
	}
	x.snap.Try(snapshot.Scope{Kind: kinds.Pod, Namespace: namespace, Selector: selector.String()})
	return lists.Filter(x.snap.Namespace(namespace).PodsMatching(set), snapshot.IsActive)
}

// chartLabels are those that the Helm charts give to the Pods.
var chartLabels = map[Product]map[string]string{
	Nginx:   {nameLabel: "ingress-nginx", "app.kubernetes.io/component": "controller"},
	Traefik: {nameLabel: "traefik"},
}

// controllerWithoutService trusts the labels of a class only for a known product. Under another one
// they may be those of a program that sets up a cloud's load balancer, and gets no requests itself.
func (x *Index) controllerWithoutService(c clues) Controller {
	sets := c.labels
	if c.product != "" {
		sets = []map[string]string{chartLabels[c.product]}
	} else if len(c.ports) == 0 {
		return Controller{}
	}
	for _, set := range sets {
		if pods := x.podsWith("", set); len(pods) > 0 {
			namespace := x.snap.Namespace(pods[0].Namespace)
			workload := namespace.WorkloadOf(pods[0])
			if lists.Every(pods, func(pod *corev1.Pod) bool { return namespace.WorkloadOf(pod) == workload }) {
				return Controller{Workload: workload.Ref, Pods: pods}
			}
		}
	}
	return Controller{}
}
