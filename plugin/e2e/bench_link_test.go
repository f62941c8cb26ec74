//go:build e2e && bench && node

package e2e

import (
	"io"
	"net"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
)

// startSlowLink returns a kubeconfig that reaches the API server over a link with a round-trip
// time. It delays bytes, not requests, so the handshakes of TCP and TLS cost what they would.
func (l *lab) startSlowLink(roundTrip time.Duration) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	l.must(err)
	l.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, strings.TrimPrefix(l.Config.Host, "https://"), roundTrip)
		}
	}()
	config, err := clientcmd.LoadFromFile(l.Kubeconfig)
	l.must(err)
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + listener.Addr().String()
	}
	path := filepath.Join(l.t.TempDir(), "kubeconfig")
	l.must(clientcmd.WriteToFile(*config, path))
	return path
}

func relay(client net.Conn, address string, roundTrip time.Duration) {
	time.Sleep(roundTrip) // the handshake of TCP
	server, err := net.Dial("tcp", address)
	if err != nil {
		_ = client.Close()
		return
	}
	go copyLate(server, client, roundTrip/2)
	copyLate(client, server, roundTrip/2)
}

// copyLate delivers each byte a delay after it was read, however many are under way.
func copyLate(to io.WriteCloser, from io.Reader, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	underWay := make(chan packet, 4096)
	go func() {
		defer close(underWay)
		for {
			data := make([]byte, 32<<10)
			length, err := from.Read(data)
			underWay <- packet{data[:length], time.Now().Add(delay)}
			if err != nil {
				return
			}
		}
	}()
	for next := range underWay {
		time.Sleep(time.Until(next.due))
		_, _ = to.Write(next.data) // if that end has gone, so will the other
	}
	_ = to.Close()
}
