package files

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/esapi"
	"kubectl-es-services/pkg/internal/source/files/archive"
)

// This file knows where the tools that gather evidence put things.

var (
	// A troubleshoot.sh bundle has cluster-resources/KIND/NAMESPACE.json.
	bundleList = regexp.MustCompile(`(?:^|/)cluster-resources/([a-z-]+)(?:/([a-z0-9-]+))?\.json$`)
	// must-gather has namespaces/NAMESPACE/GROUP/KIND.yaml.
	mustGatherList = regexp.MustCompile(`(?:^|/)namespaces/([^/]+)/(?:core|apps|batch|[^/]+\.[^/]+)/([^/]+)\.yaml$`)
	// mustGatherPod repeats a Pod of the list, as it was a little later.
	mustGatherPod = regexp.MustCompile(`(?:^|/)namespaces/[^/]+/pods/[^/]+/[^/]+\.yaml$`)
	// inBundle matches a path in either. Many files there are not Kubernetes objects.
	inBundle = regexp.MustCompile(`(?:^|[/:])(cluster-resources/|cluster-scoped-resources/|support-bundle|must-gather)`)
	// productFile is a path from the top of eck-diagnostics to what a product said of itself.
	productFile = regexp.MustCompile(`^[^/]+/(elasticsearch|kibana|logstash|agent)/[^/]+/`)

	markedLog     = regexp.MustCompile(`(?:^|/)(?:([^/]+)/(?:pod/)?)?([^/]+)/(previous-)?logs\.txt$`)
	mustGatherLog = regexp.MustCompile(`(?:^|/)namespaces/([^/]+)/pods/([^/]+)/([^/]+)/[^/]+/logs/` +
		`(?:current|(previous))(?:\.insecure)?\.log$`)
	bundleLog = regexp.MustCompile(`(?:^|/)cluster-resources/pods/logs/([^/]+)/([^/]+)/([^/]+?)(-previous)?\.log$`)

	elasticsearchFile = regexp.MustCompile(`(?:^|/)([^/]+)/elasticsearch/([^/]+)/(.+)$`)
)

var toSlashes = strings.NewReplacer(`\`, "/", ":", "/")

// fullPath has slashes on every system, and also the folders that the user named.
func fullPath(file archive.File) string { return toSlashes.Replace(file.Tree) + file.Path }

// scopeOfFile returns the objects that a file holds, going by its path.
func scopeOfFile(file archive.File) (snapshot.Scope, bool) {
	// eck-diagnostics and cluster-info dump have NAMESPACE/KIND.json.
	name, namespace := path.Base(fullPath(file)), path.Base(path.Dir(file.Path))
	if found := bundleList.FindStringSubmatch(fullPath(file)); found != nil {
		name, namespace = found[1], found[2]
	} else if found := mustGatherList.FindStringSubmatch(fullPath(file)); found != nil {
		name, namespace = found[2], found[1]
	}
	named := kindNamed(name)
	switch {
	case named == nil || strings.HasSuffix(namespace, "-errors"):
		return snapshot.Scope{}, false
	case named.ClusterScoped || namespace == ".":
		namespace = ""
	}
	return snapshot.In(named.Kind, namespace), true
}

// kindNamed returns the kind that a file or a folder is named after, or nil.
func kindNamed(name string) *kinds.Descriptor {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	stem = strings.ReplaceAll(stem, "-", "")
	if stem == "pvcs" {
		return kinds.Of(kinds.Claim)
	}
	kind, found := kinds.Named(stem)
	if !found || slices.Contains(kinds.Of(kind).ShortNames, stem) {
		return nil
	}
	return kinds.Of(kind)
}

// isProductFile goes by the path from the top of eck-diagnostics, whatever the folders above that are called.
func (c *collector) isProductFile(file archive.File) bool {
	return slices.ContainsFunc(c.diagnostics, func(top string) bool {
		below, ok := strings.CutPrefix(file.Name(), top)
		return ok && productFile.MatchString(below)
	})
}

// isInDiagnostics reports whether a file is among those that a tool gathered.
func (c *collector) isInDiagnostics(name string) bool {
	return inBundle.MatchString(name) ||
		slices.ContainsFunc(c.diagnostics, func(top string) bool { return strings.HasPrefix(name, top) })
}

// logOfFile returns the log that a file holds. If that is marked, the file may
// hold several, and only the marks are sure to say whose they are.
func logOfFile(file archive.File) (question snapshot.Question, marked, ok bool) {
	var owner []string // namespace, Pod, container, and anything if the log is a previous one
	switch path.Ext(file.Path) {
	case ".txt":
		if found := markedLog.FindStringSubmatch(fullPath(file)); found != nil {
			owner = []string{found[1], found[2], "", found[3]}
		}
	case ".log":
		for _, layout := range []*regexp.Regexp{mustGatherLog, bundleLog} {
			if found := layout.FindStringSubmatch(fullPath(file)); found != nil {
				owner = found[1:]
			}
		}
	}
	if owner == nil {
		return question, false, false
	}
	question = snapshot.Question{Topic: snapshot.CurrentLog, Namespace: owner[0], Pod: owner[1], Container: owner[2]}
	if owner[3] != "" {
		question.Topic = snapshot.PreviousLog
	}
	return question, question.Container == "", true
}

// answerOfFile returns the question to Elasticsearch that a file answers. Its Pod is the name of the resource.
func answerOfFile(file archive.File) (snapshot.Question, bool) {
	found := elasticsearchFile.FindStringSubmatch(file.Path)
	if found == nil {
		return snapshot.Question{}, false
	}
	question := snapshot.Question{
		Topic: snapshot.ElasticsearchFile, Namespace: found[1], Resource: found[2], File: found[3],
	}
	return question, slices.Contains(esapi.APIs, esapi.API(question.File))
}
