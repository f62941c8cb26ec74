//go:build e2e && node

package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"
	"time"

	"kubectl-es-services/plugin/e2e/controlplane"
)

// The URLs of the shop, whose manifests are in testdata/shop.yaml.
const (
	frontURL = "https://shop.example.test/"
	cartURL  = "http://cart.example.test/"
	apiURL   = "http://api.example.test/v1/products"
)

// staticImage holds one static binary, and so no shell.
const staticImage = "example.test/static:1"

// shop is a few apps on two Nodes behind Traefik.
type shop struct {
	manifests string
	// trust accepts the one certificate that is right for the shop.
	trust *tls.Config
	// tlsSecret is the manifest of the Secret with that certificate.
	tlsSecret string
}

// shopApp is what testdata/shop.yaml needs to know of an app.
type shopApp struct {
	Namespace, Name, Node, Upstream string
	Replicas                        int
	Database, Static, Loopback      bool
}

var shopApps = []shopApp{
	{Namespace: "shop", Name: "frontend", Node: "node-1", Replicas: 1, Upstream: "http://catalog/products"},
	{Namespace: "shop", Name: "catalog", Node: "node-1", Replicas: 1, Upstream: "http://pricing.pricing/"},
	{Namespace: "pricing", Name: "pricing", Node: "node-1", Replicas: 1, Upstream: "redis://redis:6379"},
	{Namespace: "pricing", Name: "redis", Node: "node-1", Replicas: 1, Database: true},
	{Namespace: "shop", Name: "cart", Node: "node-2", Replicas: 2},
	{Namespace: "shop", Name: "static", Node: "node-1", Replicas: 1, Static: true},
	{Namespace: "shop", Name: "admin", Node: "node-1", Replicas: 1, Loopback: true},
}

func (l *lab) startShop() *shop {
	l.t.Helper()
	folder := l.t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(folder, "shopapp"), "./shopapp")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	l.succeed(build)
	l.must(l.cluster.First.LoadImage(l.imageOf(staticImage, filepath.Join(folder, "shopapp"))))
	l.must(l.cluster.AddSecond())
	l.startTraefik()

	var manifests strings.Builder
	l.must(template.Must(template.ParseFiles("testdata/shop.yaml")).Execute(&manifests, map[string]any{
		"Apps": shopApps, "Folder": folder, "Toolbox": controlplane.Image, "StaticImage": staticImage,
		"Taint": controlplane.SecondNodeTaint,
	}))
	s := &shop{manifests: manifests.String(), trust: &tls.Config{RootCAs: x509.NewCertPool()}}
	var certificate []byte
	s.tlsSecret, certificate = l.tlsSecret("shop.example.test", 90*24*time.Hour)
	s.trust.RootCAs.AppendCertsFromPEM(certificate)
	l.t.Cleanup(func() { l.kubectl("delete", "namespace", "shop", "pricing", "--wait=false") })
	l.restore(s)
	return s
}

// restore applies the shop's manifests, and waits until real requests work.
func (l *lab) restore(s *shop) {
	l.t.Helper()
	l.applyAll(s.manifests + "\n---\n" + s.tlsSecret)
	for _, namespace := range []string{"shop", "pricing", "traefik"} {
		l.awaitAvailable(namespace)
	}
	for _, url := range []string{frontURL, cartURL, apiURL} {
		l.awaitSuccesses(s, url, 2)
	}
}

// awaitSuccesses waits until so many of two real requests succeed.
func (l *lab) awaitSuccesses(s *shop, url string, want int) {
	l.t.Helper()
	l.await(func() string {
		replies := make([]reply, 2)
		successes := 0
		l.inParallel(len(replies), func(i int) error {
			replies[i] = l.viaTraefikWith(s.trust, http.MethodGet, url)
			return nil
		})
		for _, got := range replies {
			if got.status == http.StatusOK {
				successes++
			}
		}
		return complain(successes == want, "%s: want %d successes, got %v", url, want, replies)
	})
}

// tlsSecret returns the manifest of the shop's TLS Secret with a new, self-signed certificate, and that certificate.
func (l *lab) tlsSecret(host string, validFor time.Duration) (manifest string, certificate []byte) {
	l.t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	l.must(err)
	fields := &x509.Certificate{
		Subject: pkix.Name{CommonName: host}, DNSNames: []string{host},
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().Add(validFor),
	}
	signed, err := x509.CreateCertificate(rand.Reader, fields, fields, key.Public(), key)
	l.must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	l.must(err)
	certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	return fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: shop-tls, namespace: shop},
  type: kubernetes.io/tls, stringData: {tls.crt: %q, tls.key: %q}}`,
		certificate, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), certificate
}

// imageOf writes an image that holds one program, as /app/NAME, and returns the path of its archive.
func (l *lab) imageOf(name, program string) string {
	l.t.Helper()
	archive := func(files map[string]string) string {
		var packed bytes.Buffer
		writer := tar.NewWriter(&packed)
		for path, content := range files {
			l.must(writer.WriteHeader(&tar.Header{Name: path, Mode: 0o755, Size: int64(len(content))}))
			_, err := writer.Write([]byte(content))
			l.must(err)
		}
		l.must(writer.Close())
		return packed.String()
	}
	layer := archive(map[string]string{"app/" + filepath.Base(program): l.read(program)})
	image := archive(map[string]string{
		"layer.tar": layer,
		"config.json": fmt.Sprintf(`{"architecture": %q, "os": "linux", "rootfs": {"type": "layers",
			"diff_ids": ["sha256:%x"]}}`, runtime.GOARCH, sha256.Sum256([]byte(layer))),
		"manifest.json": fmt.Sprintf(`[{"Config": "config.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, name),
	})
	path := filepath.Join(l.t.TempDir(), "image.tar")
	l.must(os.WriteFile(path, []byte(image), 0o600))
	return path
}
