package logline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"kubectl-es-services/pkg/internal/text/lists"
)

// The names that logging libraries give to the parts of an entry.
var (
	levelKeys   = []string{"level", "log.level", "severity", "levelname", "lvl", "@level", "@l", "LogLevel", "s"}
	messageKeys = []string{"message", "msg", "event", "@message", "@m", "@mt", "Message", "fields.message"}
	errorKeys   = []string{
		"error.message", "err.message", "exception.message", "error", "err", "fields.error", "attr.error", "reason",
		"cause",
	}
	traceKeys = []string{
		"error.stack_trace", "stack_trace", "stacktrace", "exception", "exc_info", "@x", "Exception", "err.stack",
		"error.stack", "stack",
	}
	// subjectKeys say what the error is about, where the message does not.
	subjectKeys = []string{"host", "addr", "address", "url", "endpoint", "target", "upstream", "file", "path"}
)

// parseStructured reads a line of JSON or of key=value pairs.
func parseStructured(line string) (e entry, ok bool) {
	var fields record
	start := strings.Index(line, "{")
	switch {
	case start >= 0 && !strings.ContainsAny(line[:start], "aeiou"): // at most a time comes first
		fields = jsonFields(line[start:])
	case strings.Contains(line, "level=") || strings.Contains(line, "lvl="):
		fields = logfmtFields(line)
	}
	text, failure := fields.first(messageKeys), fields.first(errorKeys)
	if text == "" && failure == "" {
		return entry{}, false
	}
	if text == "" || strings.Contains(failure, text) {
		text = failure
	} else if !strings.Contains(text, failure) {
		text += ": " + failure
	}
	lines := lists.Map(strings.Split(strings.TrimSpace(text), "\n"), shortened)
	e = entry{level: fields.level(), text: lines[0]}
	if e.level == infoLevel {
		return e, true
	}
	e.text = shortened(e.text + fields.subject(text))
	for _, detail := range lines[1:] {
		detail = strings.TrimSpace(detail)
		if detail != "" && !isFrame(detail, true) {
			e.details = appendBounded(e.details, detail)
		}
	}
	e.addTrace(fields.first(traceKeys))
	return e, true
}

// addTrace takes the exceptions out of a stack trace that a field holds.
func (e *entry) addTrace(trace string) {
	p := &parser{}
	for _, line := range splitLines(trace) {
		p.read(shortened(line))
	}
	at := lastWithin(p.entries, len(p.entries), func(inner entry) bool { return inner.level >= errorLevel })
	if at < 0 {
		return
	}
	exception := p.entries[at]
	_, said, _ := strings.Cut(exception.text, ": ")
	if said == "" || !strings.Contains(e.text, said) {
		e.addCause(exception.text)
	}
	for _, cause := range exception.causes {
		e.addCause(cause)
	}
}

// record is the fields of a structured line.
type record map[string]any

func jsonFields(line string) record {
	// Elasticsearch 7 breaks the line where its stack trace starts.
	if strings.HasSuffix(strings.TrimSpace(line), ",") {
		line = strings.TrimSuffix(strings.TrimSpace(line), ",") + "}"
	}
	var fields record
	if json.Unmarshal([]byte(line), &fields) != nil {
		return nil
	}
	return fields
}

var logfmtPair = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)`) })

func logfmtFields(line string) record {
	fields := record{}
	for _, pair := range logfmtPair().FindAllStringSubmatch(shortened(line), -1) {
		value, err := strconv.Unquote(pair[2])
		if err != nil {
			value = pair[2]
		}
		fields[pair[1]] = value
	}
	return fields
}

// get returns a field whose name may have a dot, or be a path of two names.
func (r record) get(key string) any {
	outer, inner, _ := strings.Cut(key, ".")
	if nested, ok := r[outer].(map[string]any); ok && inner != "" {
		return nested[inner]
	}
	return r[key]
}

// first returns the first of the fields that holds text, or a list of lines.
func (r record) first(keys []string) string {
	for _, key := range keys {
		if text := asText(r.get(key)); text != "" {
			return text
		}
	}
	return ""
}

// subject returns the field that says what a message is about, unless the message does.
func (r record) subject(message string) string {
	key, found := lists.Find(subjectKeys, func(key string) bool { return asText(r[key]) != "" })
	value := asText(r[key])
	if !found || strings.Contains(message, value) {
		return ""
	}
	if key == "host" && r["port"] != nil {
		value += fmt.Sprint(":", r["port"])
	}
	return " (" + key + "=" + value + ")"
}

func asText(value any) string {
	if items, ok := value.([]any); ok {
		return strings.Join(lists.Map(items, asText), "\n")
	}
	text, _ := value.(string)
	return strings.TrimSpace(text)
}

func (r record) level() level {
	if number, ok := r["level"].(float64); ok { // pino and bunyan count in tens, from 30 for info
		return min(max(level(number/10)-2, infoLevel), fatalLevel)
	}
	if name := r.first(levelKeys); name != "" {
		return cmp.Or(levelNames[strings.ToLower(name)], levelLetters[name])
	}
	found := noLevel
	for tag := range strings.FieldsSeq(asText(r["tags"])) { // Kibana 7
		found = max(found, levelNames[tag])
	}
	return found
}
