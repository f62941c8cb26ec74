package snapshot

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
)

// NewestMinor is the newest Kubernetes release whose controllers were observed.
const NewestMinor = 34

// Release is a Kubernetes 1.x release.
type Release struct {
	Minor int
	// Assumed is true if neither the server, the input nor the user named it.
	Assumed bool
}

// ParseRelease reads 1.30, v1.30.4 and v1.30.4-eks-a737599.
func ParseRelease(text string) (Release, error) {
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 || parsed.Minor() == 0 {
		return Release{}, fmt.Errorf("%q is not a Kubernetes release such as 1.%d", text, NewestMinor)
	}
	return Release{Minor: int(parsed.Minor())}, nil
}

func (r Release) String() string { return fmt.Sprintf("1.%d", r.Minor) }
