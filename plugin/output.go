package plugin

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// errOutputClosed ends a watch whose reader has gone, as `| head` does. It is no failure.
var errOutputClosed = errors.New("the output was closed")

// stickyWriter drops what is written after the first failure.
type stickyWriter struct {
	io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (int, error) {
	if w.err == nil {
		_, w.err = w.Writer.Write(p)
	}
	return len(p), nil
}

// failed reports a write error other than a closed pipe.
func (w *stickyWriter) failed() bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	closed := errors.Is(w.err, syscall.EPIPE) || errors.Is(w.err, io.ErrClosedPipe) ||
		runtime.GOOS == "windows" && (errors.Is(w.err, windowsBrokenPipe) || errors.Is(w.err, windowsNoData))
	return w.err != nil && !closed
}

// output is the -o flag.
type output struct {
	format string
	// textFormats are the formats beside plain text that the command draws itself.
	textFormats []string
	template    printers.ResourcePrinter
	// compares is true if the report says which findings are new.
	compares bool
}

func (o *output) addTo(command *cobra.Command, textFormats ...string) {
	o.textFormats = textFormats
	command.Flags().StringVarP(&o.format, "output", "o", "", "The output `FORMAT`: "+strings.Join(o.choices(), ", "))
	offered := append(slices.Clone(textFormats), "json", "yaml", "jsonpath=", "go-template=")
	completeFlag(command, "output", cobra.FixedCompletions(offered, cobra.ShellCompDirectiveNoFileComp))
}

func (o *output) choices() []string {
	return append(slices.Clone(o.textFormats), "json", "yaml", "jsonpath=...", "go-template=...")
}

func (o *output) isText() bool { return o.format == "" || slices.Contains(o.textFormats, o.format) }

// validate is called before anything is read, so that a typo is reported at once.
func (o *output) validate() (err error) {
	if o.isText() || o.format == "json" || o.format == "yaml" {
		return nil
	}
	o.template, err = genericclioptions.NewKubeTemplatePrintFlags().ToPrinter(o.format)
	if genericclioptions.IsNoCompatiblePrinterError(err) {
		return usagef("unknown output format %q; use one of %s", o.format, strings.Join(o.choices(), ", "))
	}
	if err != nil {
		return usagef("--output: %w", err)
	}
	return nil
}

func (a *app) style(o *output) render.Style {
	refused := os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
	color := isTerminal(a.Out) && !refused && printers.AllowsColorOutput(a.Out)
	return render.Style{Color: color, Wide: o.format == "wide"}
}

// print writes a result in the chosen format. text is called for the command's own formats.
func (a *app) print(o *output, result any, notes []string, text func(render.Style) string) error {
	if services, ok := result.(*report.Services); ok && o.format == "sarif" {
		defer a.sayNotes(notes) // few viewers show those of the file
		return writeJSON(a.out, render.SARIF(services, o.compares), "  ")
	}
	if o.format != "json" && o.format != "yaml" { // those hold their notes
		defer a.sayNotes(notes)
	}
	if o.format == "name" {
		text = func(render.Style) string { return render.Names(result) }
	}
	if o.isText() {
		_, err := io.WriteString(a.out, text(a.style(o)))
		return err
	}
	return a.encode(o, result, "  ")
}

func (a *app) sayNotes(notes []string) {
	for _, note := range notes {
		a.say(render.Note(note))
	}
}

// writeJSON writes as it goes, since a report on a large cluster can be hundreds of megabytes of text.
func writeJSON(out io.Writer, result any, indent string) error {
	options := []json.Options{jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false)}
	if indent != "" {
		options = append(options, jsontext.WithIndent(indent))
	}
	return json.MarshalEncode(jsontext.NewEncoder(render.JSONWriter(out), options...), result)
}

func (a *app) encode(o *output, result any, indent string) error {
	if o.format != "yaml" && o.template == nil {
		return writeJSON(a.out, result, indent)
	}
	var encoded bytes.Buffer
	err := writeJSON(&encoded, result, "")
	if err != nil {
		return err
	}
	var data []byte
	if o.format == "yaml" {
		data, err = yaml.JSONToYAML(encoded.Bytes())
		data = []byte(render.Lines(string(data))) // YAML does not escape the marks that reorder text
	} else {
		data, err = a.applyTemplate(o.template, encoded.Bytes())
	}
	if err != nil {
		return err
	}
	_, err = a.out.Write(data)
	return err
}

func (a *app) applyTemplate(template printers.ResourcePrinter, data []byte) ([]byte, error) {
	object := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(data, &object.Object); err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	if err := template.PrintObj(object, &printed); err != nil {
		return nil, err
	}
	if isTerminal(a.Out) { // a script gets the values as they are
		return []byte(render.Lines(printed.String())), nil
	}
	return printed.Bytes(), nil
}
