// Command shopapp plays every app of the drill's shop. It listens on $ADDRESS, and for each request it
// calls the URL in $UPSTREAM_URL. With the argument "tcp" it is a database, which only sends a greeting.
//
// Files change it while it runs. With /tmp/fail it fails, with /tmp/hang it
// does not answer, and /tmp/upstream holds a URL to call in place of the usual one.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

var client = &http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func callUpstream() error {
	fromFile, _ := os.ReadFile("/tmp/upstream")
	address := cmp.Or(strings.TrimSpace(string(fromFile)), os.Getenv("UPSTREAM_URL"))
	target, err := url.Parse(address)
	switch {
	case err != nil, address == "":
		return err
	case target.Scheme != "http":
		return callDatabase(target.Host)
	}
	answer, err := client.Get(address)
	if err != nil {
		return err
	}
	if answer.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s", address, answer.Status)
	}
	return errors.Join(err, answer.Body.Close())
}

func callDatabase(address string) error {
	conn, err := net.DialTimeout("tcp", address, 2*time.Second)
	if err != nil {
		return fmt.Errorf("connect to %s: %w", address, err)
	}
	_, err = bufio.NewReader(conn).ReadString('\n')
	return errors.Join(err, conn.Close())
}

func serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/ready":
	case exists("/tmp/hang"):
		<-r.Context().Done()
	case exists("/tmp/fail"):
		log.Printf("ERROR %s %s 500: panic recovered: nil pointer dereference in pricing.Apply", r.Method, r.URL.Path)
		http.Error(w, "internal error", http.StatusInternalServerError)
	default:
		if err := callUpstream(); err != nil {
			log.Printf("ERROR %s %s 502: %v", r.Method, r.URL.Path, err)
			http.Error(w, "upstream failed", http.StatusBadGateway)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	}
}

func main() {
	listener, err := net.Listen("tcp", os.Getenv("ADDRESS"))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("INFO listening on %s", listener.Addr())
	if len(os.Args) == 1 {
		log.Fatal(http.Serve(listener, http.HandlerFunc(serve)))
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		_, _ = fmt.Fprintln(conn, "OK")
		_ = conn.Close()
	}
}
