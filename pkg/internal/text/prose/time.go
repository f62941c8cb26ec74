package prose

import (
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

// Time returns "2026-01-02 15:04 UTC".
func Time(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 MST") }

// ForHowLong returns " for 5m". It returns "" if the start is not known, or was less than a minute ago.
func ForHowLong(start, now time.Time) string {
	if start.IsZero() || now.Sub(start) < time.Minute {
		return ""
	}
	return " for " + duration.ShortHumanDuration(now.Sub(start))
}
