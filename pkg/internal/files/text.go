package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// scanner walks one stream of text, in which YAML and JSON documents may alternate.
type scanner struct {
	*collector
	from source
	in   *bufio.Reader
	line int
	// fixedLine is true while reading JSON that was made from YAML, whose lines are not the file's.
	fixedLine bool
}

func (s *scanner) errorAt(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

// decodeText returns the stream as UTF-8. PowerShell's > writes UTF-16.
func decodeText(in *bufio.Reader, head []byte) *bufio.Reader {
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), len(head) >= 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
	case bytes.HasPrefix(head, []byte("\xfe\xff")), len(head) >= 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		order = unicode.BigEndian
	default:
		return in
	}
	return bufio.NewReaderSize(transform.NewReader(in, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), bufferSize)
}

// loneReturns turns the line ends of old Mac files into newlines.
type loneReturns struct{ io.Reader }

func (r loneReturns) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

func (c *collector) readText(from source, in *bufio.Reader, head []byte) error {
	if len(head) == 0 {
		c.noteEmptyFile(from)
		return nil
	}
	in = decodeText(in, head)
	if start, _ := in.Peek(lookAhead); bytes.Count(start, []byte("\r")) > 1 && !bytes.Contains(start, []byte("\n")) {
		in = bufio.NewReaderSize(loneReturns{in}, bufferSize)
	}
	return (&scanner{collector: c, from: from, in: in, line: 1}).documents()
}

const lookAhead = 1024

var (
	byteOrderMark = []byte("\xef\xbb\xbf")
	// JSON is told from YAML's flow style by its first key, which has quotes.
	startsJSON = regexp.MustCompile(`^\s*(\[\s*)*(\{\s*["}]|\])`)
	// chatter is what kubectl writes to standard error, which 2>&1 captures with the output.
	chatter     = regexp.MustCompile(`^(Warning: |WARNING: |[IWE]\d{4} \d\d:\d\d:|No resources found|Flag --\S+ has been deprecated|Cluster info dumped to )`)
	serverError = regexp.MustCompile(`^(Error from server|error: )`)
	tableHeader = regexp.MustCompile(`^(NAMESPACE|NAME|LAST SEEN)\s+[A-Z][A-Z(-]+`)
	description = regexp.MustCompile(`^Name:\s+\S+\s+(Namespace|Labels|Roles):`)

	codeFence = []byte("```") // pasted from a ticket
	logStart  = []byte("==== START logs for container ")
	logEnd    = []byte("==== END logs for container ")

	errTable  = errors.New("this is kubectl's table output, which lacks most fields; run kubectl get again with -o yaml")
	errBinary = errors.New("this is neither YAML nor JSON, nor a zip, tar or gzip of them")
)

func isMarker(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) && (len(line) == 3 || line[3] <= ' ')
}

func (s *scanner) documents() error {
	skipped := 0 // since the last document, so that endless blank lines end too
	for {
		ahead, err := s.in.Peek(lookAhead)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(ahead) == 0 {
			return nil
		}
		line, _, whole := bytes.Cut(ahead, []byte("\n"))
		blank, before := len(bytes.TrimSpace(line)) == 0, s.recognized
		switch {
		case skipped > maxObjectBytes:
			return s.errorAt(s.line, sizeLimit("the text between two objects", maxObjectBytes))
		case bytes.HasPrefix(ahead, byteOrderMark), isMarker(line): // either is three bytes, and text may follow
			_, err = s.in.Discard(3)
		case blank && !whole:
			_, err = s.in.Discard(len(line))
		case blank, bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")), line[0] == '%', bytes.HasPrefix(line, codeFence), s.isChatter(line):
			err = s.skipLine()
		case bytes.HasPrefix(line, logStart):
			err = s.skipLog()
		case bytes.IndexByte(line, 0) >= 0:
			return errBinary
		case tableHeader.Match(line):
			return errTable
		case description.Match(ahead):
			return errors.New("this is the output of kubectl describe, which lacks most fields; use kubectl get -o yaml")
		case startsJSON.Match(ahead):
			err = s.jsonDocument(&list{}, 0)
		default:
			err = s.yamlDocument()
		}
		if err != nil {
			return err
		}
		if skipped += max(len(line), 16); s.recognized > before {
			skipped = 0
		}
	}
}

func (s *scanner) isChatter(line []byte) bool {
	if serverError.Match(line) {
		s.remarks.add("error", "%s: kubectl failed in part when this was saved: %s", s.from.name, bytes.TrimSpace(line))
		return true
	}
	return chatter.Match(line)
}

// readLine appends the next line to text. At the end of the input it appends nothing.
func (s *scanner) readLine(text []byte) ([]byte, error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if text = append(text, part...); len(text) > maxObjectBytes {
			return nil, s.errorAt(s.line, errObjectSize)
		}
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
}

func (s *scanner) skipLine() error {
	_, err := s.readLine(nil)
	return err
}

// skipLog passes over a container's log in `kubectl cluster-info dump`, whatever it holds.
func (s *scanner) skipLog() error {
	start := s.line
	for {
		part, err := s.in.ReadSlice('\n')
		if err == nil {
			s.line++
		}
		switch {
		case bytes.Contains(part, logEnd): // mid-line, if the log lacked a final newline
			return nil
		case errors.Is(err, io.EOF):
			return s.errorAt(start, errors.New("the input is cut short: this log has no end"))
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}
