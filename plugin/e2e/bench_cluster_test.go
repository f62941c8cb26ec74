//go:build e2e && bench && node

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
)

var hold = flag.Duration("hold", 0, "keep the benchmark's cluster up this long afterwards, for profiling")

const (
	// The time of a list varies far more than that of one Service.
	listRuns, serviceRuns = 20, 8
	roundTrip             = 80 * time.Millisecond
)

// fiveLists are those that any diagnosis needs.
var fiveLists = []string{
	"/api/v1/services", "/api/v1/endpoints", "/apis/discovery.k8s.io/v1/endpointslices",
	"/api/v1/pods", "/apis/apps/v1/statefulsets",
}

func benchmarkCluster(t *testing.T) {
	l := startLab(t, newest)
	for i := range benchNamespaces {
		l.addNamespace(numbered("ns", i))
	}
	l.inParallel(benchServices, l.addBareApp)
	l.awaitBenchVerdicts()
	l.StopControllers() // they have published all, and would now replace the Pods or compete for the cores
	stored, err := l.client.CoreV1().Pods("ns-0").Get(t.Context(), "service-0-0", metav1.GetOptions{})
	l.must(err)
	fmt.Printf("Kubernetes %s, %d Services, %d Pods of %d bytes, %d cores\n",
		newest, benchServices, benchServices*podsPerService, stored.Size(), runtime.NumCPU())
	l.measureWholeCluster("Bare Pods", "1.3")

	l.addIngressClass()
	l.inParallel(benchServices, l.completeApp)
	l.awaitBenchVerdicts()
	l.measureWholeCluster("Each app with a Deployment, ReplicaSets, an Ingress and a policy", "1.8, and 100 MiB")

	far := l.startSlowLink(roundTrip)
	l.measureOneService("One Service, on loopback", l.Kubeconfig, "1")
	l.measureOneService(fmt.Sprintf("One Service, with a round trip of %s", roundTrip), far, "0.7")
	if *hold > 0 {
		fmt.Printf("KUBECONFIG=%s, or over the slow link %s\n", l.Kubeconfig, far)
		time.Sleep(*hold)
	}
}

// awaitBenchVerdicts makes sure that what is timed gives the right answer.
func (l *lab) awaitBenchVerdicts() {
	l.eventually(func() string {
		var result report.Services
		l.report(&result, "explain", "-A")
		counts := map[report.Status]int{}
		for _, service := range result.Services {
			counts[service.Status]++
		}
		right := counts[report.StatusDown] == benchServices/brokenEvery && counts[report.StatusDegraded] == 0
		return complain(right, "not settled: %v", counts)
	})
}

// curlJob is the floor: it fetches the five lists in parallel as protobuf, and throws them away.
func (l *lab) curlJob() *job {
	headers := filepath.Join(l.t.TempDir(), "headers")
	text := "Accept: application/vnd.kubernetes.protobuf\nAuthorization: Bearer " + l.Config.BearerToken + "\n"
	l.must(os.WriteFile(headers, []byte(text), 0o600))
	args := []string{"--silent", "--fail", "--parallel", "--cacert", l.Config.CAFile, "--header", "@" + headers}
	for _, path := range fiveLists {
		args = append(args, "--output", os.DevNull, l.Config.Host+path)
	}
	return l.job("`curl`", 0, "curl", args...)
}

func (l *lab) measureWholeCluster(title, target string) {
	time.Sleep(3 * time.Second) // for the control plane to come to rest
	curl := l.curlJob()
	explain := l.pluginJob("`explain -A`", 1, "explain", "-A")
	versions := l.pluginJob("`versions -A`", 0, "versions", "-A")
	l.measure(listRuns, curl, explain, versions)
	fmt.Println(title)
	printTable(byTime, row{job: curl}, row{explain, curl, target}, row{versions, curl, ""})
}

func (l *lab) measureOneService(title, kubeconfig, target string) {
	where := []string{"--kubeconfig", kubeconfig, "-n", "ns-0"}
	with := func(args ...string) []string { return append(args, where...) }
	kubectl := filepath.Join(l.Bin, "kubectl")
	describe := l.job("`kubectl describe service`", 0, kubectl, with("describe", "service", "service-0")...)
	broken := l.pluginJob("`explain`, broken", 1, with("explain", "service-0")...)
	healthy := l.pluginJob("`explain`, healthy", 0, with("explain", "service-2")...)
	viaKubectl := l.job("`kubectl es-services explain`, broken", 1, kubectl,
		with("es-services", "explain", "service-0")...)
	l.measure(serviceRuns, describe, broken, healthy, viaKubectl)
	fmt.Println(title)
	printTable(byTime,
		row{job: describe}, row{broken, describe, target}, row{healthy, describe, ""}, row{viaKubectl, describe, ""})
}
