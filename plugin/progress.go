package plugin

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress shows a counter on a terminal once work has taken a second.
type progress struct {
	objects atomic.Int64
	// activity holds what is being done, once that is no longer reading.
	activity atomic.Pointer[string]
	stop     func()
}

func (p *progress) add(objects int) { p.objects.Add(int64(objects)) }

func (p *progress) announce(activity string) { p.activity.Store(&activity) }

func (a *app) startProgress() *progress {
	p := &progress{stop: func() {}}
	if !isTerminal(a.ErrOut) {
		return p
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(a.ErrOut, done) })
	p.stop = sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
	return p
}

func (p *progress) draw(out io.Writer, done <-chan struct{}) {
	started, width := time.Now(), 0
	for pause := time.Second; ; pause = 200 * time.Millisecond {
		select {
		case <-done:
			if width > 0 {
				_, _ = fmt.Fprintf(out, "\r%*s\r", width, "")
			}
			return
		case <-time.After(pause):
		}
		line := fmt.Sprintf("Reading... %.0fs", time.Since(started).Seconds())
		if count := p.objects.Load(); count > 0 {
			line += fmt.Sprintf(", %d objects", count)
		}
		if activity := p.activity.Load(); activity != nil {
			line = fmt.Sprintf("%s... %.0fs", *activity, time.Since(started).Seconds())
		}
		width = max(width, len(line))
		_, _ = fmt.Fprintf(out, "\r%-*s", width, line)
	}
}
