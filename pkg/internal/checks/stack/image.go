package stack

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
)

// After the numbers, only Elastic's own pre-release marks are part of the version.
// The rest, as in 8.17.4-debian-12-r4, describes the packaging. A lone number is a
// build number or a floating major, and no version. A tag cannot hold a plus, so
// the build 8.17.4+build2025 has the tag 8.17.4.build2025.
var versionTag = regexp.MustCompile(`^v?(\d{1,3}(?:\.\d+){1,2})(-(?:SNAPSHOT|(?:alpha|beta|rc)\d+))?(?:[-_.].*)?$`)

// image is what an image reference says about the stack.
type image struct {
	reference string
	kind      string // empty if it is no part of the stack
	version   *semver.Version
	// exact is false for a tag such as 8.19, which moves with patch releases.
	exact bool
}

func parseImage(reference string) image {
	_, tag := traits.ImageName(reference)
	parsed := image{reference: reference, kind: traits.ProductInImage(reference)}
	if match := versionTag.FindStringSubmatch(tag); match != nil {
		dots := strings.Count(match[1], ".")
		if version, err := semver.Parse(match[1] + strings.Repeat(".0", 2-dots) + match[2]); err == nil {
			parsed.version = &version
			parsed.exact = dots == 2
		}
	}
	return parsed
}

// mayResolveTo reports whether a tag such as 8.19 may mean the exact version of another image.
func (i image) mayResolveTo(other image) bool {
	return i.version != nil && !i.exact && other.exact && sameMinor(*i.version, *other.version)
}

// stackImages returns the images of a Pod that are part of the stack, one of each kind.
func stackImages(spec *corev1.PodSpec) []image {
	var images []image
	for _, container := range snapshot.LongRunning(spec) {
		// explain looks at every Pod, and this is much quicker than parsing.
		isMarked := func(mark string) bool {
			return strings.Contains(container.Image, mark) || strings.Contains(container.Name, mark)
		}
		if !slices.ContainsFunc(Marks, isMarked) {
			continue
		}
		parsed := parseImage(container.Image)
		if parsed.kind == "" {
			parsed = ownImage(container, parsed)
		}
		i := slices.IndexFunc(images, func(seen image) bool { return seen.kind == parsed.kind })
		switch {
		case parsed.kind == "":
		case i < 0:
			images = append(images, parsed)
		case parsed.version != nil && (images[i].version == nil || parsed.version.LT(*images[i].version)):
			images[i] = parsed
		}
	}
	return images
}

// ownImage recognizes an image with a name of the user's own, by the name and the port of its container.
func ownImage(container *corev1.Container, parsed image) image {
	for _, product := range []*eck.Product{eck.Elasticsearch, eck.Kibana, eck.Logstash} {
		isHTTPPort := func(port corev1.ContainerPort) bool { return port.ContainerPort == product.HTTPPort }
		if container.Name == product.Container && slices.ContainsFunc(container.Ports, isHTTPPort) {
			parsed.kind = product.Name()
		}
	}
	// Such a tag may count the user's own builds. It is believed only if it looks like a release of the stack.
	const oldestMajor = 6
	if !parsed.exact || parsed.version.Major < oldestMajor || !slices.Contains(majors, parsed.version.Major) {
		parsed.version, parsed.exact = nil, false
	}
	return parsed
}

// mainImage returns the image of the container that runs an ECK product.
func mainImage(product *eck.Product, spec *corev1.PodSpec) image {
	for _, container := range spec.Containers {
		if container.Name == product.Container || product == eck.Beat && strings.HasSuffix(container.Name, "beat") {
			return parseImage(container.Image)
		}
	}
	return image{}
}

// PodVersion returns the stack version that a Pod runs, or "".
func PodVersion(pod *corev1.Pod) string {
	if id, ok := eck.Identify(pod.Namespace, pod.Labels); ok {
		return versionText(labeledVersion(id.Product, pod.Labels, &pod.Spec))
	}
	if images := stackImages(&pod.Spec); len(images) > 0 {
		return versionText(images[0].version)
	}
	return ""
}

// Marks are byte strings of which every Pod that counts for a version holds at
// least one, in a label or an image. A reader may skip Pods that hold none.
var Marks = []string{"elastic", "kibana", "logstash", "beat", "apm-server", "enterprise-search", "opensearch"}
