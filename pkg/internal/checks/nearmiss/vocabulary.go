package nearmiss

import (
	"path"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file says what common label keys and values mean. That decides whether a selector
// may be patched. If in doubt, add a word to the peer words, which prevent a patch.

var (
	// nameKeys say which application a Pod is.
	nameKeys = spelling.SetOf(`app name k8sapp application appname service servicename svc run workload
		deployment deploymentconfig clustername`)
	// partKeys say which part or copy of an application a Pod is.
	partKeys = spelling.SetOf(`component tier type layer module process processtype instance release
		statefulsetname nodegroup pool nodepool`)
	// sharedKeys are common to many unrelated workloads.
	sharedKeys = spelling.SetOf(`managedby createdby heritage partof env environment stage team owner project
		tenant costcenter department org namespace cluster provider watched`)
	// placeKeys are the shared keys that tell one installation from another.
	placeKeys = spelling.SetOf("env environment stage tenant cluster")

	// peerKeyWords and peerValueWords mark the labels that select some Pods of one workload.
	peerKeyWords = spelling.SetOf(`role roles leader active track primary master standby replica color colour slot
		canary ordinal shard zone ready serving traffic state status mode phase variant subset sealed writable
		readonly rollouts revision`)
	peerValueWords = spelling.SetOf(`primary secondary master slave leader follower active passive standby replica
		replicas reader writer read write ro rw blue green canary stable preview`)
	colorWords  = spelling.SetOf("blue green")
	leaderWords = spelling.SetOf("primary master leader active")
	yesWords    = spelling.SetOf("true yes on enabled")
	noWords     = spelling.SetOf("false no off disabled")

	// environmentWords and sideJobWords, in a name, say which installation or which helper is meant.
	environmentWords = spelling.SetOf("prod production prd staging stage stg dev development test qa uat sandbox")
	sideJobWords     = spelling.SetOf(`worker workers exporter celery sidekiq consumer scheduler cron migrate
		migration backup debug shell toolbox`)
	// genericNameWords are parts of an object's name that do not say which application it is.
	genericNameWords = spelling.SetOf(`svc service headless hl lb nodeport clusterip deploy deployment sts statefulset
		ds daemonset rc`)
)

// keyName is a label key without its prefix, case and separators.
func keyName(key string) string { return spelling.Fold(path.Base(key)) }

func isNameKey(key string) bool {
	name := keyName(key)
	// With a prefix it is an operator's, such as cnpg.io/cluster.
	return nameKeys[name] || name == "cluster" && strings.Contains(key, "/")
}

// hasOwnPrefix reports whether a key belongs to some product, and not to Kubernetes or to everyone.
func hasOwnPrefix(key string) bool {
	return strings.Contains(key, "/") && !strings.Contains(key, "kubernetes.io/")
}

func hasNameKey(labels map[string]string) bool {
	return hasKey(labels, isNameKey)
}

func hasKey(labels map[string]string, matches func(key string) bool) bool {
	for key := range labels {
		if matches(key) {
			return true
		}
	}
	return false
}

func isFlag(value string) bool {
	value = strings.ToLower(value)
	return yesWords[value] || noWords[value]
}

// isGeneric reports whether sharing a label says little about being the same application.
func isGeneric(key, value string) bool {
	if isNameKey(key) {
		return false
	}
	name := keyName(key)
	return partKeys[name] || sharedKeys[name] || changesWithRelease(key, value) || selectsSomePeers(key, value)
}

// changesWithRelease reports whether a label has a new value in each release, so that a selector can do without it.
// The hash of Argo Rollouts is left out: its controller puts it in selectors to pick the canary or the stable Pods.
func changesWithRelease(key, value string) bool {
	return traits.LifetimeOf(key, value) == traits.PerDeploy && key != traits.RolloutsHashLabel
}

func namesOnePod(key string) bool { return traits.LifetimeOf(key, "") == traits.PerPod }

// selectsSomePeers reports whether a label selects only some Pods of one workload, such as the primary.
func selectsSomePeers(key, value string) bool {
	switch {
	case isNameKey(key) || changesWithRelease(key, value):
		return false
	case namesOnePod(key) || keyName(key) == "version" || strings.HasPrefix(key, eck.RolePrefix):
		return true
	}
	return peerKeyWords.HasAny(traits.KeyWords(key)) || peerValueWords.HasAny(spelling.Words(value)) || isFlag(value)
}

// IsLeader reports whether the labels of a Pod mark it as the elected one.
func IsLeader(labels map[string]string) bool {
	for key, value := range labels {
		if marksLeader(key, value) {
			return true
		}
	}
	return false
}

// marksLeader is true for leader=yes and for role=primary.
func marksLeader(key, value string) bool {
	words, value := traits.KeyWords(key), strings.ToLower(value)
	if leaderWords.HasAny(words) && yesWords[value] {
		return !strings.HasPrefix(key, eck.RolePrefix) // node-master=true means eligible, not elected
	}
	return peerKeyWords.HasAny(words) && leaderWords[value]
}

// OnlySharedLabels is true for a selector that every workload of a team would match.
func OnlySharedLabels(selector map[string]string) bool {
	return !hasKey(selector, func(key string) bool { return !sharedKeys[keyName(key)] || isNameKey(key) })
}

// PicksOnePod reports whether a selector names a single Pod of a set.
func PicksOnePod(selector map[string]string) bool { return hasKey(selector, namesOnePod) }

// IsSideJob reports whether a name is that of a worker, an exporter or the like.
func IsSideJob(name string) bool { return sideJobWords.HasAny(spelling.Words(name)) }

// coreName is the name of an object without generic words: web-svc and web-deployment are both web.
func coreName(name string) string {
	words := spelling.Words(name)
	core := lists.Filter(words, func(word string) bool { return !genericNameWords[word] })
	if len(core) > 0 {
		words = core
	}
	return spelling.Fold(strings.Join(words, "-"))
}

// wordsInOnlyOne returns the words that a has and b lacks, and the reverse.
func wordsInOnlyOne(a, b string) []string {
	inA, inB := spelling.Words(a), spelling.Words(b)
	return lists.Filter(slices.Concat(inA, inB), func(word string) bool {
		return !slices.Contains(inA, word) || !slices.Contains(inB, word)
	})
}
