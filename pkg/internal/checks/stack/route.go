package stack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
)

// majors are the major versions whose way of upgrading is known, in order.
var majors = []uint64{2, 5, 6, 7, 8, 9}

// lastMinors are where each major ends, and so from where the next is reached.
var lastMinors = map[uint64]uint64{2: 4, 5: 6, 6: 8, 7: 17, 8: 19}

// 9.0 came out with 8.18, and an upgrade must go to a later release. So it alone
// is not reached from the end of the major before. ECK checks neither this, nor
// that 9.1 needs 8.19.
var (
	firstOfNine   = semver.Version{Major: 9}
	stopBeforeIt  = semver.Version{Major: 8, Minor: 18}
	releasedLater = semver.Version{Major: 8, Minor: 19}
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

// isOutOfOrder reports whether the higher version is the older release.
func isOutOfOrder(from, to semver.Version) bool {
	return sameMinor(from, releasedLater) && sameMinor(to, firstOfNine)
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
		if major == stopBeforeIt.Major && sameMinor(to, firstOfNine) {
			stop = stopBeforeIt
		}
		if from.LT(stop) {
			stops = append(stops, stop)
		}
	}
	return stops
}

// isOneStep reports whether nothing that is known stands between two versions.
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
		stop := parse(strings.TrimPrefix(name, "v"))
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
