//go:build e2e && bench

package e2e

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/report"
)

var hold = flag.Duration("hold", 0, "keep the benchmark's cluster up this long afterwards, for profiling")

const (
	benchServices   = 1000
	benchNamespaces = 50
	podsPerService  = 5
	brokenEvery     = 20
	timedRuns       = 11
)

// benchApp is a Service and its Pods, each about 5 kB as the server stores it.
func benchApp(i int, namespace string, broken bool) (*corev1.Service, []*corev1.Pod) {
	name := numbered("service", i)
	service := simpleService(name, name)
	if service.Namespace = namespace; broken {
		service.Spec.Selector = map[string]string{"name": name}
	}
	var pods []*corev1.Pod
	for j := range podsPerService {
		pod := simplePod(numbered(name, j), name)
		pod.Namespace, pod.Labels["team"], pod.Labels["release"] = namespace, numbered("team", i%7), "main"
		pod.Annotations = map[string]string{"example.com/checksum": strings.Repeat("0123456789abcdef", 4)}
		container := &pod.Spec.Containers[0]
		container.Args = []string{"--config=/etc/app/config.yaml", "--log-level=info"}
		container.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromString("http")}}}
		container.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("64Mi")}
		for k := range 20 {
			container.Env = append(container.Env, corev1.EnvVar{Name: numbered("SETTING", k), Value: strings.Repeat("v", 60)})
		}
		if i%100 == 1 {
			container.Image = "registry.example/elasticsearch:8.19.4"
		}
		pods = append(pods, pod)
	}
	return service, pods
}

// job is a command to time. It is started directly, as kubectl would after finding it.
type job struct {
	name    string
	command func() *exec.Cmd
	status  int
	times   []time.Duration
	peakKB  int64
}

func (j *job) median() time.Duration { return slices.Sorted(slices.Values(j.times))[len(j.times)/2] }

// measure runs the jobs in turn, so that a slow spell of the machine falls on all alike.
func (l *lab) measure(runs int, jobs ...*job) {
	l.succeed(exec.Command("go", "build", "-o", pluginDir, "./download", "./measure"))
	for run := range runs + 1 {
		for _, j := range jobs {
			command := j.command()
			command.Path, command.Args = filepath.Join(pluginDir, "measure"), append([]string{"measure"}, command.Args...)
			var status int
			var took time.Duration
			var peakKB int64
			if _, err := fmt.Sscan(l.succeed(command), &status, &took, &peakKB); err != nil || status != j.status {
				l.t.Fatalf("%s: %s", j.name, l.finish(j.command()))
			}
			if run > 0 { // the first warms the caches
				j.times, j.peakKB = append(j.times, took), max(j.peakKB, peakKB)
			}
		}
	}
}

func printComparisons(rows ...[2]*job) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "JOB\tMEDIAN\tPEAK MEMORY\tRATIO\tTO")
	for _, row := range rows {
		j, base := row[0], row[1]
		_, _ = fmt.Fprintf(table, "%s\t%.3f s\t%d MiB\t%.2f\t%s\n", j.name, j.median().Seconds(), j.peakKB/1024, j.median().Seconds()/base.median().Seconds(), base.name)
	}
	_ = table.Flush()
}

func (l *lab) job(name string, status int, program string, args ...string) *job {
	return &job{name: name, status: status, command: func() *exec.Cmd { return l.command(program, args...) }}
}

func (l *lab) pluginJob(name string, status int, args ...string) *job {
	return l.job(name, status, filepath.Join(pluginDir, "kubectl-es_services"), args...)
}

// TestBenchmarkCluster prints figures and asserts no time.
func TestBenchmarkCluster(t *testing.T) {
	l := startLab(t, newest)
	for i := range benchNamespaces {
		l.addNamespace(numbered("ns", i))
	}
	l.inParallel(benchServices, func(i int) error {
		service, pods := benchApp(i, numbered("ns", i*benchNamespaces/benchServices), i%brokenEvery == 0)
		for _, pod := range pods {
			if err := l.addPod(pod.Namespace, pod, readyStatus); err != nil {
				return err
			}
		}
		return l.addService(service.Namespace, service)
	})
	l.eventually(func() string {
		var result report.Services
		l.report(&result, "explain", "-A")
		counts := map[report.Status]int{}
		for _, service := range result.Services {
			counts[service.Status]++
		}
		return complain(counts[report.StatusDown] == benchServices/brokenEvery && counts[report.StatusDegraded] == 0, "not settled: %v", counts)
	})
	stored, err := l.client.CoreV1().Pods("ns-0").Get(t.Context(), "service-0-0", metav1.GetOptions{})
	l.must(err)
	time.Sleep(5 * time.Second) // for the control plane to come to rest

	download := l.job("download", 0, filepath.Join(pluginDir, "download"))
	plain := l.job("download, not compressed", 0, filepath.Join(pluginDir, "download"), "--disable-compression")
	describe := l.job("kubectl describe service", 0, filepath.Join(l.Bin, "kubectl"), "describe", "service", "service-0", "-n", "ns-0")
	all, versions := l.pluginJob("explain -A", 1, "explain", "-A"), l.pluginJob("versions -A", 0, "versions", "-A")
	one := l.pluginJob("explain, one broken Service", 1, "explain", "service-0", "-n", "ns-0")
	viaKubectl := l.job("the same through kubectl", 1, filepath.Join(l.Bin, "kubectl"), "es-services", "explain", "service-0", "-n", "ns-0")
	l.measure(timedRuns, download, plain, all, versions)
	l.measure(3*timedRuns, describe, one, viaKubectl)
	fmt.Printf("Kubernetes %s, %d Services, %d Pods of %d bytes, %d cores\n", newest, benchServices, benchServices*podsPerService, stored.Size(), runtime.NumCPU())
	printComparisons([2]*job{download, download}, [2]*job{plain, download}, [2]*job{all, download}, [2]*job{all, plain}, [2]*job{versions, download}, [2]*job{versions, plain},
		[2]*job{describe, describe}, [2]*job{one, describe}, [2]*job{viaKubectl, describe})
	if *hold > 0 {
		fmt.Println("KUBECONFIG=" + l.Kubeconfig)
		time.Sleep(*hold)
	}
}

func TestBenchmarkFiles(t *testing.T) {
	l := &lab{t: t}
	for _, shape := range []struct {
		name                    string
		namespaces, brokenEvery int
	}{{"spread", benchNamespaces, brokenEvery}, {"all broken in one namespace", 1, 1}} {
		var jobs []*job
		for _, scale := range []int{1, 10} {
			path := filepath.Join(t.TempDir(), "dump.json")
			l.must(writeDump(path, benchServices*scale, shape.namespaces, shape.brokenEvery))
			jobs = append(jobs, &job{name: fmt.Sprintf("%s, %d Services", shape.name, benchServices*scale), status: 1, command: func() *exec.Cmd {
				return exec.Command(filepath.Join(pluginDir, "kubectl-es_services"), "explain", "-f", path)
			}})
		}
		l.measure(3, jobs...)
		printComparisons([2]*job{jobs[0], jobs[0]}, [2]*job{jobs[1], jobs[0]})
	}
}

func writeDump(path string, services, namespaces, brokenEvery int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	encoder := json.NewEncoder(out)
	for i := range services {
		service, pods := benchApp(i, numbered("ns", i%namespaces), i%brokenEvery == 0)
		service.TypeMeta, service.UID = metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, "uid"
		slice := &discoveryv1.EndpointSlice{
			TypeMeta: metav1.TypeMeta{APIVersion: "discovery.k8s.io/v1", Kind: "EndpointSlice"}, ObjectMeta: service.ObjectMeta,
			Ports: []discoveryv1.EndpointPort{{Port: ptr.To[int32](8080)}},
		}
		slice.Labels = map[string]string{discoveryv1.LabelServiceName: service.Name, discoveryv1.LabelManagedBy: "endpointslice-controller.k8s.io"}
		objects := []any{service, slice}
		for j, pod := range pods {
			pod.TypeMeta, pod.Status.PodIP = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, fmt.Sprintf("10.%d.%d.%d", j, i/250, i%250+1)
			pod.Status, objects = readyStatus(pod), append(objects, pod)
			if i%brokenEvery != 0 {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{pod.Status.PodIP}, TargetRef: &corev1.ObjectReference{Kind: "Pod", Name: pod.Name}})
			}
		}
		for _, object := range objects {
			if err := encoder.Encode(object); err != nil {
				return err
			}
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return file.Close()
}
