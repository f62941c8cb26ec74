package plugin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// manualPages returns the README, the changelog and every page under docs.
func manualPages(t *testing.T) []string {
	t.Helper()
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		found, err := filepath.Glob(pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		pages = append(pages, found...)
	}
	return pages
}

var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ kubectl es-services ([^\n]*)\n.*?```")

// Each console block in the manual shows what its command prints on standard output.
func TestManualShowsRealOutput(t *testing.T) {
	for _, path := range manualPages(t) {
		page := readFile(t, path)
		if len(consoleBlock.FindAllString(page, -1)) != strings.Count(page, "```console") {
			t.Errorf("%s has a console block that does not start with a command of the plugin", path)
		}
		expectFile(t, path, consoleBlock.ReplaceAllStringFunc(page, func(block string) string {
			line := consoleBlock.FindStringSubmatch(block)[1]
			args := strings.Fields(line)
			if !slices.Contains(args, "-f") {
				t.Fatalf("%s: %q needs a cluster, so its output belongs in a text block", path, line)
			}
			result := run(t, "", args...)
			if result.stdout == "" {
				t.Errorf("%s: %q prints no report: %s", path, line, result.stderr)
			}
			return "```console\n$ kubectl es-services " + line + "\n" + result.stdout + "```"
		}))
	}
}

var (
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9_ -]`)
)

// proseOf returns a page without its code blocks, in which a comment can look like a heading.
func proseOf(t *testing.T, path string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(readFile(t, path), "")
}

// anchorsOf returns the anchors that GitHub gives to the headings of a page.
func anchorsOf(t *testing.T, path string) []string {
	t.Helper()
	var anchors []string
	for _, heading := range headingLine.FindAllStringSubmatch(proseOf(t, path), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	for _, path := range manualPages(t) {
		for _, match := range markdownLink.FindAllStringSubmatch(proseOf(t, path), -1) {
			link := match[1]
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, link, err)
			} else if hasAnchor && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", path, link, target)
			}
		}
	}
}

// The recording must be made again when a new check needs something that it lacks.
func TestDemoPrintsNoNotes(t *testing.T) {
	for line, want := range map[string]string{
		"explain -f testdata/demo.yaml --fail-on none": "[SelectorMismatch]",
		"versions -f testdata/demo.yaml -n upgrade":    "Lowest in the stack: 8.9.2",
	} {
		got := run(t, "", strings.Fields(line)...)
		if got.status != 0 || got.stderr != "" || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

const generatedNotice = "<!-- Written by `make generate`. Change %s, not this page. -->\n"

func TestCommandsPage(t *testing.T) {
	page := fmt.Sprintf(generatedNotice, "the help texts in plugin/") + `# Commands

This page has the help text of each command. The manual says [what you can name](../explain.md#what-you-can-name)
as a target, and describes [the JSON and the exit statuses](../output.md).
`
	for _, command := range []string{
		"explain", "trace", "list", "diff", "versions", "topology", "wait", "snapshot", "codes", "completion",
	} {
		help, _, _ := strings.Cut(run(t, "", command, "--help").stdout, "\n'kubectl es-services options'")
		page += "\n## " + command + "\n\n```text\n" + help + "```\n"
	}
	expectFile(t, "docs/reference/commands.md",
		page+"\nEvery command also takes kubectl's connection flags, which `kubectl es-services options` lists.\n")
}

func TestFindingsPage(t *testing.T) {
	page := fmt.Sprintf(generatedNotice, "pkg/report/codes_*.go") + `# Findings

The first finding of a Service is its root cause. Higher severity comes first, then
the order of this page: faults of the Service, faults of its Pods, and at the end
those that only ` + "`versions`" + ` reports. The manual says
[what a fix promises](../explain.md#what-a-fix-promises).

"Error or warning" is an error if the fault leaves a port with no ready address.
Beside Pods that serve, these are only info: Pods that are terminating or finished,
unready Pods of a Job, unready standbys of a Pod labelled as leader, and Pods that
are still starting. A Pod is starting for 2 minutes, plus its probe's initial delay
or its startup probe's whole allowance, as long as nothing has failed.
`
	for _, info := range report.Catalogue() {
		page += fmt.Sprintf("\n## %s\n\n%s\n\n- Severity: %s\n- What to do: %s\n", info.Code, info.Meaning,
			info.Severity, info.Action)
	}
	expectFile(t, "docs/reference/findings.md", page)
}
