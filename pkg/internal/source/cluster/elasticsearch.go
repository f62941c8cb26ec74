package cluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/esapi"
	"kubectl-es-services/pkg/internal/source/send"
)

// The password of the elastic user is known to this file alone. It is read for the requests
// to one node, and is never put into an answer or an error.

var elasticsearchAnswerer = &answerer{
	answer: askElasticsearch, maxQuestions: 96, concurrency: 8, timeLimit: 20 * time.Second,
}

const (
	elasticUser = "elastic"
	// requestTime is a little more than the time-outs in the requests themselves.
	requestTime = 5 * time.Second
	// maxResponseBytes holds the decisions for a shard on a thousand nodes.
	maxResponseBytes = 8 << 20
)

func askElasticsearch(ctx context.Context, c *client, question snapshot.Question) (snapshot.Answer, error) {
	scheme := question.Scheme
	id := eck.ID{Product: eck.Elasticsearch, Namespace: question.Namespace, Name: question.Resource}
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return c.pod(question).Dial(ctx, eck.Elasticsearch.HTTPPort)
	}}
	defer transport.CloseIdleConnections()
	host := id.HTTPService() + "." + id.Namespace + ".svc"
	if scheme == "https" {
		public, err := c.secret(ctx, id.Namespace, id.PublicCertificate())
		if err != nil {
			return snapshot.Answer{}, err
		}
		transport.TLSClientConfig = trusting(public, host)
	}
	user, err := c.secret(ctx, id.Namespace, id.Prefix()+"elastic-user")
	if err != nil {
		return snapshot.Answer{}, err
	}
	if len(user[elasticUser]) == 0 {
		return snapshot.Answer{}, problem("Secret " + id.Prefix() + "elastic-user has no password")
	}
	// A bare transport follows no redirect and knows no proxy.
	node := nodeClient{transport: transport, address: scheme + "://" + host, password: string(user[elasticUser])}
	cluster, err := node.askAll(ctx)
	return snapshot.Answer{Value: cluster}, err
}

// secret returns the data of a Secret. It is not kept.
func (c *client) secret(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	request := c.rest.Get().AbsPath("/api/v1").Namespace(namespace).Resource("secrets").Name(name)
	err := c.receiveJSON(ctx, request, requestTime, &secret)
	switch {
	case apierrors.IsNotFound(err):
		return nil, problem("Secret " + name + " does not exist")
	case err != nil:
		return nil, problem(fmt.Sprintf("Secret %s could not be read (%s)", name, problemOf(err)))
	}
	return secret.Data, nil
}

// trusting returns a TLS configuration that trusts only ECK's CA. If the user's own certificate has no CA,
// it trusts only that certificate.
func trusting(public map[string][]byte, host string) *tls.Config {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(public[corev1.ServiceAccountRootCAKey]) {
		roots.AppendCertsFromPEM(public[corev1.TLSCertKey])
	}
	config := &tls.Config{RootCAs: roots, ServerName: host, MinVersion: tls.VersionTLS12}
	block, _ := pem.Decode(public[corev1.TLSCertKey])
	if block == nil {
		return config
	}
	published, err := x509.ParseCertificate(block.Bytes)
	if err != nil || published.VerifyHostname(host) == nil {
		return config
	}
	// The user's certificate is for other names, or for none. So the node must show that very certificate.
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if !state.PeerCertificates[0].Equal(published) {
			return &tls.CertificateVerificationError{Err: errors.New("it is not the published certificate")}
		}
		return nil
	}
	return config
}

// nodeClient sends the requests to one Elasticsearch node.
type nodeClient struct {
	transport http.RoundTripper
	address   string
	password  string
}

// askAll asks each API that is worth asking. It fails only if the node gives nothing at all.
func (c nodeClient) askAll(ctx context.Context) (*esapi.Cluster, error) {
	cluster := &esapi.Cluster{}
	for i, api := range esapi.APIs {
		if !cluster.Wants(api) {
			continue
		}
		body, err := c.get(ctx, api)
		switch {
		case err == nil:
			cluster.Add(api, body)
		case i == 0:
			return nil, err
		default:
			cluster.Fail(api, problemOf(err))
		}
	}
	return cluster, nil
}

// get returns the body of a result, or of an error that Elasticsearch explains.
func (c nodeClient) get(ctx context.Context, api esapi.API) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address+api.Path(), nil)
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(elasticUser, c.password)
	request.Header.Set("Accept", "application/json")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, whyNoResponse(ctx, err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	switch code := response.StatusCode; {
	case err != nil:
		return nil, whyNoResponse(ctx, err)
	case code == http.StatusUnauthorized:
		return nil, problem("it refuses the password of the elastic user (401 Unauthorized)")
	case code == http.StatusForbidden, code != http.StatusOK && !json.Valid(body):
		return nil, problem(fmt.Sprintf("it answered %d %s", code, http.StatusText(code)))
	}
	return c.withoutPassword(body), nil
}

// withoutPassword guards against a proxy that echoes the request.
func (c nodeClient) withoutPassword(body []byte) []byte {
	body = bytes.ReplaceAll(body, []byte(base64.StdEncoding.EncodeToString([]byte(elasticUser+":"+c.password))), nil)
	const shortest = 8 // a shorter one may well be a part of a field's name
	if len(c.password) >= shortest {
		body = bytes.ReplaceAll(body, []byte(c.password), []byte("***"))
	}
	return body
}

// whyNoResponse describes a failure without its text, which may quote what the other side sent.
func whyNoResponse(ctx context.Context, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, plain := errors.AsType[tls.RecordHeaderError](err)
	network, failed := errors.AsType[*net.OpError](err)
	const noAnswer = "the Pod does not answer"
	switch {
	case untrusted:
		return problem("its certificate does not verify with ECK's CA, so the password was not sent")
	case problemOf(err) == forbidden:
		return problem("port-forwarding to its Pods is forbidden")
	case failed && network.Op == "remote error":
		return problem("it refuses the TLS connection, and may want a client certificate")
	case plain:
		return localProblem{noAnswer + " with TLS"}
	case ctx.Err() != nil:
		return localProblem{noAnswer + " in time"}
	case errors.Is(err, send.ErrRefused):
		return localProblem{noAnswer + ": nothing listens on port 9200"}
	}
	return localProblem{noAnswer + ": " + problem(problemOf(err))}
}
