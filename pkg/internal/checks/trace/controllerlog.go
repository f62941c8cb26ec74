package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// This file finds what a controller's log says of a route, its host or its Service. That needs no model of the
// controller. A log cannot say that a fault was fixed, so its findings are warnings.

const (
	// controllerLogsRead bounds the requests. All Pods of a controller load the same routes.
	controllerLogsRead = 3
	// requestErrorsLast is how long a request that failed says something about the present.
	requestErrorsLast = 5 * time.Minute
	// reloadTakes is how long a controller may need to notice a change.
	reloadTakes = 10 * time.Second
)

var (
	// aboutEndpoints matches what the objects themselves show, and show as it is now.
	aboutEndpoints = regexp.MustCompile(
		`(?i)no servers|\bendpoints?\b|subset|service (port )?not found|no object matching`)
	// aboutStatus matches a failure to write an object's status, or a write that lost a race and is
	// tried again. Neither changes how requests are routed.
	aboutStatus = regexp.MustCompile(`(?i)\b(updat|patch)\w*( \w+){0,2} status\b|object has been modified`)
	// lostRights matches the API server's refusal of a list without which no route is kept up to date.
	lostRights = regexp.MustCompile(
		`cannot (list|watch) resource \W*(services|endpoints|endpointslices|secrets|ingress\w*|\w+routes|gateways)\b`)
	// namesAnyRoute matches a field that says which route a message is about.
	namesAnyRoute = regexp.MustCompile(`(?i)\b(ingress|\w*route|routerName)(=|":) ?"?\w`)
	aboutTLS      = regexp.MustCompile(`(?i)secret|ssl|tls|certificate`)
	missingSecret = regexp.MustCompile(`(?i)not found|does not exist|no object matching`)
	loaded        = regexp.MustCompile(`(?i)\b(adding|added|updating|updated|loaded)\b`)
	loggedPath    = regexp.MustCompile(`"[A-Z]+ (/[^ ?"]*)\S* HTTP/`)
	// loggedBackend matches the address to which a request was passed on.
	loggedBackend = regexp.MustCompile(`(?:upstream: "\w+://|dial tcp )\[?([0-9a-f.:]+?)\]?:\d+(?:[^\d:.a-f]|: |$)`)
	// headerMatcher matches the part of a rule of Traefik that holds a value.
	headerMatcher = regexp.MustCompile(`\b(Header|Query)(s?(?:Regexp)?)\(.*`)
)

// controllerComplaint returns the newest complaint of the controller that concerns the request and may still hold.
func (w *walk) controllerComplaint() (finding report.Finding, found bool) {
	if !w.FollowsLogs {
		return finding, false
	}
	var newest logline.Message
	for _, pod := range lists.First(lists.Filter(w.entrance.controller.Pods, snapshot.IsReady), controllerLogsRead) {
		messages := logline.Tail(w.Snap, pod)
		reader := w.newLogReader(messages)
		for _, message := range reader.withoutSolved(messages) {
			if message.IsTrouble() && !message.Time.Before(newest.Time) && reader.counts(message) {
				newest, found = message, true
			}
		}
	}
	if !found {
		return finding, false
	}
	return w.complaintFinding(newest), true
}

// logReader tells which messages of one controller concern one request.
type logReader struct {
	*entrance
	now time.Time
	// addresses are those that the Service and its backends have now.
	addresses []string
	// reloaded is the last time at which the controller had a reason to load its routes again.
	reloaded time.Time
	// namesRoute matches the ways in which controllers name the route, and namesTarget its host and its Service.
	namesRoute, namesTarget *regexp.Regexp
}

func (w *walk) newLogReader(messages []logline.Message) logReader {
	e, route := w.entrance, w.entrance.match.Route
	r := logReader{entrance: e, now: w.Snap.Time, reloaded: lastReload(w.Snap, route)}
	// The time of a dump is that of its newest object, and its logs may go on after that.
	if len(messages) > 0 && messages[len(messages)-1].Time.After(r.now) {
		r.now = messages[len(messages)-1].Time
	}
	if service := w.to.service; service != nil {
		r.addresses = lists.Map(service.Effective, func(address resolve.Address) string { return address.IP })
		r.addresses = append(r.addresses, service.Object.Spec.ClusterIPs...)
	}
	namespace, name := regexp.QuoteMeta(route.GetNamespace()), regexp.QuoteMeta(route.GetName())
	field := func(key, value string) string { return `(?i:` + key + `)"?[=:] ?"?` + value }
	router := namespace + "-" + name + `-[0-9a-f]{20}`
	if snapshot.KindOf(route) == kinds.Ingress {
		router = namespace + "-" + name + "-" + strings.ReplaceAll(regexp.QuoteMeta(e.host()), `\.`, "-") + `[\w-]*`
	}
	ofRoute := []string{
		namespace + "/" + name, `(\w+-)?` + router,
		field(`ingress|\w*route`, name) + `[^\w.-].*` + field("namespace", namespace),
	}
	ofRequest := []string{regexp.QuoteMeta(e.host())}
	if e.backend.Name != "" {
		ofRequest = append(ofRequest, regexp.QuoteMeta(e.backend.Namespace+"/"+e.backend.Name))
	}
	// Traefik adds the provider to the name of a Middleware in an error about a request, and not when it loads one.
	for _, middleware := range lists.Map(w.routes().MiddlewareNames(e.match), regexp.QuoteMeta) {
		ofRoute = append(ofRoute, field("middlewareName", middleware)+`("|$| \S+)`)
		ofRequest = append(ofRequest, field("middlewareName", middleware)+"@kubernetescrd")
	}
	r.namesRoute = anyWord(ofRoute...)
	r.namesTarget = anyWord(ofRequest...)
	return r
}

// lastReload returns the last change in a route's namespace that makes a controller load the route again.
func lastReload(snap *snapshot.Snapshot, route snapshot.Object) time.Time {
	namespace := route.GetNamespace()
	times := []time.Time{route.GetCreationTimestamp().Time}
	for _, slice := range snapshot.List[snapshot.Object](snap, kinds.EndpointSlice, namespace) {
		// A slice without this annotation gives the zero time.
		changed, _ := time.Parse(time.RFC3339, slice.GetAnnotations()[corev1.EndpointsLastChangeTriggerTime])
		times = append(times, changed)
	}
	middleware := kinds.Kind{Group: snapshot.KindOf(route).Group, Kind: "Middleware"}
	for _, kind := range []kinds.Kind{snapshot.KindOf(route), middleware} {
		for _, object := range snapshot.List[snapshot.Object](snap, kind, namespace) {
			times = append(times, object.GetCreationTimestamp().Time)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// anyWord matches any of some patterns, where it is not a part of a longer name.
func anyWord(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w.-])(` + strings.Join(patterns, "|") + `)($|[^\w.-])`)
}

func (e *entrance) host() string { return e.selection.Request.RoutedHost() }

// plainPath returns the start that all paths of the rule share.
func (e *entrance) plainPath() string {
	if pattern, err := regexp.Compile(e.match.Path); err == nil {
		start, _ := pattern.LiteralPrefix()
		return strings.TrimSuffix(start, "/")
	}
	return ""
}

// secretIn returns the name of the route's TLS Secret, if a text is about that.
func (e *entrance) secretIn(text string) (name string, found bool) {
	secret, hasSecret := e.match.TLSSecret(e.host())
	name = secret.Namespace + "/" + secret.Name
	return name, hasSecret && strings.Contains(text, name) && anyWord(regexp.QuoteMeta(name)).MatchString(text) &&
		aboutTLS.MatchString(strings.ReplaceAll(text, name, ""))
}

// withoutSolved leaves out the complaints about the route's Secret that come before a line which says it was loaded.
func (r logReader) withoutSolved(messages []logline.Message) []logline.Message {
	secret, hasSecret := r.match.TLSSecret(r.host())
	isAboutSecret := func(message logline.Message) bool {
		if !hasSecret || !message.Mentions(secret.Name) {
			return false
		}
		_, found := r.secretIn(strings.Join(message.Lines(), " "))
		return found
	}
	for i, message := range slices.Backward(messages) {
		if isAboutSecret(message) && !message.IsTrouble() && slices.ContainsFunc(message.Lines(), loaded.MatchString) {
			return append(slices.DeleteFunc(slices.Clone(messages[:i]), isAboutSecret), messages[i:]...)
		}
	}
	return messages
}

func (r logReader) counts(message logline.Message) bool {
	text := strings.Join(message.Lines(), " ")
	isRecent := message.Time.IsZero() || r.now.Sub(message.Time) <= requestErrorsLast
	// A controller repeats its complaints about a route whenever it loads its routes, and not in between.
	isOfLastLoad := message.Time.IsZero() || !message.Time.Add(reloadTakes).Before(r.reloaded)
	request := r.selection.Request
	_, isAboutSecret := r.secretIn(text)
	switch {
	case lostRights.MatchString(text):
		return isRecent
	case !isOfLastLoad:
		return false
	case isAboutSecret:
		return !request.IsPlain()
	case aboutEndpoints.MatchString(text), aboutStatus.MatchString(text):
		return false
	case r.namesRoute.MatchString(text):
		return !r.match.Disproves(text)
	case namesAnyRoute.MatchString(text):
		return false // another route may have the same host or Service
	}
	if path := loggedPath.FindStringSubmatch(text); path != nil && !strings.HasPrefix(path[1], r.plainPath()) {
		return false
	}
	if backend := loggedBackend.FindStringSubmatch(text); backend != nil && !slices.Contains(r.addresses, backend[1]) {
		return false // it is about an earlier Pod, or about another Service
	}
	return isRecent && message.IsError() && r.namesTarget.MatchString(text)
}

func (w *walk) complaintFinding(message logline.Message) report.Finding {
	mayBeFixed := " The log does not say if this is already fixed; `trace --send` does."
	if w.WillSend {
		mayBeFixed = ""
	}
	e, route := w.entrance, snapshot.Ref(w.entrance.match.Route)
	finding := report.Finding{
		Code: report.ControllerRejectsRoute, Severity: report.SeverityWarning, Since: message.Time,
		Subject: route, Objects: w.objects(route), Facts: w.quote(message), MayBeOver: true,
		Message: fmt.Sprintf("The controller of %s has logged an error that concerns it.", route),
		Fix:     &report.Fix{Summary: "Fix what the log names." + mayBeFixed},
	}
	for i, fact := range finding.Facts {
		hidden := headerMatcher.ReplaceAllString(fact.Value, "$1$2("+mask.Hidden+")")
		finding.Facts[i].Value = e.selection.Request.WithoutValues(hidden)
	}
	text := strings.Join(message.Lines(), " ")
	if secret, isAboutSecret := e.secretIn(text); isAboutSecret && missingSecret.MatchString(text) {
		finding.Code, finding.Reason = report.CertificateInvalid, report.ReasonSecretMissing
		finding.Message = fmt.Sprintf("The controller did not find Secret %s, so it has no certificate for %s.",
			secret, e.host())
		finding.Fix.Summary = "Create the Secret, with tls.crt and tls.key." + mayBeFixed
	} else if lostRights.MatchString(text) {
		finding.Message = "The API server refuses the route's controller, so it does not see changes."
		finding.Fix.Summary = "Give the controller's ServiceAccount back the rights that the log names."
	}
	return finding
}
