package snapshot

import (
	appsv1 "k8s.io/api/apps/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// WorkloadScopes returns what to read in order to know every workload of a namespace. It leaves
// out the ReplicaSets of Deployments, which tell of no other workload and can outweigh the Pods.
func WorkloadScopes(namespace string) []Scope {
	var scopes []Scope
	for _, kind := range kinds.Workloads {
		scope := In(kind, namespace)
		if kind == kinds.ReplicaSet {
			scope.Selector = "!" + appsv1.DefaultDeploymentUniqueLabelKey
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// WantWorkloads is Want for every workload of a namespace.
func (s *Snapshot) WantWorkloads(namespace string) bool {
	all := true
	for _, scope := range WorkloadScopes(namespace) {
		all = s.Want(scope) && all
	}
	// Deployments that cannot be read are known by their ReplicaSets.
	if access, _ := s.Access(In(kinds.Deployment, namespace)); access.Problem != "" {
		s.Want(In(kinds.ReplicaSet, namespace))
	}
	return all
}
