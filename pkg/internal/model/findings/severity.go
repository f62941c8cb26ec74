package findings

import "kubectl-es-services/pkg/report"

// IsError reports whether a finding is an error.
func IsError(finding report.Finding) bool { return finding.Severity == report.SeverityError }

// IsFault reports whether a finding is an error or a warning.
func IsFault(finding report.Finding) bool { return finding.Severity.AtLeast(report.SeverityWarning) }
