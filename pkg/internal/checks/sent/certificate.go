package sent

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// tlsStep says what the client sees of TLS. There is no such step for a request without it.
func (l Leg) tlsStep() (step report.Step, found bool) {
	shown, found := l.certificate()
	if !found {
		return step, false
	}
	step = report.Step{Step: report.StepTLS, Result: report.StepFailed}
	switch host := l.Hop.Request.URL.Hostname(); {
	case shown.WrongName:
		step.Summary = "the certificate is not for " + host
	case shown.Expired:
		step.Summary = "the certificate is not valid at this time"
	default:
		step.Result = report.StepOK
		step.Summary = fmt.Sprintf("valid for %s until %s", host, shown.NotAfter.UTC().Format(time.DateOnly))
		if shown.UnknownIssuer {
			step.Summary += ", if the client trusts " + issuerOf(shown)
		}
	}
	return step, true
}

// certificate returns the worst one that the requests were shown.
func (l Leg) certificate() (shown *send.Certificate, found bool) {
	for _, attempt := range l.Seen.Attempts {
		if shown == nil || attempt.Outcome == send.BadCertificate {
			shown = attempt.Certificate
		}
	}
	return shown, shown != nil
}

func validity(c *send.Certificate) string {
	const layout = "2006-01-02 15:04 UTC"
	return "from " + c.NotBefore.UTC().Format(layout) + " to " + c.NotAfter.UTC().Format(layout)
}

func issuerOf(c *send.Certificate) string { return cmp.Or(c.Issuer.CommonName, "its issuer") }

const longestName = 64

// certificateFault returns what is wrong with the certificate, or nil.
func (j Judge) certificateFault(leg Leg) *report.Finding {
	shown, found := leg.certificate()
	if !found || !shown.Expired && !shown.WrongName {
		return nil
	}
	host := leg.Hop.Request.URL.Hostname()
	names := slices.Concat(shown.DNSNames, lists.Map(shown.IPAddresses, net.IP.String))
	// A controller's default certificate can have a long, random name, which tells nothing.
	names = lists.Filter(names, func(name string) bool { return len(name) <= longestName })
	served := fmt.Sprintf("%q", shown.Subject.CommonName)
	if len(names) > 0 {
		served += ", for " + prose.Few(names)
	}
	facts := []report.Fact{findings.Fact("served", served), findings.Fact("valid", validity(shown))}
	// The controller's log may say why it does not serve the route's own certificate.
	logged, isLogged := lists.Find(j.Predicted.Findings, func(f report.Finding) bool {
		return f.Code == report.CertificateInvalid || isOnlyLogged(f)
	})
	if isLogged && shown.WrongName {
		logged.Facts = append(facts[:1:1], logged.Facts...)
		if logged.Reason == report.ReasonSecretMissing && logged.Fix != nil {
			logged.Fix = new(*logged.Fix)
			logged.Fix.Summary += " If that Secret has been created since, its certificate is not for this host."
		}
		return &logged
	}
	finding := &report.Finding{Code: report.CertificateInvalid, Facts: facts, Objects: leg.objects()}
	finding.Fix = &report.Fix{}
	where := "the server"
	if route := leg.Route; route != nil {
		finding.Objects = leg.objects(route.Ref)
		where = "the controller's default certificate, or name a TLS Secret in the route"
		if route.TLSSecret != "" {
			where = "Secret " + route.TLSSecret
			finding.Facts = append(finding.Facts, findings.Factf(route.Ref.String(), "names %s", where))
		}
	}
	switch {
	case shown.WrongName:
		finding.Reason = report.ReasonWrongName
		finding.Message = fmt.Sprintf("The certificate that is served is not for %s.", host)
		finding.Fix.Summary = fmt.Sprintf("Put a certificate for %s into %s.", host, where)
		if leg.Route != nil && leg.Route.TLSSecret != "" {
			finding.Fix.Summary += " A controller serves its default certificate if that Secret is missing, " +
				"is for another host, or has a key that does not match its certificate. Its log may say which."
			finding.Fix.InvestigateLine = j.logsCommand(leg.Hop.Client)
		}
	case shown.NotBefore.After(j.SentAt):
		finding.Reason = report.ReasonExpired
		finding.Message = fmt.Sprintf("The certificate for %s is not valid yet.", host)
		finding.Fix.Summary = "Check the clock of this machine, and that of the certificate's issuer."
	default:
		finding.Reason = report.ReasonExpired
		finding.Since = shown.NotAfter
		finding.Message = fmt.Sprintf("The certificate for %s expired on %s.", host,
			shown.NotAfter.UTC().Format(time.DateOnly))
		finding.Fix.Summary = "Put a new certificate into " + where + ". If one is there, restart what serves it."
	}
	return finding
}
