package send

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A connection that starts in a Pod is relayed by a program of the Pod's image. The program connects to an
// address, and copies between that socket and the streams of exec. Each script below is a constant. Its
// arguments are an IP address and numbers, so no text of the user or of the cluster reaches a shell.

// relay is a script for sh. Its arguments are the IP address, the port, both together, and a limit in seconds.
type relay string

// copyBothWays copies the socket on descriptor 3 to standard output, and descriptor 4 to the socket. It ends
// when either side does, and waits for its children, since process 1 of a container often reaps none.
// It uses dd because the cat of busybox holds back data that it copies from a socket.
const copyBothWays = `echo connected >&2
dd bs=16384 <&3 2>/dev/null & reader=$!
{ dd bs=16384 >&3; kill $reader; } <&4 2>/dev/null &
wait $reader; echo closed >&2; wait`

const (
	startRelay = `export LC_ALL=C; exec 4<&0 5>&1; echo started >&2; exec `
	// busyboxArgs make nc hand the socket over to a shell, which can say that it is connected.
	busyboxArgs = `-w "$4" "$1" "$2" -e sh -c 'exec 3<&0 >&5; ` + copyBothWays + `'`

	byBash    relay = startRelay + `bash -c 'exec 3<>"/dev/tcp/$0/$1" || exit; ` + copyBothWays + `' "$1" "$2"`
	bySocat   relay = startRelay + `socat -d -d - "TCP:$3,connect-timeout=$4"`
	byBusybox relay = startRelay + `nc ` + busyboxArgs
	// The larger nc of busybox, which Alpine has, says why a connection failed only with -vv.
	byLargeBusybox relay = startRelay + `nc -vv ` + busyboxArgs
)

var (
	errUnreachable = errors.New("there is no route to the address")
	errTimedOut    = errors.New("the connection timed out")
	errRelayFailed = errors.New("the program that was to connect failed")
)

var (
	saysConnected = regexp.MustCompile(`^connected$|starting data transfer`)
	// failureWords are what the C library calls each failure.
	failureWords = map[string]error{
		"refused": ErrRefused, "no route to host": errUnreachable, "unreachable": errUnreachable,
		"timed out": errTimedOut,
	}
)

// dialFrom opens a TCP connection that starts in a Pod. The context bounds the life of the connection.
func (s *Sender) dialFrom(ctx context.Context, from *shell, to netip.AddrPort) (net.Conn, error) {
	to = netip.AddrPortFrom(to.Addr().WithZone(""), to.Port()) // a zone may be any text
	seconds := strconv.Itoa(int((s.limits.Connect + s.limits.Answer).Seconds()) + 1)
	args := []string{
		"sh", "-c", string(from.relay), "sh", to.Addr().String(), strconv.Itoa(int(to.Port())), to.String(), seconds,
	}
	near, far := newPipe()
	stdin, toStdin := io.Pipe()
	stderr, toStderr := io.Pipe()
	progress := &relayProgress{output: far, started: make(chan struct{}, 1), result: make(chan error, 1)}
	go func() {
		_, _ = io.Copy(toStdin, far)
		_ = toStdin.Close()
	}()
	go func() {
		command := Command{Container: from.container, Args: args, Stdin: stdin, Stdout: progress, Stderr: toStderr}
		_, err := from.pod.Exec(ctx, command)
		_ = toStderr.CloseWithError(err)
		_ = toStdin.Close()
		far.end(err)
	}()
	go progress.watch(stderr, toStdin)
	if err := progress.await(s.limits); err != nil {
		_ = near.Close()
		return nil, err
	}
	return near, nil
}

// relayProgress follows a relay until it has connected or failed. Only the first result counts.
type relayProgress struct {
	output  io.Writer
	started chan struct{}
	result  chan error
}

// offer sends a value unless the channel is full.
func offer[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}

// Write passes the relay's output on. A server's greeting can arrive before the relay says that it has connected.
func (p *relayProgress) Write(data []byte) (int, error) {
	offer(p.result, nil)
	return p.output.Write(data)
}

// watch reads what the relay says of itself, to the end.
func (p *relayProgress) watch(stderr io.ReadCloser, stdin io.Closer) {
	defer stderr.Close() //nolint:errcheck // it only stops the writer
	failure := errRelayFailed
	lines := bufio.NewScanner(stderr)
	for lines.Scan() {
		switch line := lines.Text(); {
		case line == "started":
			offer(p.started, struct{}{})
		case line == "closed":
			_ = stdin.Close() // the relay then ends, after the last of its output
		case saysConnected.MatchString(line):
			offer(p.result, nil)
		default:
			for words, err := range failureWords {
				if strings.Contains(strings.ToLower(line), words) {
					failure = err
				}
			}
		}
	}
	offer(p.result, cmp.Or(lines.Err(), failure))
}

// await counts the time to connect from when the relay runs, so that a slow exec is no time-out.
func (p *relayProgress) await(limits Limits) error {
	limit := time.After(limits.Start)
	late := errSlowStart
	for {
		select {
		case <-p.started:
			limit = time.After(limits.Connect)
			late = errTimedOut
		case err := <-p.result:
			return err
		case <-limit:
			return late
		}
	}
}
