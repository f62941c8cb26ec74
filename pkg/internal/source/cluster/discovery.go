package cluster

import (
	"context"
	"net/http/httptrace"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// inBackground starts work, and returns a function that waits for its result.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = work()
	}()
	return func() (T, error) {
		<-done
		return result, err
	}
}

// connect sends the first request, which asks for the release. It is sent alone, so that a
// credential plugin runs only once. It opens the one connection that the rest share, and fails fast
// if there is no cluster. To save a round trip, connect returns as soon as that connection is open.
func (c *client) connect(ctx context.Context) (release func() (snapshot.Release, error), err error) {
	connecting, finish := context.WithCancel(ctx)
	defer finish()
	connected := make(chan struct{}, 1)
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) {
		select {
		case connected <- struct{}{}:
		default: // it is a retry
		}
	}})
	release = inBackground(func() (snapshot.Release, error) {
		defer finish()
		return c.release(traced)
	})
	select {
	case <-connected:
	case <-connecting.Done():
		_, err = release()
	}
	return release, err
}

func (c *client) release(ctx context.Context) (snapshot.Release, error) {
	assumed := snapshot.Release{Minor: snapshot.NewestMinor, Assumed: true}
	var info version.Info
	err := c.getJSON(ctx, "/version", firstSilence, &info)
	if isRefusal(err) && !isFatal(err) {
		return assumed, nil
	}
	if err != nil {
		return assumed, err
	}
	// An emulated version changes only APIs and feature gates. The controllers' code is that of the binary.
	if release, err := snapshot.ParseRelease(info.GitVersion); err == nil {
		return release, nil
	}
	return assumed, nil
}

// groups returns the versions that each API group is served in.
func (c *client) groups(ctx context.Context) (map[string][]string, error) {
	var list metav1.APIGroupList
	if err := c.getJSON(ctx, "/apis", defaultSilence, &list); err != nil {
		return nil, err
	}
	// Any other JSON would read as a server without add-ons.
	if list.Kind != "APIGroupList" || len(list.Groups) == 0 {
		return nil, errNotKubernetes
	}
	groups := map[string][]string{}
	for _, group := range list.Groups {
		for _, served := range group.Versions {
			groups[group.Name] = append(groups[group.Name], served.Version)
		}
	}
	return groups, nil
}
