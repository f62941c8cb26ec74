package kinds

import networkingv1 "k8s.io/api/networking/v1"

// NetworkPolicy is the kind of Kubernetes' own policies.
var NetworkPolicy = describe(Descriptor{
	Kind:     Kind{Group: "networking.k8s.io", Kind: "NetworkPolicy"},
	Resource: "networkpolicies", Plural: "NetworkPolicies", ShortNames: []string{"netpol"},
	Versions: v1, Type: &networkingv1.NetworkPolicy{}, Reading: Always,
	Keep: under("spec.", "podSelector", "policyTypes", "ingress", "egress"),
})

const (
	ciliumGroup = "cilium.io"
	calicoGroup = "crd.projectcalico.org"
	// calicoAPIGroup is the one that people write. The Calico API server stores its objects in calicoGroup.
	calicoAPIGroup   = "projectcalico.org"
	antreaGroup      = "crd.antrea.io"
	adminPolicyGroup = "policy.networking.k8s.io"
)

var (
	ciliumSubject = append(
		under("spec.", "endpointSelector", "ingress"+Emptied, "egress"+Emptied,
			"ingressDeny"+Emptied, "egressDeny"+Emptied),
		"specs"+Emptied)
	adminSubject = under("spec.", "subject", "ingress"+Emptied, "egress"+Emptied)
)

// OtherPolicies and OtherClusterPolicies can allow or deny traffic in addition to NetworkPolicies. Their
// rules are not kept. Their selectors are kept where they are simple to read.
var (
	OtherPolicies = []Kind{
		describe(Descriptor{
			Kind:     Kind{Group: ciliumGroup, Kind: "CiliumNetworkPolicy"},
			Resource: "ciliumnetworkpolicies", Plural: "CiliumNetworkPolicies", Versions: []string{"v2"},
			Keep: ciliumSubject,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: calicoGroup, Kind: "NetworkPolicy"},
			Resource: "networkpolicies", Plural: "Calico NetworkPolicies", Versions: v1,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: calicoAPIGroup, Kind: "NetworkPolicy"},
			Resource: "networkpolicies", Plural: "Calico NetworkPolicies", Versions: []string{"v3"},
		}),
		describe(Descriptor{
			Kind:     Kind{Group: antreaGroup, Kind: "NetworkPolicy"},
			Resource: "networkpolicies", Plural: "Antrea NetworkPolicies", Versions: []string{"v1beta1"},
		}),
	}
	OtherClusterPolicies = []Kind{
		describe(Descriptor{
			Kind:     Kind{Group: ciliumGroup, Kind: "CiliumClusterwideNetworkPolicy"},
			Resource: "ciliumclusterwidenetworkpolicies", Plural: "CiliumClusterwideNetworkPolicies",
			Versions: []string{"v2"}, ClusterScoped: true, Keep: ciliumSubject,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: calicoGroup, Kind: "GlobalNetworkPolicy"},
			Resource: "globalnetworkpolicies", Plural: "GlobalNetworkPolicies", Versions: v1, ClusterScoped: true,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: calicoAPIGroup, Kind: "GlobalNetworkPolicy"},
			Resource: "globalnetworkpolicies", Plural: "GlobalNetworkPolicies",
			Versions: []string{"v3"}, ClusterScoped: true,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: antreaGroup, Kind: "ClusterNetworkPolicy"},
			Resource: "clusternetworkpolicies", Plural: "Antrea ClusterNetworkPolicies",
			Versions: []string{"v1beta1"}, ClusterScoped: true,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: adminPolicyGroup, Kind: "AdminNetworkPolicy"},
			Resource: "adminnetworkpolicies", Plural: "AdminNetworkPolicies",
			Versions: []string{"v1alpha1"}, ClusterScoped: true, Keep: adminSubject,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: adminPolicyGroup, Kind: "BaselineAdminNetworkPolicy"},
			Resource: "baselineadminnetworkpolicies", Plural: "BaselineAdminNetworkPolicies",
			Versions: []string{"v1alpha1"}, ClusterScoped: true, Keep: adminSubject,
		}),
		describe(Descriptor{
			Kind:     Kind{Group: adminPolicyGroup, Kind: "ClusterNetworkPolicy"},
			Resource: "clusternetworkpolicies", Plural: "ClusterNetworkPolicies",
			Versions: []string{"v1alpha2"}, ClusterScoped: true, Keep: adminSubject,
		}),
	}
)
