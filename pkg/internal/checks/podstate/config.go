package podstate

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// The reasons for which a container waits before it has been created.
var (
	pullFailures = []string{
		"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError",
		"RegistryUnavailable", "SignatureValidationFailed",
	}
	creationFailures = []string{
		"CreateContainerConfigError", "CreateContainerError", "PreCreateHookError", "PreStartHookError",
	}
)

func (e examination) pullFailed(c container) State {
	state := c.state(report.ImagePullFailed, "")
	state.Problem = "image " + c.spec.Image + " cannot be pulled"
	state.Advice = "Check the image's name and tag, and the pull secret."
	message := cmp.Or(messageOf(e.event(c.spec.Name, "pull image", "Failed")), c.waiting().Message, c.waiting().Reason)
	state.add("container", c.spec.Name)
	state.quote("kubelet", message)
	state.Outlook = e.pullOutlook(c.waiting().Reason, message)
	missingSecret := e.event("", "", "FailedToRetrieveImagePullSecret")
	isRefused := spelling.ContainsAny(strings.ToLower(message), "unauthorized", "forbidden", "denied", "no basic auth")
	switch {
	case spelling.ContainsAny(message, "no match for platform", "no matching manifest for"):
		state.Reason = report.WrongArchitecture
		state.Advice = "Build the image for the Node's architecture, or select Nodes by kubernetes.io/arch."
	case spelling.ContainsAny(message, ": not found", "manifest unknown"):
		state.Advice = "The registry does not have this image. Correct its name or its tag, or push it."
	case spelling.ContainsAny(message, "toomanyrequests", "Too Many Requests"):
		state.Advice = "The registry limits the number of pulls. Log in with a pull secret, or use a mirror."
	case spelling.ContainsAny(message, "dial tcp", "x509: "):
		state.Advice = "Check the registry's name, and that Node " + e.pod.Spec.NodeName +
			" can reach it and trusts it."
	case isRefused && missingSecret != nil:
		state.quote("event", missingSecret.Message)
		state.Advice = "Create the pull secret that the Event names in namespace " + e.pod.Namespace +
			", or correct its name in imagePullSecrets."
	case isRefused:
		state.Advice = "The registry refuses the pull. Check the image's name, and that imagePullSecrets " +
			"names a Secret with a valid login."
	}
	return state
}

func (e examination) notCreated(c container) State {
	state := c.state(report.ContainerConfigError, "cannot be created")
	state.Advice = "Correct what the kubelet names, in the Pod template or on the Node."
	message := cmp.Or(c.waiting().Message, messageOf(e.event(c.spec.Name, "", "Failed")), c.waiting().Reason)
	message, _, _ = strings.Cut(message, ` (pod: "`)
	state.quote("kubelet", message)
	switch {
	case strings.HasSuffix(c.waiting().Reason, "HookError"):
		state = c.state(report.ContainerConfigError, "is stopped by a hook of the kubelet before it starts")
		state.quote(c.waiting().Reason, message)
		state.Advice = "The hook is the kubelet's own, not the Pod's. Check the kubelet's log on " +
			e.pod.Spec.NodeName + ", and its CPU, memory and device managers."
	case strings.Contains(message, "runAsUser breaks non-root policy"):
		state.Reason = report.RunsAsRoot
		state.Advice = "runAsNonRoot forbids runAsUser: 0. Set securityContext.runAsUser to another number."
	case strings.Contains(message, "runAsNonRoot and image has non-numeric user"):
		state.Reason = report.RunsAsRoot
		state.Advice = "runAsNonRoot cannot check a user's name. Set securityContext.runAsUser to that user's number."
	case strings.Contains(message, "runAsNonRoot"):
		state.Reason = report.RunsAsRoot
		state.Advice = "runAsNonRoot forbids the image's user, root. Set securityContext.runAsUser to a number " +
			"other than 0, or use an image that has such a user."
	case lacksCommand(message), strings.Contains(message, "no command specified"):
		state.Reason = report.CommandNotFound
		state.Advice = commandAdvice
	default:
		e.nameWhatIsMissing(&state, message)
	}
	return state
}

// The kubelet's messages for an object or a key that a Pod needs and that does not exist.
var (
	missingObject    = regexp.MustCompile(`(secret|configmap)s? "([^"]+)" not found`)
	missingKey       = regexp.MustCompile(`couldn't find key (\S+) in (Secret|ConfigMap) (?:[^/\s]+/)?(\S+)`)
	missingVolumeKey = regexp.MustCompile(`references non-existent (secret|config) key: (\S+)`)
)

// nameWhatIsMissing describes the state for a Secret, ConfigMap or key that the kubelet's message names.
func (e examination) nameWhatIsMissing(state *State, message string) (named bool) {
	kindOf := map[string]string{"secret": "Secret", "configmap": "ConfigMap", "config": "ConfigMap"}
	object := missingObject.FindStringSubmatch(message)
	key := missingKey.FindStringSubmatch(message)
	volumeKey := missingVolumeKey.FindStringSubmatch(message)
	const keyAdvice = "Add the key, or correct its name in the Pod template. The kubelet then tries again."
	switch {
	case object != nil:
		kind := kindOf[object[1]]
		state.Reason = report.SecretMissing
		if kind == "ConfigMap" {
			state.Reason = report.ConfigMapMissing
		}
		state.Problem = fmt.Sprintf("%s %s does not exist", kind, object[2])
		state.Advice = fmt.Sprintf("Create %s %s in namespace %s, or correct its name in the Pod template. "+
			"The kubelet then tries again.", kind, object[2], e.pod.Namespace)
	case key != nil:
		state.Reason = report.KeyMissing
		state.Problem = fmt.Sprintf("%s %s has no key %s", key[2], key[3], key[1])
		state.Advice = keyAdvice
		state.Related = []report.Object{{APIVersion: "v1", Kind: key[2], Namespace: e.pod.Namespace, Name: key[3]}}
	case volumeKey != nil:
		state.Reason = report.KeyMissing
		state.Problem = fmt.Sprintf("a mounted %s has no key %s", kindOf[volumeKey[1]], volumeKey[2])
		state.Advice = keyAdvice
	default:
		return false
	}
	return true
}
