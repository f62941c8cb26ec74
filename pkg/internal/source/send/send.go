package send

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
)

// The bounds on what one hop sends, beside one attempt for each backend. Nothing is tried again.
const (
	// Requests go to the address that the user typed.
	Requests = 5
	// Connections go to an address that gets no request.
	Connections = 3
)

// Limits are how long each part of an attempt may take.
type Limits struct {
	// Start is for exec or port-forward to begin. If it passes, the attempt was not made.
	Start   time.Duration
	Connect time.Duration
	Answer  time.Duration
}

// DefaultLimits let Linux send the first packet of a connection three times, after 0, 1 and 3 seconds.
var DefaultLimits = Limits{Start: 6 * time.Second, Connect: 3500 * time.Millisecond, Answer: 5 * time.Second}

var errSlowStart = errors.New("exec or port-forward did not start in time")

// Sender makes attempts in one cluster. It may be used concurrently.
type Sender struct {
	config *rest.Config
	limits Limits
	// shells holds the search for a shell of each Pod, which runs once.
	shells sync.Map
}

// New returns a Sender.
func New(config *rest.Config, limits Limits) *Sender { return &Sender{config: config, limits: limits} }

func (s *Sender) reach(pod *corev1.Pod) Pod {
	return Pod{Config: s.config, Namespace: pod.Namespace, Name: pod.Name}
}

// TryAll tries hops side by side. What the context's deadline cuts short counts as not tried.
func (s *Sender) TryAll(ctx context.Context, hops []Hop) []Observed {
	return sideBySide(hops, func(hop Hop) Observed { return s.try(ctx, hop) })
}

func sideBySide[T, U any](items []T, do func(T) U) []U {
	results := make([]U, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { results[i] = do(item) })
	}
	running.Wait()
	return results
}

func (s *Sender) try(ctx context.Context, hop Hop) Observed {
	seen := Observed{Dialed: hop.Address}
	if hop.Name != "" {
		seen.Lookup = s.lookUp(ctx, hop.Client, hop.Name)
		switch seen.Lookup.Outcome {
		case Found:
			seen.Dialed = dialedAfter(seen.Lookup, hop.Address)
		case NotFound, LookupTimedOut:
			s.compareWithDNS(ctx, hop, &seen)
			return seen
		}
	}
	if hop.LookupOnly {
		return seen
	}
	var backends sync.WaitGroup
	backends.Go(func() {
		seen.Backends = sideBySide(hop.Backends, func(backend Backend) ObservedBackend {
			return s.tryBackend(ctx, hop.Client, backend)
		})
	})
	if seen.Dialed == hop.Address || !hop.OnlyExpected {
		seen.Attempts = s.tryTarget(ctx, hop, seen.Dialed)
	}
	backends.Wait()
	return seen
}

// dialedAfter returns the address that the client dials: the expected one, unless the lookup says otherwise.
func dialedAfter(lookup *Lookup, expected netip.AddrPort) netip.AddrPort {
	if slices.Contains(lookup.Addresses, expected.Addr()) {
		return expected
	}
	// A Pod often has no route for IPv6, and its programs then fall back on IPv4.
	first := max(0, slices.IndexFunc(lookup.Addresses, netip.Addr.Is4))
	return netip.AddrPortFrom(lookup.Addresses[first], expected.Port())
}

func (s *Sender) compareWithDNS(ctx context.Context, hop Hop, seen *Observed) {
	if hop.DNS == nil {
		return
	}
	seen.Lookup.AtServer = s.askDNSPod(ctx, hop)
	// Connections to DNS tell why a query gets no answer. They can take seconds, so they are left out otherwise.
	if seen.Lookup.AtServer == nil || seen.Lookup.AtServer.Found {
		seen.DNS = new(s.try(ctx, *hop.DNS))
	}
}

// tryTarget makes the attempts that go the same way as a real client's.
func (s *Sender) tryTarget(ctx context.Context, hop Hop, dialed netip.AddrPort) []Attempt {
	count := Connections
	if hop.Request != nil {
		count = Requests
	}
	if hop.ControllerPort == 0 && !dialed.Addr().IsValid() {
		return nil
	}
	return sideBySide(make([]struct{}, count), func(struct{}) Attempt {
		if hop.ControllerPort != 0 {
			return s.sendToController(ctx, hop)
		}
		return s.fromPod(ctx, hop.Client, dialed, hop.Request)
	})
}

// sendToController sends a request to a route's controller. Port-forward needs no program in the image, but it
// reaches only localhost. So if that fails, the controller's Pod connects to its own address.
func (s *Sender) sendToController(ctx context.Context, hop Hop) Attempt {
	forwarded := s.byPortForward(ctx, hop.Client, hop.ControllerPort, hop.Request)
	ip, err := netip.ParseAddr(hop.Client.Status.PodIP)
	if forwarded.Connects() || err != nil {
		return forwarded
	}
	direct := s.fromPod(ctx, hop.Client, netip.AddrPortFrom(ip, uint16(hop.ControllerPort)), hop.Request)
	if direct.Outcome == NotTried && forwarded.Outcome == NotTried {
		return forwarded
	}
	return direct
}

func (s *Sender) tryBackend(ctx context.Context, client *corev1.Pod, backend Backend) ObservedBackend {
	seen := ObservedBackend{Backend: backend, FromClient: s.fromPod(ctx, client, backend.Address, backend.Request)}
	if seen.FromClient.Connects() || backend.Pod == nil {
		return seen
	}
	request := backend.Request
	if seen.FromClient.FailsToConnect() {
		request = nil // all that matters now is whether the Pod listens
	}
	seen.Forwarded = s.byPortForward(ctx, backend.Pod, int32(backend.Address.Port()), request)
	return seen
}

// fromPod makes an attempt that starts in a Pod. Without a request, it connects and sends nothing.
func (s *Sender) fromPod(ctx context.Context, client *corev1.Pod, to netip.AddrPort, request *Request) Attempt {
	if client == nil {
		return Attempt{Obstacle: NoClient}
	}
	from, err := s.shellIn(ctx, client)
	if err != nil {
		return Attempt{Obstacle: execObstacle(ctx, err)}
	}
	relayCtx, endRelay := context.WithCancel(ctx)
	defer endRelay()
	attempt, err := s.exchange(ctx, request, func() (net.Conn, error) { return s.dialFrom(relayCtx, from, to) })
	if err != nil {
		return failedAttempt(err, execObstacle(ctx, err))
	}
	return attempt
}

// byPortForward makes an attempt that ends in a Pod.
func (s *Sender) byPortForward(ctx context.Context, pod *corev1.Pod, port int32, request *Request) Attempt {
	attempt := Attempt{Outcome: Connected}
	var err error
	if request == nil {
		startCtx, cancel := context.WithTimeoutCause(ctx, s.limits.Start, errSlowStart)
		defer cancel()
		err = s.reach(pod).Connect(startCtx, port)
	} else {
		attempt, err = s.exchange(ctx, request, func() (net.Conn, error) { return s.dialTo(ctx, pod, port) })
	}
	if err != nil {
		return failedAttempt(err, obstacleOf(ctx, err, PortForwardForbidden, PortForwardFailed))
	}
	return attempt
}

func (s *Sender) dialTo(ctx context.Context, pod *corev1.Pod, port int32) (net.Conn, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.limits.Start, errSlowStart)
	defer cancel()
	return s.reach(pod).Dial(ctx, port)
}

// failedAttempt tells a connection that failed from one that could not be tried.
func failedAttempt(err error, otherwise Obstacle) Attempt {
	switch {
	case errors.Is(err, ErrRefused):
		return Attempt{Outcome: Refused}
	case errors.Is(err, errUnreachable):
		return Attempt{Outcome: Unreachable}
	case errors.Is(err, errTimedOut):
		return Attempt{Outcome: TimedOut}
	}
	return Attempt{Obstacle: otherwise}
}

func execObstacle(ctx context.Context, err error) Obstacle {
	return obstacleOf(ctx, err, ExecForbidden, ExecFailed)
}

func obstacleOf(ctx context.Context, err error, forbidden, failed Obstacle) Obstacle {
	switch {
	case ctx.Err() != nil:
		return OutOfTime
	case errors.Is(err, errSlowStart):
		return TooSlow
	case errors.Is(err, ErrNoProgram):
		return NoShell
	case apierrors.IsForbidden(err):
		return forbidden
	}
	return failed
}
