//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"kubectl-es-services/plugin/e2e/controlplane"
)

// nobody is the user that OpenSearch runs as where the tests run as root, which it refuses.
const nobody = 65534

// openSearch is one real node on loopback.
type openSearch struct {
	*lab
	url string
}

func (l *lab) startOpenSearch(nodeName string) *openSearch {
	l.t.Helper()
	prefix, err := controlplane.InstallOpenSearch()
	l.must(err)
	// It gets a copy of its own, since it writes beside its programs and may not reach the cache.
	dir, err := os.MkdirTemp("", "es-services-opensearch")
	l.must(err)
	l.t.Cleanup(func() { _ = os.RemoveAll(dir) })
	l.succeed(exec.Command("cp", "-a", prefix+"/libexec/opensearch", prefix+"/lib", dir))
	l.must(os.Mkdir(filepath.Join(dir, "opensearch", "plugins"), 0o755))

	server := exec.Command(filepath.Join(dir, "opensearch", "bin", "opensearch"), "--quiet",
		"-Enode.name="+nodeName, "-Ediscovery.type=single-node", "-Enetwork.host=127.0.0.1",
		"-Ehttp.port=0", "-Etransport.port=0", "-Enode.portsfile=true",
		"-Ecluster.routing.allocation.disk.threshold_enabled=false",
		"-Ecluster.routing.allocation.disk.watermark.enable_for_single_data_node=true")
	server.Dir = dir
	server.Env = []string{
		"PATH=/usr/bin:/bin", "OPENSEARCH_JAVA_HOME=" + dir + "/lib/jvm", "OPENSEARCH_TMPDIR=" + dir,
		"OPENSEARCH_JAVA_OPTS=-Xms256m -Xmx256m -XX:TieredStopAtLevel=1",
	}
	server.Stderr = os.Stderr
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		l.succeed(exec.Command("chown", "-R", "--no-dereference", fmt.Sprint(nobody), dir))
		server.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	l.must(server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	l.t.Cleanup(func() {
		_ = server.Process.Kill()
		<-exited
	})
	address := l.awaitAddress(filepath.Join(dir, "opensearch", "logs", "http.ports"), exited)
	node := &openSearch{l, "http://" + address}
	node.call(http.MethodGet, "/_cluster/health?wait_for_status=green&timeout=2m", "")
	return node
}

// awaitAddress reads the file in which the node says where it listens. A port
// chosen beforehand could be taken in the time that it needs to start.
func (l *lab) awaitAddress(file string, exited <-chan struct{}) string {
	l.t.Helper()
	tooLate := time.After(5 * time.Minute)
	for {
		address, err := os.ReadFile(file)
		if err == nil {
			return strings.TrimSpace(string(address))
		}
		select {
		case <-exited:
			l.t.Fatal("OpenSearch has exited; its error is above")
		case <-tooLate:
			l.t.Fatalf("OpenSearch has not started: %v", err)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func (o *openSearch) try(method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(o.t.Context(), method, o.url+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s", method, path, text)
	}
	return string(text), err
}

func (o *openSearch) call(method, path, body string) string {
	o.t.Helper()
	text, err := o.try(method, path, body)
	o.must(err)
	return text
}
