// Standin plays the programs of the Elastic Stack, well enough for the real ECK operator to
// see a cluster's health, shut its nodes down and upgrade it. Its own name says which it plays.
package main

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"sigs.k8s.io/yaml"
)

func main() {
	switch filepath.Base(os.Args[0]) {
	case "elasticsearch":
		runElasticsearch()
	case "kibana":
		go serve(":5601", answerOK, kibanaCertificates())
		awaitStop()
	case "logstash":
		go serve(":9600", answerOK, "")
		go serve(":5044", answerOK, "")
		awaitStop()
	default:
		runScript(strings.Join(os.Args, " "))
	}
}

// runScript plays the shell scripts of ECK's init containers and hooks. Only one of them has to do anything.
func runScript(command string) {
	const suspended = "/mnt/elastic-internal/scripts/suspended_pods.txt"
	for strings.Contains(command, "suspend.sh") && hasWord(suspended, os.Getenv("POD_NAME")) {
		time.Sleep(time.Second)
	}
}

// kibanaCertificates returns the folder of the certificate, or "" if Kibana's config turns TLS off.
func kibanaCertificates() string {
	var config struct {
		Server struct{ SSL struct{ Enabled bool } }
	}
	check(yaml.Unmarshal([]byte(read("/mnt/elastic-internal/kibana-config/kibana.yml")), &config))
	if !config.Server.SSL.Enabled {
		return ""
	}
	return "/mnt/elastic-internal/http-certs"
}

func answerOK(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) }

// serve speaks TLS if it is given a folder with a certificate. It reads that each time, since ECK reissues it.
func serve(address string, handler http.HandlerFunc, certificates string) {
	server := http.Server{Addr: address, Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	if certificates == "" {
		log.Fatal(server.ListenAndServe())
	}
	server.TLSConfig = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(certificates+"/tls.crt", certificates+"/tls.key")
		return &certificate, err
	}}
	log.Fatal(server.ListenAndServeTLS("", ""))
}

func awaitStop() {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	<-stop
}

// read returns "" for a file that does not exist.
func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func hasWord(path, word string) bool { return slices.Contains(strings.Fields(read(path)), word) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
