package podstate

import (
	"fmt"
	"testing"
)

func waitingFor(reason, message string) string {
	return fmt.Sprintf("state: {waiting: {reason: %s, message: %q}}", reason, message)
}

var creating = waitingFor("ContainerCreating", "")

func TestScheduling(t *testing.T) {
	pending := func(message, want, says string) scene {
		return scene{
			name: message, want: want, says: says,
			spec:   "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}, {name: s, secret: {}}]",
			status: fmt.Sprintf("conditions: [{type: PodScheduled, status: 'False', message: %q}]", message),
		}
	}
	play(t, []scene{
		pending("3 Insufficient cpu. preemption: no victims", "PodUnschedulable", "no Node fits"),
		pending("pod has unbound immediate PersistentVolumeClaims", "ClaimUnbound", "is not bound"),
		pending("3 node(s) didn't find available persistent volumes to bind", "ClaimUnbound", "no volume fits"),
		pending("3 node(s) did not have enough free storage", "ClaimUnbound", "has the storage"),
		pending("one or more pvc(s) bound to non-existent pv(s)", "ClaimUnbound", "no longer exists"),
		pending("1 node(s) had volume node affinity conflict", "PodUnschedulable", "tied to a zone"),
		pending("1 node(s) didn't match PersistentVolume's node affinity", "PodUnschedulable", "tied to a zone"),
		pending("1 node(s) exceed max volume count", "PodUnschedulable", "attach another"),
		pending("node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode",
			"PodUnschedulable", "another Pod holds"),
	})
}

func TestSandboxAndVolumes(t *testing.T) {
	noAddress := event(5, "FailedCreatePodSandBox", "no IP addresses available")
	multiAttach := event(40, "FailedAttachVolume", `Multi-Attach error for volume "a"`)
	stuck := func(name, want, says string, events ...string) scene {
		return scene{name: name, app: creating, events: events, want: want, says: says}
	}
	play(t, []scene{
		stuck("no address", "PodStarting SandboxFailed", "no IP addresses", noAddress),
		stuck("no Secret", "PodStarting SecretMissing", "Create Secret tls in namespace shop",
			event(9, "FailedMount", `MountVolume.SetUp failed for volume "v" : secret "tls" not found`),
			event(5, "FailedMount", "Unable to attach or mount volumes: timed out waiting for the condition")),
		stuck("no ConfigMap", "PodStarting ConfigMapMissing", "ConfigMap conf does not exist",
			event(9, "FailedMount", `configmap "conf" not found`)),
		stuck("no key", "PodStarting KeyMissing", "no key a.yml",
			event(9, "FailedMount", "configmap references non-existent config key: a.yml")),
		stuck("attached elsewhere", "PodStarting VolumeAttach", "another Node", multiAttach),
		stuck("only another volume attached", "PodStarting VolumeAttach", "",
			multiAttach, event(9, "SuccessfulAttachVolume", `succeeded for volume "b"`)),
		stuck("attached at last", "PodStarting", "", multiAttach, event(9, "SuccessfulAttachVolume", `volume "a"`)),
		{
			name: "a roll", age: 45, app: creating, events: []string{multiAttach},
			want: "PodStarting VolumeAttach starting",
		},
		{
			name: "young, with no address", age: 45, app: creating, events: []string{noAddress},
			want: "PodStarting SandboxFailed",
		},
		{
			name: "past the sandbox", age: 200, app: creating,
			events: []string{noAddress, event(2, "Pulling", "Pulling")},
			want:   "PodStarting starting", says: "being pulled", saysNot: "IP addresses",
		},
		{
			name: "the sandbox is there", age: 45, app: creating, events: []string{noAddress},
			want: "PodStarting starting",
			status: "conditions: [{type: PodReadyToStartContainers, status: 'True', " +
				"lastTransitionTime: " + ago(1) + "}]",
		},
	})
}

func TestAfterAReboot(t *testing.T) {
	lost := "state: {terminated: {reason: Unknown, exitCode: 255, finishedAt: " + ago(600) + "}}"
	initIs := func(status string) string {
		return "conditions: [{type: Initialized, status: 'True'}], " +
			"initContainerStatuses: [{name: init, " + status + "}]"
	}
	const withInit = "initContainers: [{name: init}]"
	noNetwork := []string{event(5, "FailedCreatePodSandBox", "no network")}
	play(t, []scene{
		{name: "no sandbox", app: lost, events: noNetwork, want: "PodStarting SandboxFailed"},
		{
			name: "no sandbox after a crash", app: crashed(1, 600, 1), events: noNetwork,
			want: "PodStarting SandboxFailed",
		},
		{name: "a crash after no sandbox", app: crashed(1, 2, 1), events: noNetwork, want: "ContainerCrashing"},
		{name: "no Event", app: lost, want: "PodStarting", says: "not started again"},
		{name: "init fails", app: lost, spec: withInit, status: initIs(crashed(1, 9, 1)), want: "InitContainerBlocked"},
		{
			name: "init hangs", app: lost, spec: withInit, status: initIs("state: {running: {}}"),
			want: "InitContainerBlocked",
		},
		{
			name: "init was collected", app: crashed(1, 9, 1), spec: withInit, status: initIs(creating),
			want: "ContainerCrashing",
		},
		{
			name: "warming up again", want: "ReadinessProbeFailing starting",
			app: "restartCount: 3, state: {running: {startedAt: " + ago(9) + "}}, " +
				"lastState: {terminated: {reason: Unknown, exitCode: 255, finishedAt: " + ago(30) + "}}",
		},
	})
}

func TestCreation(t *testing.T) {
	refused := func(message, reason, says string) scene {
		app := waitingFor("CreateContainerConfigError", message)
		return scene{name: message, app: app, want: "ContainerConfigError " + reason, says: says}
	}
	play(t, []scene{
		refused(`secret "db" not found`, "SecretMissing", "Secret db does not exist"),
		refused(`configmap "db" not found`, "ConfigMapMissing", "Create ConfigMap db"),
		refused("couldn't find key url in Secret shop/db", "KeyMissing", "Secret db has no key url"),
		refused("container has runAsNonRoot and image will run as root", "RunsAsRoot", "runAsUser"),
		refused("container has runAsNonRoot and image has non-numeric user (app)", "RunsAsRoot", "user's number"),
		refused("container's runAsUser breaks non-root policy", "RunsAsRoot", "runAsUser: 0"),
		{name: "a hook", app: waitingFor("PreStartHookError", "no cpus"), want: "ContainerConfigError", says: "hook"},
		{
			name: "no image for the Node", app: waitingFor("ErrImagePull", "no match for platform in manifest"),
			want: "ImagePullFailed WrongArchitecture",
		},
	})
}
