package plugin_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/plugin"
)

func inShop(server *fakeapi.Server, line string) []string {
	return append(strings.Fields(line), "--server", server.Config.Host, "-n", "shop")
}

func TestWait(t *testing.T) {
	tests := map[string]struct {
		line   string
		status int
		want   string
	}{
		"ready":      {"wait web", 0, "1 ready address"},
		"too few":    {"wait web --min-ready 2 --timeout 0", 1, "web has 1 of 2 ready addresses"},
		"not ready":  {"wait db --timeout 0", 1, "ReadinessProbeFailing"},
		"not there":  {"wait web absent --timeout 0", 1, "Timed out after 0s: absent does not exist."},
		"in the end": {"wait late --for healthy", 0, "shop/late"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fakeapi.OnLoopback(t)
			server.Put(append(fakeapi.App("shop", "web", true), fakeapi.App("shop", "db", false)...)...)
			deployLate := func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				server.Put(fakeapi.App("shop", "late", true)...)
				pass.ServeHTTP(w, r)
			}
			server.Break("/services", fakeapi.Where("watch", deployLate))
			result := run(t, "", inShop(server, test.line)...)
			if result.status != test.status || !strings.Contains(result.stdout+result.stderr, test.want) {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestWaitAndWatchRefuseWhatMakesNoSense(t *testing.T) {
	for line, want := range map[string]string{
		"wait web --for up":                       "--for must be ready, ",
		"wait web --min-ready 0":                  "at least 1",
		"wait web --timeout -1s":                  "must not be negative",
		"wait web -f testdata/demo.yaml":          "files do not change",
		"wait es --for version=new":               "needs a version",
		"wait es --for version=9.1 --min-ready 2": "--min-ready is for Services",
		"explain --watch -o sarif":                "use -o json",
		"list --watch -o yaml":                    "use -o json",
		"list --watch -f testdata/demo.yaml":      "needs a cluster",
		"list --watch --with testdata/demo.yaml":  "cannot go with --with",
	} {
		result := run(t, "", strings.Fields(line)...)
		if result.status != 2 || !strings.Contains(result.stderr, want) {
			t.Errorf("%s: got %+v", line, result)
		}
	}
}

func TestWaitDoesNotNeedIngresses(t *testing.T) {
	t.Parallel()
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	server.Break("/ingresses", fakeapi.Hang)
	result := run(t, "", inShop(server, "wait web --timeout 10s")...)
	if result.status != 0 || !strings.Contains(result.stderr, "Not checked (no answer yet): Ingresses") {
		t.Errorf("got %+v", result)
	}
}

func TestAProxysPageIsNotPrinted(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Break("", fakeapi.Say(http.StatusForbidden, "text/html", "<html>\n<h1>Blocked</h1>\n</html>"))
	result := run(t, "", inShop(server, "explain")...)
	if result.status != 2 || strings.Count(result.stderr, "\n") != 1 || strings.Contains(result.stderr, "<") {
		t.Errorf("got %+v", result)
	}
}

// startWatching runs a command until the test ends. What it returns checks the next line of either stream.
func startWatching(t *testing.T, args []string) (expectLine func(texts ...string)) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	reader, writer := io.Pipe()
	t.Cleanup(func() {
		stop()
		_, _ = io.Copy(io.Discard, reader)
	})
	go func() {
		plugin.Run(ctx, args, genericiooptions.IOStreams{Out: writer, ErrOut: writer}, "v1.2.3")
		_ = writer.Close()
	}()
	lines := bufio.NewScanner(reader)
	return func(texts ...string) {
		t.Helper()
		lines.Scan()
		for _, text := range texts {
			if !strings.Contains(lines.Text(), text) {
				t.Fatalf("got the line %q, want %q in it", lines.Text(), text)
			}
		}
	}
}

func TestWatchPrintsEachChange(t *testing.T) {
	t.Parallel()
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	expectText := startWatching(t, inShop(server, "explain web --watch"))
	expectJSON := startWatching(t, inShop(server, "list --watch -o json"))
	expectText("shop/web", "HEALTHY")
	expectJSON(`"change":"added"`, `"status":"healthy"`)
	server.Put(fakeapi.Pod("shop", "other", 1, true)) // which is worth no line
	server.Put(fakeapi.App("shop", "web", false)...)
	expectText("DOWN", "[ReadinessProbeFailing]")
	expectJSON(`"change":"modified"`, `"status":"down"`)
	server.Delete(fakeapi.App("shop", "web", false)[0])
	expectText(`There is no Service "web" just now.`)
	expectText("DELETED")
	expectJSON(`"change":"deleted"`)
}

func kibanaPod(version string) *corev1.Pod {
	pod := fakeapi.Pod("shop", "logs-kb", 0, true)
	pod.Labels = map[string]string{
		"common.k8s.elastic.co/type": "kibana",
		"kibana.k8s.elastic.co/name": "logs", "kibana.k8s.elastic.co/version": version,
	}
	return pod
}

func TestFollowingAnUpgrade(t *testing.T) {
	t.Parallel()
	server := fakeapi.OnLoopback(t)
	server.Put(kibanaPod("8.18.0"))
	expectLine := startWatching(t, inShop(server, "versions --watch"))
	expectLine("logs", "8.18.0")
	wait := inShop(server, "wait kb/logs --for version=8.19 --timeout 0")
	if result := run(t, "", wait...); result.status != 1 {
		t.Errorf("before: %+v", result)
	}
	server.Put(kibanaPod("8.19.4"))
	expectLine("logs", "8.19.4")
	if result := run(t, "", wait...); result.status != 0 {
		t.Errorf("after: %+v", result)
	}
}

func TestExplainOfANamespaceSaysWhichLogsItLeftOut(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	for line, want := range map[string]bool{"explain": true, "explain web": false, "explain --logs=false": false} {
		got := run(t, "", inShop(server, line)...)
		if strings.Contains(got.stdout, "logs of ready Pods were not read") != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}
