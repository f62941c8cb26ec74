// Command kubectl-es_services is the kubectl plugin `kubectl es-services`.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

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
	go func() {
		streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
		status <- plugin.Run(ctx, os.Args[1:], streams, version)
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
