//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net"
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
	// exited is closed when its process ends.
	exited chan struct{}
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

	port := l.freePort()
	server := exec.Command(filepath.Join(dir, "opensearch", "bin", "opensearch"), "--quiet",
		"-Enode.name="+nodeName, "-Ediscovery.type=single-node", "-Enetwork.host=127.0.0.1",
		fmt.Sprint("-Ehttp.port=", port), fmt.Sprint("-Etransport.port=", l.freePort()),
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
	return &openSearch{l, fmt.Sprint("http://127.0.0.1:", port), exited}
}

func (l *lab) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	l.must(err)
	defer listener.Close() //nolint:errcheck // nothing was accepted
	return listener.Addr().(*net.TCPAddr).Port
}

func (o *openSearch) awaitStart() {
	deadline := time.Now().Add(5 * time.Minute)
	for {
		_, err := o.try(http.MethodGet, "/_cluster/health?wait_for_status=green", "")
		if err == nil || time.Now().After(deadline) {
			o.must(err)
			return
		}
		select {
		case <-o.exited:
			o.t.Fatal("OpenSearch has exited; its error is above")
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
