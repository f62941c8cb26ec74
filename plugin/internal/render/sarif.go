package render

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// This file writes findings in SARIF 2.1.0, which code review tools show beside the lines of a file.

// SARIFLog is the top of a SARIF file. It has only the fields that we fill.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               report.Code `json:"id"`
	ShortDescription sarifText   `json:"shortDescription"`
	FullDescription  sarifText   `json:"fullDescription"`
	Help             sarifText   `json:"help"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID           report.Code     `json:"ruleId"`
	Level            string          `json:"level"`
	Message          sarifText       `json:"message"`
	BaselineState    string          `json:"baselineState,omitempty"`
	Locations        []sarifLocation `json:"locations"`
	RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	Physical *sarifPlace   `json:"physicalLocation,omitempty"`
	Logical  []sarifObject `json:"logicalLocations"`
}

type sarifPlace struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Region struct {
		StartLine int `json:"startLine"`
	} `json:"region"`
}

type sarifObject struct {
	Name     string `json:"name"`
	FullName string `json:"fullyQualifiedName"`
	Kind     string `json:"kind"`
}

var sarifLevels = map[report.Severity]string{
	report.SeverityError: "error", report.SeverityWarning: "warning", report.SeverityInfo: "note",
}

// SARIF returns the findings of a report. compares is true if the report says which of them are new.
func SARIF(result *report.Services, compares bool) SARIFLog {
	run := sarifRun{Results: []sarifResult{}}
	for _, fault := range distinctFaults(result) {
		run.Results = append(run.Results, sarifResultOf(fault, compares))
	}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "kubectl-es-services", []sarifRule{}
	for _, info := range report.Catalogue() {
		if slices.ContainsFunc(run.Results, func(found sarifResult) bool { return found.RuleID == info.Code }) {
			driver.Rules = append(driver.Rules,
				sarifRule{info.Code, sarifText{string(info.Code)}, sarifText{info.Meaning}, sarifText{info.Action}})
		}
	}
	failed := slices.ContainsFunc(result.Unread, func(unread report.Unread) bool { return !unread.Forbidden })
	invocation := sarifInvocation{ExecutionSuccessful: !failed && len(result.Unanswered) == 0}
	for _, note := range result.Notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage(note)})
	}
	run.Invocations = []sarifInvocation{invocation}
	return SARIFLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

func sarifResultOf(fault distinctFault, compares bool) sarifResult {
	finding := fault.finding
	lines := []string{joined(" ", fault.context, qualified(fault.subject)+":", finding.Message)}
	lines = append(lines, finding.Evidence...)
	if len(fault.affected) > 0 {
		var names []string
		for _, object := range fault.affected {
			names = append(names, qualified(object))
		}
		lines = append(lines, "It affects: "+Style{}.few(slices.Compact(names), 8))
	}
	if finding.Fix != nil {
		lines = append(lines, "Fix: "+finding.Fix.Summary)
	}
	result := sarifResult{
		RuleID: finding.Code, Level: sarifLevels[finding.Severity], Message: sarifMessage(strings.Join(lines, "\n")),
	}
	switch {
	case compares && finding.New:
		result.BaselineState = "new"
	case compares:
		result.BaselineState = "unchanged"
	}
	locations := finding.Locations
	if len(locations) == 0 {
		locations = []report.Location{{Object: fault.subject}}
	}
	result.Locations = []sarifLocation{sarifLocationOf(locations[0])}
	for _, related := range locations[1:] {
		result.RelatedLocations = append(result.RelatedLocations, sarifLocationOf(related))
	}
	return result
}

// sarifMessage keeps text from the cluster from becoming a link, which SARIF writes as Markdown does.
func sarifMessage(text string) sarifText {
	return sarifText{strings.ReplaceAll(Lines(text), "](", `\](`)}
}

func sarifLocationOf(at report.Location) sarifLocation {
	location := sarifLocation{Logical: []sarifObject{{at.Object.Name, qualified(at.Object), "resource"}}}
	file, line := at.File, at.Line
	if file == report.StandardInput { // a render that was piped in is in no repository, but its template is
		file, line = at.Template, 1
	}
	if file == "" {
		return location
	}
	address := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	location.Physical = &sarifPlace{}
	location.Physical.Artifact.URI = address.String()
	location.Physical.Region.StartLine = cmp.Or(line, 1)
	return location
}
