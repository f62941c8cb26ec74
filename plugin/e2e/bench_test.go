//go:build e2e && bench && node

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

var (
	runsFlag = flag.Int("runs", 0, "time each job of the benchmark this often, in place of its own number")
	keepFlag = flag.String("keep", "", "write the benchmark's dumps to this folder, for profiling")
)

// TestBenchmark prints the tables of docs/performance.md, and asserts no time.
func TestBenchmark(t *testing.T) {
	t.Run("files", benchmarkFiles)
	t.Run("growth", benchmarkGrowth)
	t.Run("large", benchmarkLargeFile)
	t.Run("diff", benchmarkDiff)
	t.Run("cluster", benchmarkCluster)
	t.Run("send", benchmarkSend)
}

// job is a command to time. It is started directly, as kubectl would after finding it.
type job struct {
	name    string
	command func() *exec.Cmd
	// status is the exit status that every run must have.
	status   int
	times    []time.Duration
	cpuTimes []time.Duration
	peakKB   int64
}

func (l *lab) job(name string, status int, program string, args ...string) *job {
	return &job{name: name, status: status, command: func() *exec.Cmd { return l.command(program, args...) }}
}

func (l *lab) pluginJob(name string, status int, args ...string) *job {
	return l.job(name, status, filepath.Join(pluginDir, "kubectl-es_services"), args...)
}

var buildMeasure sync.Once

// measure runs the jobs in turn, so that a slow spell of the machine falls on all alike. Their order
// changes, as the API server collects its garbage after every few lists and would always slow the same job.
func (l *lab) measure(runs int, jobs ...*job) {
	buildMeasure.Do(func() { l.succeed(exec.Command("go", "build", "-o", pluginDir, "./measure")) })
	runs = cmp.Or(*runsFlag, runs)
	random := rand.New(rand.NewPCG(1, 1))
	first := 0 // that run only warms the caches
	if runs == 1 {
		first = 1
	}
	for run := first; run <= runs; run++ {
		for _, i := range random.Perm(len(jobs)) {
			j := jobs[i]
			command := j.command()
			command.Path = filepath.Join(pluginDir, "measure")
			command.Args = append([]string{"measure"}, command.Args...)
			var status int
			var took, cpu time.Duration
			var peakKB int64
			_, err := fmt.Sscan(l.succeed(command), &status, &took, &cpu, &peakKB)
			if err != nil || status != j.status {
				l.t.Fatalf("%s: %s", j.name, l.finish(j.command()))
			}
			if run > 0 {
				j.times = append(j.times, took)
				j.cpuTimes = append(j.cpuTimes, cpu)
				j.peakKB = max(j.peakKB, peakKB)
			}
		}
	}
}

// mean is steadier than the median here: the times fall into two groups, with and without that collection.
func mean(times []time.Duration) float64 {
	var sum time.Duration
	for _, took := range times {
		sum += took
	}
	return sum.Seconds() / float64(len(times))
}

// The seconds by which jobs can be compared.
func byTime(j *job) float64 { return mean(j.times) }
func byCPU(j *job) float64  { return mean(j.cpuTimes) }

// row is a job, the job that it is compared with, if any, and the ratio to reach.
type row struct {
	job, base *job
	target    string
}

// printTable prints Markdown.
func printTable(seconds func(*job) float64, rows ...row) {
	fmt.Println("\n| Job | Time | CPU | Memory | Ratio | Target |\n|---|---|---|---|---|---|")
	for _, r := range rows {
		ratio := ""
		if r.base != nil {
			ratio = fmt.Sprintf("%.2f to %s", seconds(r.job)/seconds(r.base), r.base.name)
		}
		fmt.Printf("| %s | %.3f s | %.3f s | %d MiB | %s | %s |\n",
			r.job.name, byTime(r.job), byCPU(r.job), r.job.peakKB/1024, ratio, r.target)
	}
	fmt.Println()
}
