// Command download is the benchmark's floor: it fetches the five lists that any
// diagnosis needs, in parallel and as protobuf, and throws them away unread.
package main

import (
	"context"
	"io"
	"log"
	"os"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

var lists = []string{"/api/v1/services", "/api/v1/endpoints", "/apis/discovery.k8s.io/v1/endpointslices", "/api/v1/pods", "/apis/apps/v1/statefulsets"}

func main() {
	if err := download(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func download(ctx context.Context) error {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.NegotiatedSerializer, config.WarningHandler = scheme.Codecs.WithoutConversion(), rest.NoWarnings{}
	config.DisableCompression = len(os.Args) > 1 && os.Args[1] == "--disable-compression"
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return err
	}
	var group errgroup.Group
	for _, path := range lists {
		group.Go(func() error {
			body, err := client.Get().AbsPath(path).SetHeader("Accept", runtime.ContentTypeProtobuf).Stream(ctx)
			if err == nil {
				_, err = io.Copy(io.Discard, body)
			}
			return err
		})
	}
	return group.Wait()
}
