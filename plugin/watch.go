package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func addWatchFlag(command *cobra.Command, watch *bool) {
	command.Flags().BoolVarP(watch, "watch", "w", false, "Print a timestamped line for each change, until interrupted")
}

func checkWatchable(source *sourceFlags, o *output) error {
	switch {
	case source.readsFiles():
		return usagef("--watch needs a cluster, and cannot go with -f or -k")
	case source.change.compares():
		return usagef("--watch cannot go with --with or --since")
	case o.format == "yaml", o.format == "name", o.format == "sarif":
		return usagef("--watch prints a line for each change; use -o json in place of -o %s", o.format)
	}
	return nil
}

// tracker prints what has changed from one report to the next.
type tracker[T any] struct {
	*app
	output *output
	// identify returns the key of a subject, and a summary of it. A line is printed when the summary changes.
	identify func(T) (key, summary string)
	// describe returns a change as JSON has it, and as text.
	describe func(now time.Time, change report.Change, subject T) (any, string)

	subjects map[string]T
	notes    []string
}

func (t *tracker[T]) update(subjects []T, notes []string) error {
	t.sayNotes(slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return slices.Contains(t.notes, note) }))
	t.notes = notes
	now := time.Now().Truncate(time.Millisecond)
	previous := t.subjects
	t.subjects = make(map[string]T, len(subjects))
	var err error
	emit := func(change report.Change, subject T) {
		record, line := t.describe(now, change, subject)
		switch {
		case err != nil:
		case t.output.isText():
			_, err = io.WriteString(t.out, line)
		default:
			err = t.encode(t.output, record, "")
		}
	}
	for _, subject := range subjects {
		key, summary := t.identify(subject)
		t.subjects[key] = subject
		if before, known := previous[key]; !known {
			emit(report.ChangeAdded, subject)
		} else if _, was := t.identify(before); was != summary {
			emit(report.ChangeModified, subject)
		}
		delete(previous, key)
	}
	for _, key := range slices.Sorted(maps.Keys(previous)) {
		emit(report.ChangeDeleted, previous[key])
	}
	if t.out.err != nil {
		return errOutputClosed
	}
	return err
}

func causeOf(findings []report.Finding) string {
	if len(findings) == 0 || findings[0].Severity == report.SeverityInfo {
		return ""
	}
	return fmt.Sprint(findings[0].Code, " ", findings[0].Reason)
}

// summaryOf returns a text that changes only when a watch should print a line. It leaves out the causes that
// come and go in a normal rollout.
func summaryOf(service report.ServiceChange) string {
	ready := []int{service.ReadyAddresses}
	for _, port := range service.Ports {
		ready = append(ready, port.Ready)
	}
	if service.RollingOut {
		return fmt.Sprintln(ready, "rolling out")
	}
	return fmt.Sprintln(ready, service.Status, causeOf(service.Findings), service.Root)
}

// lagAllowance is how long a watch must see the controllers lag during a rollout before it reports that. On
// a busy cluster, a Pod's status can arrive so late that its timestamps make a new lag look old.
const lagAllowance = 20 * time.Second

// lagsInRollouts holds the Services that were rolling out in the last report, with the time
// since which their controllers lag. That time is zero if they do not.
type lagsInRollouts map[string]time.Time

// allowShortLag keeps a Service marked as rolling out while its only fault is a short lag of the
// controllers.
func (l lagsInRollouts) allowShortLag(service *report.Service, now time.Time) {
	key := service.Namespace + "/" + service.Name
	since, wasRollingOut := l[key]
	lags := func(finding report.Finding) bool { return finding.Outlook == report.OutlookLagging }
	isFault := func(finding report.Finding) bool {
		return finding.Severity != report.SeverityInfo && !lags(finding) && finding.Outlook != report.OutlookPassing
	}
	onlyLags := slices.ContainsFunc(service.Findings, lags) && !slices.ContainsFunc(service.Findings, isFault)
	switch {
	case service.RollingOut:
		l[key] = time.Time{}
	case wasRollingOut && onlyLags && (since.IsZero() || now.Sub(since) < lagAllowance):
		l[key] = cmp.Or(since, now)
		service.RollingOut = true
	default:
		delete(l, key)
	}
}

func (a *app) watchServices(
	ctx context.Context, source *opened, query inspect.Query, o *output, withMessage bool,
) error {
	t := &tracker[report.ServiceChange]{
		app: a, output: o,
		identify: func(line report.ServiceChange) (string, string) {
			return line.Namespace + "/" + line.Name, summaryOf(line)
		},
		describe: func(now time.Time, change report.Change, line report.ServiceChange) (any, string) {
			line.Time, line.Change = now, change
			return line, a.style(o).ServiceChange(line, withMessage)
		},
	}
	lags := lagsInRollouts{}
	return source.WatchServices(ctx, query, func(result *report.Services) error {
		source.progress.stop()
		for i := range result.Services {
			lags.allowShortLag(&result.Services[i], time.Now())
		}
		return t.update(rootsFirst(result), append(result.Notes, notesOfWatch(query, result)...))
	})
}

// rootsFirst returns a line for each Service. Those that fail because of another object name it, and come last.
func rootsFirst(result *report.Services) []report.ServiceChange {
	roots := map[report.Object]*report.Object{}
	for _, outage := range result.Outages {
		for _, affected := range outage.Affected {
			if affected.Finding == 0 && affected.Object != outage.Root {
				roots[affected.Object] = &outage.Root
			}
		}
	}
	var first, last []report.ServiceChange
	for _, service := range result.Services {
		if root := roots[service.Ref()]; root != nil && !service.RollingOut {
			last = append(last, report.ServiceChange{Service: service, Root: root})
		} else {
			first = append(first, report.ServiceChange{Service: service})
		}
	}
	return append(first, last...)
}

// notesOfWatch says what has no line: the targets without a Service, and the faults of other objects.
func notesOfWatch(query inspect.Query, result *report.Services) []string {
	var notes []string
	for _, name := range query.Names {
		if !slices.ContainsFunc(result.Services, func(s report.Service) bool { return s.Name == name }) {
			notes = append(notes, fmt.Sprintf("There is no Service %q just now.", name))
		}
	}
	for _, object := range query.Objects {
		if named, _ := findNamed(result, object); len(named.Services) == 0 {
			notes = append(notes, fmt.Sprintf("There is no Service for %s just now.", object))
		}
	}
	for _, other := range result.Others {
		if first := other.Findings[0]; first.Severity != report.SeverityInfo {
			name := strings.TrimSuffix(other.Ref().String()+" in "+other.Namespace, " in ")
			notes = append(notes, fmt.Sprintf("%s has the finding %s. Run explain to see it.", name, first.Code))
		}
	}
	return notes
}

func (a *app) watchVersions(ctx context.Context, source *opened, query inspect.VersionsQuery, o *output) error {
	t := &tracker[report.Resource]{
		app: a, output: o,
		identify: func(r report.Resource) (string, string) {
			key := fmt.Sprintln(r.Namespace, r.Kind, r.Name, r.Workload)
			return key, fmt.Sprintln(r.Lowest, r.Desired, r.State, r.Condition, r.Pods, causeOf(r.Findings))
		},
		describe: func(now time.Time, change report.Change, r report.Resource) (any, string) {
			record := report.ResourceChange{Time: now, Change: change, Resource: r}
			return record, a.style(o).ResourceChange(record)
		},
	}
	return source.WatchVersions(ctx, query, func(result *report.Versions) error {
		source.progress.stop()
		return t.update(slices.Concat(result.Resources, result.OpenSearch), result.Notes)
	})
}
