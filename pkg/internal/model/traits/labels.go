package traits

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Lifetime says for how long the Pods of a workload keep the value of a label.
type Lifetime int

const (
	// Lasting labels stay the same from Pod to Pod and from deploy to deploy.
	Lasting Lifetime = iota
	// MayChange is for a label that could be either. For example, version=v2 may
	// become v3 with the next deploy, or may name a subset that runs beside v1.
	MayChange
	// PerDeploy labels get a new value with each deploy: a commit, a hash, a build or a version.
	PerDeploy
	// PerPod labels name one Pod of a set, or one run of a Job.
	PerPod
)

// RolloutsHashLabel is how Argo Rollouts tells the revisions of a workload apart.
const RolloutsHashLabel = "rollouts-pod-template-hash"

// controllerLabels are added to Pods by their controllers, so no Pod template has them.
var controllerLabels = map[string]Lifetime{
	appsv1.DefaultDeploymentUniqueLabelKey: PerDeploy,
	appsv1.ControllerRevisionHashLabelKey:  PerDeploy,
	"pod-template-generation":              PerDeploy,
	RolloutsHashLabel:                      PerDeploy,
	appsv1.StatefulSetPodNameLabel:         PerPod,
	appsv1.PodIndexLabel:                   PerPod,
	batchv1.ControllerUidLabel:             PerPod,
	batchv1.JobNameLabel:                   PerPod,
	batchv1.JobCompletionIndexAnnotation:   PerPod,
	"controller-uid":                       PerPod,
	"job-name":                             PerPod,
}

var (
	// deployWords, as the last word of a key, say that each deploy sets the label anew.
	deployWords = spelling.SetOf("chart hash checksum digest commit sha build gitcommit gitsha confighash")
	// versionWords, anywhere in a key, say that a deploy may change the label.
	versionWords = spelling.SetOf(`version revision rev tag commit sha hash checksum build git pipeline image
		timestamp date time deployed generation`)

	releaseNumber = regexp.MustCompile(`\d+\.\d+`)
	// generatedValue matches a commit, a hash, a timestamp or a date.
	generatedValue = regexp.MustCompile(`(^|[-_.])[0-9a-f]{7,}$|\d{4}-\d\d-\d\d`)
	camelHump      = regexp.MustCompile(`([a-z])([A-Z])`)
)

// isGeneratedValue counts the hexadecimal digits first, which is much quicker and rules out most values.
func isGeneratedValue(value string) bool {
	const shortCommit = 7
	digits := 0
	for _, c := range []byte(value) {
		if '0' <= c && c <= '9' || 'a' <= c && c <= 'f' {
			digits++
		}
	}
	return digits >= shortCommit && generatedValue.MatchString(value)
}

// KeyWords returns the words of a label's key, without its prefix and in lower case.
func KeyWords(key string) []string {
	name := path.Base(key)
	if name != strings.ToLower(name) {
		name = camelHump.ReplaceAllString(name, "$1-$2")
	}
	return spelling.Words(name)
}

// IsSetByController reports whether Pods get a label from their controller, and not from their template.
func IsSetByController(key string) bool { return controllerLabels[key] != Lasting }

// LifetimeOf says for how long a label keeps its value.
func LifetimeOf(key, value string) Lifetime {
	if IsSetByController(key) {
		return controllerLabels[key]
	}
	words := KeyWords(key)
	if len(words) == 0 {
		return Lasting
	}
	last := words[len(words)-1]
	hasDigits := strings.ContainsAny(value, "0123456789")
	isGenerated := hasDigits && isGeneratedValue(value)
	isVersion := strings.HasSuffix(last, "version") || last == "revision"
	switch {
	case slices.Equal(words, []string{"pod", "name"}), slices.Equal(words, []string{"pod", "index"}):
		return PerPod
	case key == eck.SchemeLabel: // it follows a setting of the resource
		return PerDeploy
	case deployWords[last] && (hasDigits || last != "build"): // build=canary names a subset
		return PerDeploy
	case isVersion && (isGenerated || releaseNumber.MatchString(value)):
		return PerDeploy
	case isVersion, isGenerated, hasDigits && (versionWords.HasAny(words) || releaseNumber.MatchString(value)):
		return MayChange
	}
	return Lasting
}

// LastingLabels returns the labels that are not known to change from Pod to Pod or from deploy to deploy.
func LastingLabels(labels map[string]string) map[string]string {
	lasting := map[string]string{}
	maps.Copy(lasting, labels)
	maps.DeleteFunc(lasting, func(key, value string) bool { return LifetimeOf(key, value) >= PerDeploy })
	return lasting
}
