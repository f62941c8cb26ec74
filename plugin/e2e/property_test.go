//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/report"
)

var (
	seed     = flag.Uint64("seed", 1, "the seed of the generated Services and Pods")
	releases = flag.String("releases", "1.15.4,1.20.3,1.23.6,1.25.3,1.32.3,"+newest,
		"the releases on which the prediction is proven")
)

const generatedServices = 320

func numbered(prefix string, i int) string { return fmt.Sprintf("%s-%d", prefix, i) }

func (l *lab) inParallel(count int, do func(int) error) {
	l.t.Helper()
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	l.must(group.Wait())
}

type generator struct {
	*rand.Rand
	dualStack, lostNodes bool
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) sometimes(percent int) bool { return g.IntN(100) < percent }

func (g generator) protocol() corev1.Protocol {
	return pick(g, corev1.ProtocolTCP, corev1.ProtocolTCP, corev1.ProtocolTCP, corev1.ProtocolUDP)
}

func (g generator) service(name string) *corev1.Service {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name}}
	spec := &service.Spec
	spec.Selector, spec.PublishNotReadyAddresses = map[string]string{"app": name}, g.sometimes(30)
	if g.sometimes(25) {
		spec.Selector["tier"] = pick(g, "a", "b", "")
	}
	if g.sometimes(30) {
		service.Annotations = map[string]string{
			"service.alpha.kubernetes.io/tolerate-unready-endpoints": pick(g, "true", "true", "1", "false", "maybe"),
		}
	}
	ports := 1 + g.IntN(3)
	if g.sometimes(30) {
		spec.ClusterIP, ports = corev1.ClusterIPNone, g.IntN(3)
	}
	for i := range ports {
		target := pick(g, intstr.FromInt32(0), intstr.FromInt32(8080), intstr.FromString("http"),
			intstr.FromString("http"), intstr.FromString("admin"), intstr.FromString("mesh"))
		spec.Ports = append(spec.Ports,
			corev1.ServicePort{Name: numbered("p", i), Port: int32(80 + i), Protocol: g.protocol(), TargetPort: target})
	}
	if g.dualStack && g.sometimes(40) {
		v4, v6 := corev1.IPv4Protocol, corev1.IPv6Protocol
		spec.IPFamilies = pick(g, []corev1.IPFamily{v6}, []corev1.IPFamily{v4, v6}, []corev1.IPFamily{v6, v4})
		if len(spec.IPFamilies) > 1 {
			spec.IPFamilyPolicy = ptr.To(corev1.IPFamilyPolicyRequireDualStack)
		}
	}
	return service
}

// generatedPod is a Pod with its status, and whether it is then deleted.
type generatedPod struct {
	Pod         *corev1.Pod
	Terminating bool
}

func (g generator) pod(name, app string) generatedPod {
	pod := simplePod(name, app)
	pod.Spec.RestartPolicy = pick(g, corev1.RestartPolicyAlways, corev1.RestartPolicyAlways,
		corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
	if g.sometimes(70) {
		pod.Labels["tier"] = pick(g, "a", "a", "b", "")
	}
	if g.lostNodes && g.sometimes(12) {
		pod.Spec.NodeName = "node-gone"
	}
	declare := func(name string) []corev1.ContainerPort {
		return []corev1.ContainerPort{{Name: name, ContainerPort: int32(8080 + g.IntN(3)), Protocol: g.protocol()}}
	}
	pod.Spec.Containers[0].Ports = pick(g, declare("http"), declare("http"), declare(""), nil)
	if g.sometimes(40) {
		pod.Spec.Containers = append(pod.Spec.Containers,
			corev1.Container{Name: "second", Image: "second", Ports: declare("admin")})
	}
	if g.sometimes(50) { // before 1.29 the server drops the policy, which leaves a plain init container
		policy := pick(g, ptr.To(corev1.ContainerRestartPolicyAlways), ptr.To(corev1.ContainerRestartPolicyAlways), nil)
		pod.Spec.InitContainers = []corev1.Container{
			{Name: "proxy", Image: "proxy", Ports: declare("mesh"), RestartPolicy: policy},
		}
	}
	v4, v6 := nextAddresses()
	ips := pick(g, []string{v4}, []string{v4}, []string{v4}, []string{v4, v6}, []string{v6, v4}, []string{v6}, nil)
	if !g.dualStack {
		ips = ips[:min(1, len(ips))]
	}
	for _, ip := range ips {
		pod.Status.PodIP, pod.Status.PodIPs = ips[0], append(pod.Status.PodIPs, corev1.PodIP{IP: ip})
	}
	pod.Status.Phase = pick(g, corev1.PodRunning, corev1.PodRunning, corev1.PodRunning, corev1.PodRunning,
		corev1.PodPending, corev1.PodSucceeded, corev1.PodFailed)
	if g.sometimes(95) {
		ready := pick(g, corev1.ConditionTrue, corev1.ConditionTrue, corev1.ConditionTrue, corev1.ConditionFalse,
			corev1.ConditionUnknown)
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
	}
	terminating := g.sometimes(20)
	if terminating {
		pod.Finalizers = []string{"example.com/hold"}
	}
	return generatedPod{pod, terminating}
}

// The prediction, made from Services, Pods and Nodes alone, equals what the real controllers publish.
func TestPredictionEqualsControllers(t *testing.T) {
	for release := range strings.SplitSeq(*releases, ",") {
		t.Run(release, func(t *testing.T) {
			const namespace = "generated"
			l := startLab(t, release)
			l.addNamespace(namespace)
			g := generator{rand.New(rand.NewPCG(*seed, uint64(l.Minor))), l.DualStack(), l.Minor >= 24}
			services, pods := make([]*corev1.Service, generatedServices), make([][]generatedPod, generatedServices)
			for i := range services {
				services[i] = g.service(numbered("s", i))
				for j := range g.IntN(5) {
					pods[i] = append(pods[i], g.pod(numbered(services[i].Name, j), services[i].Name))
				}
			}
			l.inParallel(len(services), func(i int) error { return l.addGeneratedPods(namespace, pods[i]) })
			l.inParallel(len(services), func(i int) error { return l.addService(namespace, services[i]) })

			dump := l.pluginCommand("diff", "-f", "-", "--kube-version", release, "-o", "json")
			dump.Stdin = strings.NewReader(l.kubectl("get", "services,pods,nodes", "-n", namespace, "-o", "json"))
			var predicted report.Diff
			l.must(yaml.Unmarshal([]byte(l.succeed(dump)), &predicted))
			if len(predicted.Services) != len(services) {
				t.Fatalf("%d Services were predicted, want %d", len(predicted.Services), len(services))
			}
			l.eventually(func() string {
				name, complaint := l.firstMisprediction(namespace, predicted)
				if complaint == "" {
					return ""
				}
				i := slices.IndexFunc(services, func(service *corev1.Service) bool { return service.Name == name })
				objects, _ := yaml.Marshal([]any{services[i], pods[i]})
				return fmt.Sprintf("with -seed %d on %s, %s: %s\n%s", *seed, release, name, complaint, objects)
			})
			l.checkNoDriftLive(namespace)
		})
	}
}

func (l *lab) addGeneratedPods(namespace string, pods []generatedPod) error {
	for _, generated := range pods {
		err := l.addPod(namespace, generated.Pod, func(created *corev1.Pod) corev1.PodStatus {
			status := generated.Pod.Status
			status.QOSClass = created.Status.QOSClass
			return status
		})
		if err == nil && generated.Terminating {
			err = l.client.CoreV1().Pods(namespace).Delete(l.t.Context(), generated.Pod.Name, metav1.DeleteOptions{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func statements(entries []entry) []string {
	var lines []string
	for _, e := range entries {
		lines = append(lines, fmt.Sprint(e.pod, " ", e.ip, " ready=", e.ready))
		for _, port := range e.ports {
			lines = append(lines, fmt.Sprint(e.pod, " ", e.ip, " ", port))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (l *lab) firstMisprediction(namespace string, predicted report.Diff) (service, complaint string) {
	published := map[report.Basis]map[string][]entry{report.BasisEndpoints: l.endpoints(namespace)}
	if l.Minor >= 18 {
		published[report.BasisEndpointSlices] = l.slices(namespace)
	}
	for _, service := range predicted.Services {
		for api, byService := range published {
			var want []entry
			for _, backend := range service.Backends {
				listing := backend.Endpoints.Predicted
				if api == report.BasisEndpointSlices {
					listing = backend.EndpointSlices.Predicted
				}
				if listing.Presence != report.PresenceReady && len(listing.Reasons) == 0 {
					return service.Name, fmt.Sprintf("%s has no reason for %s being %s", api, backend.Pod,
						listing.Presence)
				}
				var ports []string
				for _, port := range listing.Ports {
					ports = append(ports, portKey(port.Name, port.Port, port.Protocol))
				}
				for _, ip := range listing.Addresses {
					want = append(want, entry{backend.Pod, ip, listing.Presence == report.PresenceReady, ports})
				}
			}
			if got, written := byService[service.Name]; !written || !slices.Equal(statements(got), statements(want)) {
				return service.Name, fmt.Sprintf("%s\npublished %q\npredicted %q", api, statements(got),
					statements(want))
			}
		}
	}
	return "", ""
}

// checkNoDriftLive also holds that every empty port of so varied a cluster gets a specific cause.
func (l *lab) checkNoDriftLive(namespace string) {
	var diff report.Diff
	l.report(&diff, "diff", "-n", namespace)
	for _, service := range diff.Services {
		if service.Drift == nil || *service.Drift {
			l.t.Errorf("with -seed %d, %s is not in sync: %s", *seed, service.Name,
				l.plugin("diff", "-n", namespace, service.Name))
		}
	}
	var explained report.Services
	l.report(&explained, "explain", "-n", namespace)
	for _, service := range explained.Services {
		if slices.ContainsFunc(service.Findings, func(f report.Finding) bool {
			return f.Code == report.NoReadyEndpoints
		}) {
			l.t.Errorf("with -seed %d, %s has no cause: %s%s", *seed, service.Name,
				l.plugin("explain", "-n", namespace, service.Name), l.plugin("diff", "-n", namespace, service.Name))
		}
	}
}
