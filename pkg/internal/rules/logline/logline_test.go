package logline

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"kubectl-es-services/pkg/report"
)

// sample is a log and what must be made of it.
type sample struct {
	name, log string
	running   bool
	reason    report.Reason
	lines     []string
}

// readSamples reads testdata/logs.txt, whose head says how it is laid out.
func readSamples(t testing.TB) []sample {
	data, err := os.ReadFile("testdata/logs.txt")
	if err != nil {
		t.Fatal(err)
	}
	var samples []sample
	for _, section := range strings.Split(string(data), "\n=== ")[1:] {
		name, body, _ := strings.Cut(section, "\n")
		s := sample{name: name, running: strings.HasPrefix(name, "running")}
		for line := range strings.Lines(body) {
			mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			switch mark {
			case "=>":
				s.lines = append(s.lines, rest)
			case "=!":
				s.reason = report.Reason(rest)
			default:
				s.log += line
			}
		}
		samples = append(samples, s)
	}
	return samples
}

func (s sample) read() Excerpt {
	if s.running {
		return WhatTroublesIt(s.log)
	}
	return WhyItEnded(s.log)
}

func TestQuotesWhatSaysWhy(t *testing.T) {
	for _, s := range readSamples(t) {
		t.Run(s.name, func(t *testing.T) {
			got := s.read()
			if !got.NamesFault {
				got.Lines = nil
			}
			if !slices.EqualFunc(got.Lines, s.lines, strings.Contains) {
				t.Errorf("got  %q\nwant %q", got.Lines, s.lines)
			}
			var reason report.Reason
			if got.Known != nil {
				reason = got.Known.Reason
			}
			if reason != s.reason {
				t.Errorf("reason is %q, want %q", reason, s.reason)
			}
		})
	}
}

func TestEveryKnownCauseHasASample(t *testing.T) {
	seen := map[*Cause]bool{}
	for _, s := range readSamples(t) {
		seen[s.read().Known] = true
	}
	for i := range causes {
		if !seen[&causes[i]] {
			t.Errorf("no sample shows %q", causes[i].signs)
		}
	}
}

func TestContextLeavesOutWhatWasOvercome(t *testing.T) {
	got := WhyItEnded("ERROR dial tcp cache:6379: connection refused\nERROR template index.html is broken\n")
	if !slices.Equal(got.Context, []string{"ERROR template index.html is broken"}) {
		t.Errorf("context is %q", got.Context)
	}
}

func TestSecretsStayOut(t *testing.T) {
	for _, log := range []string{
		"ERROR login to postgres://shop:hunter2@db/shop failed",
		`{"level":"fatal","msg":"bad config","error":"password=hunter2 is too short"}`,
		"FATAL " + strings.Repeat("x", 130) + " postgres://shop:hunter2@db " + strings.Repeat("y", 400),
		"+ DB_PASSWORD=hunter2\n+ login shop hunter2\nERROR hunter2 was refused",
		"ValidationError: 1 validation error for Settings\nDB_TOKEN\n  Too short [input_value='hunter2']",
		"ERROR no se pudo entrar con contraseña=hunter2",
		"+ provision hunter2",
		"-----BEGIN PRIVATE KEY-----\nhunter2\nhunter2",
		"\x1b[31mERROR\x1b[0m token=\x1b[1mhunter2",
	} {
		got := WhyItEnded(log)
		all := strings.Join(got.Lines, "\n")
		if strings.Contains(all, "hunter") || all == "" {
			t.Errorf("of %q it says %q", log, all)
		}
	}
}

func TestAnyLogGivesAtMostThreeShortLines(t *testing.T) {
	var lines []string
	for _, s := range readSamples(t) {
		lines = append(lines, strings.Split(s.log, "\n")...)
	}
	lines = append(lines, "\xff\x00", strings.Repeat("é", 9000), `"`, `",`, `{"level":-1,"msg":"\n"}`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var log strings.Builder
		for range random.IntN(12) {
			line := lines[random.IntN(len(lines))]
			if random.IntN(4) == 0 {
				line = line[:random.IntN(len(line)+1)]
			}
			log.WriteString(line + "\n")
		}
		for _, got := range []Excerpt{WhyItEnded(log.String()), WhatTroublesIt(log.String())} {
			unfit := func(line string) bool { return utf8.RuneCountInString(line) > 310 || !utf8.ValidString(line) }
			if len(got.Lines) > linesQuoted || slices.ContainsFunc(got.Lines, unfit) {
				t.Fatalf("of %q it says %q", log.String(), got.Lines)
			}
		}
	}
}

func BenchmarkLongLog(b *testing.B) {
	line := `{"@timestamp":"2026-01-01T10:00:00Z","log.level":"INFO","message":"loaded module [x]"}` + "\n"
	log := strings.Repeat(line, 300) + "FATAL: DATABASE_URL is not set\n"
	for b.Loop() {
		WhyItEnded(log)
	}
}

func TestEndsAWait(t *testing.T) {
	for line, want := range map[string]bool{
		"cache is up": true, "Listening on :9090": true, "starting": false, "checking if db is ready": false,
	} {
		if EndsAWait(line) != want {
			t.Errorf("%q: got %t", line, !want)
		}
	}
}

func TestTheKubeletsErrorIsNotALog(t *testing.T) {
	for log, want := range map[string]bool{
		"unable to retrieve container logs for containerd://1f":                                  true,
		`failed to try resolving symlinks in path "/var/log/pods/a/app/6.log": no such file`:     true,
		`failed to tail 400 lines of log file "/var/log/pods/a/app/6.log": input/output error`:   true,
		`failed to open log file "/var/log/app.log": permission denied`:                          false,
		"failed to open log file \"/var/log/pods/a/app/6.log\": skipped\nFATAL no output is set": false,
	} {
		if got := KubeletProblem(log) != ""; got != want {
			t.Errorf("%q: got %t", log, got)
		}
	}
}
