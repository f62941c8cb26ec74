package diagnose

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/spelling"
)

// This file is what common label keys and values mean. Whether a selector may
// be patched turns on it, so a doubtful word belongs among the peer words.

type wordSet map[string]bool

func wordsOf(text string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

func (set wordSet) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

var (
	// nameKeys say which application a Pod is.
	nameKeys = wordsOf("app name k8sapp application appname service servicename svc run workload deployment deploymentconfig clustername")
	// partKeys say which part or copy of an application a Pod is.
	partKeys = wordsOf("component tier type layer module process processtype instance release statefulsetname nodegroup pool nodepool")
	// sharedKeys are worn by many unrelated workloads.
	sharedKeys = wordsOf("managedby createdby heritage partof env environment stage team owner project tenant costcenter department org namespace cluster provider watched")
	// placeKeys are the shared keys that tell one installation from another.
	placeKeys = wordsOf("env environment stage tenant cluster")
	// releaseKeys change with each release of the same application.
	releaseKeys = wordsOf("chart chartversion podtemplatehash controllerrevisionhash podtemplategeneration confighash templatehash checksum commit gitcommit gitsha sha build hash")
	// podKeys are set by controllers and differ from Pod to Pod.
	podKeys = wordsOf("podname podindex controlleruid jobcompletionindex")

	// peerKeyWords and peerValueWords tell like Pods apart.
	peerKeyWords   = wordsOf("role roles leader active track primary master standby replica color colour slot canary ordinal shard zone ready serving traffic state status mode phase variant subset sealed writable readonly rollouts revision")
	peerValueWords = wordsOf("primary secondary master slave leader follower active passive standby replica replicas reader writer read write ro rw blue green canary stable preview")
	leaderWords    = wordsOf("primary master leader active")
	flagValues     = wordsOf("true false yes no on off enabled disabled")
	// environmentWords and sideJobWords, in a name, say which installation or which helper is meant.
	environmentWords = wordsOf("prod production prd staging stage stg dev development test qa uat sandbox")
	sideJobWords     = wordsOf("worker workers exporter celery sidekiq consumer scheduler cron migrate migration backup")
	// nameFiller pads the name of an object without saying whose it is.
	nameFiller = wordsOf("svc service headless hl lb nodeport clusterip deploy deployment sts statefulset ds daemonset rc")

	releaseValue = regexp.MustCompile(`\d+\.\d+|^[0-9a-f]{7,}$`)
	camelHump    = regexp.MustCompile(`([a-z])([A-Z])`)
)

// keyName is a label key without its prefix, case and separators.
func keyName(key string) string { return spelling.Fold(path.Base(key)) }

func isNameKey(key string) bool {
	name := keyName(key)
	return nameKeys[name] || name == "cluster" && strings.Contains(key, "/") // an operator's, such as cnpg.io/cluster
}

// isGeneric reports whether sharing a label says little about being the same application.
func isGeneric(key, value string) bool {
	name := keyName(key)
	return !isNameKey(key) && (partKeys[name] || sharedKeys[name] || releaseKeys[name] || name == "version" || tellsPeersApart(key, value))
}

// changesWithRelease reports whether a label has a new value in each release.
// version=1.4.2 does; version=v2 names a subset that runs beside v1.
func changesWithRelease(key, value string) bool {
	name := keyName(key)
	if releaseKeys[name] { // but not build=canary
		return !peerValueWords[strings.ToLower(value)]
	}
	return (strings.HasSuffix(name, "version") || name == "revision") && releaseValue.MatchString(value) || key == eck.SchemeLabel
}

func keyWords(key string) []string {
	return spelling.Words(camelHump.ReplaceAllString(path.Base(key), "$1-$2"))
}

// tellsPeersApart reports whether a label picks some Pods out of several alike.
func tellsPeersApart(key, value string) bool {
	switch {
	case isNameKey(key) || changesWithRelease(key, value):
		return false
	case podKeys[keyName(key)] || keyName(key) == "version" || strings.HasPrefix(key, eck.RolePrefix):
		return true
	}
	return peerKeyWords.hasAny(keyWords(key)) || peerValueWords.hasAny(spelling.Words(value)) || flagValues[strings.ToLower(value)]
}

// isLeader reports whether the labels of a Pod mark it as the elected one.
func isLeader(labels map[string]string) bool {
	for key, value := range labels {
		words := keyWords(key)
		flagged := leaderWords.hasAny(words) && flagValues[value] && value != "false" && !strings.HasPrefix(key, eck.RolePrefix)
		if flagged || peerKeyWords.hasAny(words) && leaderWords[strings.ToLower(value)] {
			return true
		}
	}
	return false
}

// coreName is the name of an object without filler: web-svc and web-deployment are both web.
func coreName(name string) string {
	words := spelling.Words(name)
	if core := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return nameFiller[word] }); len(core) > 0 {
		words = core
	}
	return spelling.Fold(strings.Join(words, "-"))
}
