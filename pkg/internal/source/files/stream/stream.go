// Package stream cuts a text into documents. YAML, JSON, logs and what kubectl
// says beside them may alternate. A list of any length is taken an item at a time.
package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/text/mask"
)

// Document is a value that is not a list: a whole document, or an item of a list.
type Document struct {
	// JSON is valid and within the limits, and has the line breaks of the text.
	// It is overwritten once the step for the document has run.
	JSON []byte
	Line int
	// TypeMeta is the document's own, or what its list implies. It may be empty.
	metav1.TypeMeta
	// ReleaseNamespace is where Helm would install the document, if its output says so.
	ReleaseNamespace string
	// HelmTemplate is the template that Helm rendered the document from, if its comment says so.
	HelmTemplate string
}

// Handler takes what a text holds, in the order of the text. An error from it ends the reading.
type Handler interface {
	// Decode alone is called on any goroutine, and out of order. The step that it returns is run in order.
	Decode(Document) inorder.Step
	// EmptyList is given the type of the list, which an array lacks.
	EmptyList(listType metav1.TypeMeta)
	Log(Log)
	Note(topic, text string)
	// Invalid is given a document that cannot be parsed, or as much of it as has been read. If it
	// returns nil, reading goes on after a YAML document, and ends without error after any other.
	Invalid(text []byte, err error) error
	// Name says which text an error is about. The error may come out of the queue while a later text is read.
	Name(error) error
}

// ErrTable refuses what kubectl prints by default.
var ErrTable = errors.New("this is kubectl's table output, which lacks most fields; " +
	"run kubectl get again with -o yaml")

var (
	errDescription = errors.New("this is the output of kubectl describe, which lacks most fields; " +
		"use kubectl get -o yaml")
	errBinary = errors.New("this is neither YAML nor JSON, in UTF-8 or with a byte order mark, " +
		"nor a zip, tar or gzip of them")
	errObjectSize = limit.Size("one object", limit.ObjectBytes)
	errValues     = limit.Count("values in one object", limit.ObjectValues)
	errNesting    = limit.Count("levels of nesting", limit.Nesting)
	// errStopped ends a text at a document that has no known end. The handler decides whether that is an error.
	errStopped = errors.New("the rest of the text is skipped")
)

// lookAhead is how much text is enough to tell what comes next.
const lookAhead = 1024

var (
	byteOrderMark = []byte("\uFEFF") // in mid-text where files were joined
	codeFence     = []byte("```")    // pasted from a ticket
	newline       = []byte("\n")

	// JSON differs from YAML's flow style in its first key, which has quotes.
	startsJSON = regexp.MustCompile(`^\s*(\[\s*)*(\{\s*["}]|\])`)
	// noContent is a line that is blank, a comment or a YAML directive.
	noContent = regexp.MustCompile(`^(\s*(#[^\r]*)?|%[^\r]*)\r?$`)
	// toolMessage is what kubectl and Helm say beside their output, which 2>&1 captures with it.
	toolMessage = regexp.MustCompile(`^(Warning: |WARNING: |[IWE]\d{4} \d\d:\d\d:|No resources found|` +
		`Flag --\S+ has been deprecated|Cluster info dumped to |Pulled: |Digest: sha256:|` +
		`\w+\.go:\d+: |(time=\S+ )?level=(WARN|INFO|DEBUG) |` +
		`Release "\S+" (has been upgraded|does not exist))`)
	serverError = regexp.MustCompile(`^(Error from server|error: |(time=\S+ )?level=ERROR )`)
	// prompt is a line of a shell that was copied with its output: a prompt alone, or one with a command.
	prompt = regexp.MustCompile(`^(\(\S+\) )?((\S+@\S+( \S+)? ?|[\w.-]+-[\d.]+|~\S* ?)?[$%❯]|\S+@\S+( \S+)?#|` +
		`(PS )?[A-Z]:\\[^>]*>|PS /[^>]*>)(\s|$)|` +
		`^([^\s#]*[^\s:#] +){0,5}(kubectl|oc|helm|k)(\.exe)? [^:]*\b(get|template)\b`)
	plainKey    = regexp.MustCompile(`^([a-z]\w*:(\s|$)|[#{"])`)
	tableHeader = regexp.MustCompile(`^(NAMESPACE|NAME|LAST SEEN)\s+[A-Z][A-Z(-]+`)
	description = regexp.MustCompile(`^Name:\s+\S+\s+(Namespace|Labels|Roles):`)
)

// scanner walks one text.
type scanner struct {
	handler Handler
	// queue is nil for a text that is in memory. Work is then done at once, and its steps are collected.
	queue *inorder.Queue
	steps []inorder.Step
	in    *bufio.Reader
	line  int
	// documents counts what the handler was given.
	documents int
	// inHelmRelease is true after the head that `helm install --dry-run` prints.
	inHelmRelease    bool
	releaseNamespace string
	helmTemplate     string
	types            typeReader
	// spare holds the memory of documents whose step has run. Using it again saves a fifth of all allocation.
	spare [][]byte
}

func newScanner(text io.Reader, handler Handler, queue *inorder.Queue) *scanner {
	decoded := transform.NewReader(text, unicode.BOMOverride(transform.Nop))
	return &scanner{handler: handler, queue: queue, in: bufio.NewReaderSize(decoded, 16<<10), line: 1}
}

// add has work done on an input of some size, and runs its step in turn.
func (s *scanner) add(size int, work func() inorder.Step) error {
	if s.queue == nil {
		s.steps = append(s.steps, work())
		return nil
	}
	handler := s.handler
	return s.queue.Add(size, func() inorder.Step {
		step := work()
		return func() error { return handler.Name(step()) }
	})
}

// then runs a step in turn. The size is that of the text which the step holds on to.
func (s *scanner) then(size int, step inorder.Step) error {
	return s.add(size, func() inorder.Step { return step })
}

func (s *scanner) invalid(text []byte, err error) error {
	return s.then(len(text), func() error { return s.handler.Invalid(text, err) })
}

func (s *scanner) note(topic, text string) error {
	return s.then(len(text), func() error {
		s.handler.Note(topic, text)
		return nil
	})
}

// Read gives all that a text holds to the handler. Some of it may still be in the queue when Read returns.
func Read(text io.Reader, handler Handler, queue *inorder.Queue) error {
	s := newScanner(text, handler, queue)
	idle := 0 // bytes since the last document, so that endless blank lines end too
	for idle <= limit.ObjectBytes {
		ahead, err := s.peek(lookAhead)
		if err != nil || len(ahead) == 0 {
			return err
		}
		const leastCost = 16
		idle += max(len(firstLine(ahead)), leastCost)
		before := s.documents
		err = s.readNext(ahead)
		if errors.Is(err, errStopped) {
			return nil
		}
		if err != nil {
			return err
		}
		if s.documents > before {
			idle = 0
		}
	}
	return AtLine(s.line, limit.Size("the text between two objects", limit.ObjectBytes))
}

// readNext reads or skips whatever starts here.
func (s *scanner) readNext(ahead []byte) error {
	line := firstLine(ahead)
	switch {
	case bytes.HasPrefix(ahead, byteOrderMark), isMarker(line):
		s.helmTemplate = ""
		return s.discard(3) // either is three bytes long, and text may follow it
	case len(line) == len(ahead) && len(bytes.TrimSpace(line)) == 0:
		return s.discard(len(line)) // the line may go on
	case helmSource.Match(line):
		s.helmTemplate = string(helmSource.FindSubmatch(line)[1])
		return s.skipLine()
	case noContent.Match(line), bytes.HasPrefix(line, codeFence), isToolMessage(line), isPrompt(line):
		return s.skipMessage(line)
	case bytes.HasPrefix(line, logStart):
		return s.readLog(line)
	case helmHead.Match(ahead), s.isHelmHeading(line):
		return s.skipHelmSection(ahead)
	case bytes.IndexByte(line, 0) >= 0:
		return s.stopAt(line, errBinary)
	case tableHeader.Match(line):
		return ErrTable
	case description.Match(ahead):
		return errDescription
	case startsJSON.Match(ahead):
		return s.readJSON(ahead)
	}
	return s.readYAML()
}

// stopAt reports a document whose end cannot be found.
func (s *scanner) stopAt(text []byte, err error) error {
	if err := s.invalid(bytes.Clone(text), err); err != nil {
		return err
	}
	return errStopped
}

// AtLine starts an error with its line.
func AtLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, newline)
	return line
}

// isMarker reports whether a line starts or ends a YAML document.
func isMarker(line []byte) bool {
	marked := bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))
	return marked && (len(line) == 3 || line[3] <= ' ')
}

func isToolMessage(line []byte) bool {
	return len(line) > 0 && line[0] > '-' && (toolMessage.Match(line) || serverError.Match(line))
}

func isPrompt(line []byte) bool {
	return len(line) > 0 && line[0] > ' ' && line[0] != '-' && !plainKey.Match(line) && prompt.Match(line)
}

// skipMessage skips a line, and tells the handler if it says that objects are missing.
func (s *scanner) skipMessage(line []byte) error {
	if serverError.Match(line) {
		failure := mask.Text(string(bytes.TrimSpace(line)))
		if err := s.note("error", "kubectl failed in part when this was saved: "+failure); err != nil {
			return err
		}
	}
	return s.skipLine()
}

// peek returns the next bytes, or fewer at the end, and leaves them unread.
func (s *scanner) peek(count int) ([]byte, error) {
	ahead, err := s.in.Peek(count)
	if errors.Is(err, io.EOF) {
		return ahead, nil
	}
	return ahead, err
}

func (s *scanner) discard(count int) error {
	_, err := s.in.Discard(count)
	return err
}

// appendLine appends the next line to text, and stops early once text is longer than an object may be.
func (s *scanner) appendLine(text []byte) ([]byte, error) {
	for len(text) <= limit.ObjectBytes {
		part, err := s.in.ReadSlice('\n')
		text = append(text, part...)
		switch {
		case err == nil:
			s.line++
			return text, nil
		case errors.Is(err, io.EOF):
			return text, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
	return text, nil
}

func (s *scanner) skipLine() error {
	line, err := s.appendLine(nil)
	if len(line) > limit.ObjectBytes {
		return AtLine(s.line, errObjectSize)
	}
	return err
}
