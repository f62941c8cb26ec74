// Command kubectl-es_services is the kubectl plugin `kubectl es-services`.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"

	"kubectl-es-services/plugin"
)

// version is set by the release build.
var version string

// exitInterrupted is what a shell reports for Ctrl-C.
const exitInterrupted = 130

func main() {
	klog.SetLogger(klog.Logger{}) // client-go logs what the plugin reports in its own words
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := make(chan int, 1)
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	flush := relayStderr()
	go func() {
		code := plugin.Run(ctx, os.Args[1:], streams, version)
		flush()
		status <- code
	}()
	select {
	case code := <-status:
		if ctx.Err() == nil {
			os.Exit(code)
		}
	case <-ctx.Done():
		stop()
		select { // a moment to tidy up; a read from standard input never returns
		case <-status:
		case <-time.After(200 * time.Millisecond):
		}
	}
	os.Exit(exitInterrupted)
}

// relayStderr puts a pipe in place of os.Stderr, which client-go hands to a credential plugin. A plugin
// that hangs would otherwise keep the real one open after we exit, and a CI job would wait for it.
func relayStderr() (flush func()) {
	if term.IsTerminal(int(os.Stderr.Fd())) { // a plugin may ask for a password there
		return func() {}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	original, relayed := os.Stderr, make(chan struct{})
	os.Stderr = writer
	go func() {
		_, _ = io.Copy(original, reader) // there is nowhere to report a failure
		close(relayed)
	}()
	return func() {
		_ = writer.Close()
		select {
		case <-relayed:
		case <-time.After(200 * time.Millisecond):
		}
	}
}
