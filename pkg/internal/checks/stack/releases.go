package stack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
)

// This file knows which releases Elasticsearch can be upgraded between.

// parseVersion returns nil for what is not a version.
func parseVersion(version string) *semver.Version {
	parsed, err := semver.Parse(version)
	if err != nil {
		return nil
	}
	return &parsed
}

func versionText(version *semver.Version) string {
	if version == nil {
		return ""
	}
	return version.String()
}

// same reports whether both versions are known and equal.
func same(a, b *semver.Version) bool { return a != nil && b != nil && a.EQ(*b) }

// majors are the major versions whose way of upgrading is known, in order.
var majors = []uint64{2, 5, 6, 7, 8, 9}

// lastMinors has the last minor of each major. An upgrade to the next major must start from it.
var lastMinors = map[uint64]uint64{2: 4, 5: 6, 6: 8, 7: 17, 8: 19}

// An upgrade must go to a later release, and 9.0 came out together with 8.18. So 9.0 is
// reached from 8.18, and not from 8.19. ECK does not check this, or that 9.1 needs 8.19.
var (
	version90  = semver.Version{Major: 9}
	version818 = semver.Version{Major: 8, Minor: 18}
	version819 = semver.Version{Major: 8, Minor: 19}
)

func minor(version semver.Version) string { return fmt.Sprintf("%d.%d", version.Major, version.Minor) }

func sameMinor(a, b semver.Version) bool { return a.Major == b.Major && a.Minor == b.Minor }

// unknownMajor returns a major on the way between two versions about which nothing is known.
func unknownMajor(from, to semver.Version) (major uint64, found bool) {
	if from.Major >= to.Major {
		return 0, false
	}
	for _, end := range []uint64{to.Major, from.Major} {
		if !slices.Contains(majors, end) {
			return end, true
		}
	}
	return 0, false
}

// isOutOfOrder reports whether the higher version was released before the lower one.
func isOutOfOrder(from, to semver.Version) bool {
	return sameMinor(from, version819) && sameMinor(to, version90)
}

// stopsBetween returns the minor versions that Elasticsearch must pass through.
func stopsBetween(from, to semver.Version) []semver.Version {
	var stops []semver.Version
	from.Pre = nil
	for _, major := range majors {
		last, ended := lastMinors[major]
		if !ended || major < from.Major || major >= to.Major {
			continue
		}
		stop := semver.Version{Major: major, Minor: last}
		if major == version818.Major && sameMinor(to, version90) {
			stop = version818
		}
		if from.LT(stop) {
			stops = append(stops, stop)
		}
	}
	return stops
}

// isOneStep reports whether Elasticsearch can be upgraded directly between two versions, as far as we know.
func isOneStep(from, to semver.Version) bool {
	return len(stopsBetween(from, to)) == 0 && !isOutOfOrder(from, to) && !skipsMajor(from, to)
}

func skipsMajor(from, to semver.Version) bool {
	return slices.ContainsFunc(majors, func(major uint64) bool { return from.Major < major && major < to.Major })
}

// ParseRoute reads the target of a plan, and the releases to stop at, which it sorts. A stop must
// name one release: a command for 8.19 would have to guess the last number.
func ParseRoute(target string, via []string) (*semver.Version, semver.Versions, error) {
	if target == "" && len(via) > 0 {
		return nil, nil, errors.New("--via names a stop on the way to --target, so it needs --target too")
	}
	if target == "" {
		return nil, nil, nil
	}
	end, err := semver.ParseTolerant(target)
	if err != nil {
		return nil, nil, fmt.Errorf("the target version %q is not a version such as 8.19.4", target)
	}
	var stops semver.Versions
	for _, name := range via {
		stop := parseVersion(strings.TrimPrefix(name, "v"))
		switch {
		case stop == nil:
			return nil, nil, fmt.Errorf("the stop %q is not a version such as 8.19.4", name)
		case stop.GE(end):
			return nil, nil, fmt.Errorf("the stop %s is not below the target, %s", stop, end)
		}
		stops = append(stops, *stop)
	}
	semver.Sort(stops)
	for i, next := range slices.Concat(stops, semver.Versions{end})[1:] {
		if isOutOfOrder(stops[i], next) {
			return nil, nil, fmt.Errorf("%s cannot follow the stop %s, which came out later", next, stops[i])
		}
	}
	return &end, stops, nil
}
