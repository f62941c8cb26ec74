package plugin

import (
	"time"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

type traceFlags struct {
	serviceFlags
	from          string
	method        string
	headers       []string
	clusterDomain string
	send          bool
	answerTimeout time.Duration
}

func (a *app) traceCommand() *cobra.Command {
	f := &traceFlags{}
	command := &cobra.Command{
		Use:   "trace TARGET [--from KIND/NAME]",
		Short: "Follow a request from a client, and say which step stops it",
		Long: `TARGET is what the client was given: db, db.data:5432, db:53/udp, an address
with a port, or a URL. It can also be what explain takes, such as es/logs.
The steps are the name, DNS, the port, the endpoints, egress and ingress
policies, with --probe the listener, and then the backend's own calls. Without
--from, a request for a URL starts at the route for its host and path.

--send also sends the request, and finds the hop where it stops. It sends only
GET or HEAD: five times to the target, and once to each of up to eight backends,
from up to three Pods. Services further on get only a lookup and connections.
It needs the rights to exec and to port-forward.

Exits 0 for reachable, 1 for blocked or partial, and 2 if it cannot tell.`,
		Example: `  # Can the API reach its database?
  kubectl es-services trace db:5432 --from deploy/api -n shop

  # Where does a request from outside end up?
  kubectl es-services trace https://shop.example.com/cart

  # Why does it fail? Send it, and follow the failure to its root
  kubectl es-services trace https://shop.example.com/cart --send

  # Which backend gets a POST with this header?
  kubectl es-services trace https://shop.example.com/cart -X POST -H 'Version: 2'

  # Will it get through once these manifests are deployed?
  kubectl es-services trace db:5432 --from deploy/api -f ./manifests

  # Would this policy cut it off?
  kubectl es-services trace db:5432 --from deploy/api --with policy.yaml`,
		Args:              arguments(1, 1, "one target, such as db:5432"),
		ValidArgsFunction: a.completeServices(&f.source),
		RunE:              func(command *cobra.Command, args []string) error { return a.runTrace(command, f, args[0]) },
	}
	f.source.addSource(command)
	f.source.change.addWith(command)
	addLogsFlag(command, &f.logs)
	addProbeFlag(command, &f.probe)
	f.output.addTo(command, "wide")
	addAllowUnknown(command, &f.allowUnknown)
	flags := command.Flags()
	flags.StringVar(&f.from, "from", "", "The Pod or workload that sends the request, as `KIND/NAME`")
	flags.BoolVar(&f.send, "send", false, "Send the request, by exec and port-forward, and find where it stops")
	flags.DurationVar(&f.answerTimeout, "answer-timeout", 5*time.Second, "With --send, the `TIME` for an answer")
	flags.StringVarP(&f.method, "request", "X", "", "The `METHOD` of the request (default GET)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "A `HEADER` of the request, as 'Name: value'; never printed")
	flags.StringVar(&f.clusterDomain, "cluster-domain", "", "The cluster's DNS `DOMAIN`, if CoreDNS does not show it")
	completeFlag(command, "from", cobra.NoFileCompletions)
	return command
}

func (f *traceFlags) checkSending(command *cobra.Command) error {
	switch {
	case f.send && (f.source.readsFiles() || f.source.change.compares()):
		return usagef("--send sends real requests, so it needs the cluster as it is, without -f, -k or --with")
	case !f.send && command.Flags().Changed("answer-timeout"):
		return usagef("--answer-timeout goes with --send")
	case f.answerTimeout <= 0:
		return usagef("--answer-timeout must be above zero")
	}
	return nil
}

func (a *app) runTrace(command *cobra.Command, f *traceFlags, target string) error {
	if err := f.output.validate(); err != nil {
		return err
	}
	if err := checkProbing(f.probe, &f.source); err != nil {
		return err
	}
	if err := f.checkSending(command); err != nil {
		return err
	}
	f.source.skipLogs = !f.logs
	f.source.readyLogs = true
	source, err := a.open(&f.source)
	if err != nil {
		return err
	}
	result, err := source.Trace(command.Context(), inspect.TraceQuery{
		Query:  inspect.Query{Namespace: source.namespace, Probe: f.probe, SkipLogs: !f.logs},
		Target: target, From: f.from, Method: f.method, Headers: f.headers, ClusterDomain: f.clusterDomain,
		Send: f.send, AnswerTimeout: f.answerTimeout, Progress: source.progress.announce,
	})
	source.progress.stop()
	if err != nil {
		return err
	}
	err = a.print(&f.output, result, result.Notes, func(style render.Style) string { return style.Trace(result) })
	if err != nil {
		return err
	}
	stopped := result.Verdict == report.VerdictBlocked || result.Verdict == report.VerdictPartial
	return f.outcome(stopped, result.Verdict == report.VerdictUnknown, result.Unread).conclude()
}
