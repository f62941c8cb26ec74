package kinds

// MadeUp exists only in the tests of this package. Its resource is no English
// plural, and it is cluster-scoped, so nothing about it can be guessed.
var MadeUp = describe(Descriptor{
	Kind: Kind{Group: "made-up.example", Kind: "Portal"}, Resource: "portalen", Plural: "Portals",
	ShortNames: []string{"pt"}, Versions: []string{"v3"}, ClusterScoped: true, Reading: Always,
	Keep:    under("spec.", "host", "to.namespace", "to.name", "to.port"),
	Private: []string{"spec.host"},
	Role:    Routes,
	Rules: func(object Object) []Rule {
		spec := fieldsOf(object).at("spec")
		backend := spec.at("to").backend(object)
		return []Rule{{Hosts: nonEmpty(spec.text("host")), Backends: []Backend{backend}}}
	},
})
