package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
)

// Log is the end of one container's log, from between the marks that
// `kubectl cluster-info dump` and eck-diagnostics write.
type Log struct {
	// Container is empty if the mark does not name it.
	Namespace, Pod, Container string
	Tail                      []byte
}

var (
	logStart = []byte("==== START logs for ")
	logEnd   = []byte("==== END logs for ")
	logOwner = regexp.MustCompile(`^==== START logs for (?:container (\S+) of pod )?(\S+)/(\S+) ====`)
)

// ErrLogCutShort reports a log that has a start mark and no end mark.
var ErrLogCutShort = errors.New("the input is cut short: this log has no end")

// ReadLogs gives the handler the marked logs of a text, and skips all else.
func ReadLogs(text io.Reader, handler Handler, queue *inorder.Queue) error {
	s := newScanner(text, handler, queue)
	for {
		ahead, err := s.peek(lookAhead)
		switch {
		case err != nil || len(ahead) == 0:
			return err
		case bytes.HasPrefix(ahead, logStart):
			err = s.readLog(firstLine(ahead))
		default:
			err = s.skipLine()
		}
		if err != nil {
			return err
		}
	}
}

func (s *scanner) readLog(mark []byte) error {
	var log Log
	if owner := logOwner.FindSubmatch(mark); owner != nil {
		log = Log{Container: string(owner[1]), Namespace: string(owner[2]), Pod: string(owner[3])}
	}
	start := s.line
	if err := s.skipLine(); err != nil {
		return err
	}
	var end tail
	for {
		part, err := s.in.ReadSlice('\n')
		if err == nil {
			s.line++
		}
		// The mark is in mid-line if the log lacked a final newline.
		text, _, ended := bytes.Cut(part, logEnd)
		end.add(text)
		switch {
		case ended:
			log.Tail = end.lines()
			s.documents++
			return s.then(len(log.Tail), func() error {
				s.handler.Log(log)
				return nil
			})
		case errors.Is(err, io.EOF):
			return AtLine(start, ErrLogCutShort)
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// Tail returns the last lines of a text that is one log.
func Tail(text io.Reader) ([]byte, error) {
	var end tail
	_, err := io.Copy(&end, text)
	return end.lines(), err
}

// tail keeps the end of a text of any length.
type tail struct{ text []byte }

func (t *tail) Write(more []byte) (int, error) {
	t.add(more)
	return len(more), nil
}

func (t *tail) add(more []byte) {
	t.text = append(t.text, more...)
	if len(t.text) > 4*limit.LogBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-2*limit.LogBytes:]...)
	}
}

// lines returns at most limit.LogBytes, from the start of a line unless the last line is longer.
func (t *tail) lines() []byte {
	if len(t.text) <= limit.LogBytes {
		return t.text
	}
	end := t.text[len(t.text)-limit.LogBytes:]
	if _, whole, _ := bytes.Cut(end, newline); len(whole) > 0 {
		return whole
	}
	return end
}
