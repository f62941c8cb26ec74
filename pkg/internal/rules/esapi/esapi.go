// Package esapi knows three APIs of Elasticsearch: what to request, and what the
// responses mean. Names of fields are those of Elastic's API specification.
package esapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// API is one thing to ask. Its value is the name of the file in which Elastic's diagnostics keep the response.
type API string

// The APIs, in the order of asking.
const (
	HealthAPI     API = "cluster_health.json"
	NodesAPI      API = "nodes.json"
	AllocationAPI API = "allocation_explain.json"
)

// APIs lists them all.
var APIs = []API{HealthAPI, NodesAPI, AllocationAPI}

// Path returns what to GET. The time-outs make a cluster in trouble answer before we give up on it.
func (a API) Path() string {
	switch a {
	case HealthAPI:
		return "/_cluster/health?master_timeout=2s"
	case NodesAPI:
		return "/_nodes?timeout=2s&filter_path=_nodes.failed,nodes.*.name,nodes.*.version"
	}
	return "/_cluster/allocation/explain" // without a body, it picks an unassigned shard
}

// Cluster is what one node said. A part that it did not give is nil.
type Cluster struct {
	Health     *Health
	Nodes      *Nodes
	Allocation *Allocation
	// NoMaster is true if the node knows of no master. It can then say nothing about the cluster.
	NoMaster bool
	// Problems say why an API gave nothing.
	Problems map[API]string
}

// Health is the response of HealthAPI.
type Health struct {
	Status       string `json:"status"`
	Nodes        int    `json:"number_of_nodes"`
	Unassigned   int    `json:"unassigned_shards"`
	Initializing int    `json:"initializing_shards"`
	Relocating   int    `json:"relocating_shards"`
}

// Nodes is the response of NodesAPI.
type Nodes struct {
	// Header counts the nodes that are in the cluster and did not answer. They are not in ByID.
	Header struct {
		Failed int `json:"failed"`
	} `json:"_nodes"`
	ByID map[string]Node `json:"nodes"`
}

// Node is one node that has joined the cluster.
type Node struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Sorted returns the nodes by name.
func (n *Nodes) Sorted() []Node {
	return slices.SortedFunc(maps.Values(n.ByID), func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
}

// NotUnderstood is the problem of a response that is not the API's.
const NotUnderstood = "the response is not what the API gives"

// Add takes in the body of a response, be it a result or an error.
func (c *Cluster) Add(api API, body []byte) {
	var failure struct {
		Error struct{ Type string }
	}
	if json.Unmarshal(body, &failure) == nil && failure.Error.Type != "" {
		if failure.Error.Type == "master_not_discovered_exception" ||
			failure.Error.Type == "cluster_manager_not_discovered_exception" { // as OpenSearch has it
			c.NoMaster = true
			return
		}
		c.Fail(api, "it answered "+failure.Error.Type)
		return
	}
	switch api {
	case HealthAPI:
		c.Health = decode(body, func(h *Health) bool { return h.Status != "" })
		c.failIf(api, c.Health == nil)
	case NodesAPI:
		c.Nodes = decode(body, func(n *Nodes) bool { return len(n.ByID) > 0 })
		c.failIf(api, c.Nodes == nil)
	case AllocationAPI:
		c.Allocation = decode(body, func(a *Allocation) bool { return a.Index != "" })
		c.failIf(api, c.Allocation == nil)
	}
}

func decode[T any](body []byte, isFilled func(*T) bool) *T {
	response := new(T)
	if json.Unmarshal(body, response) != nil || !isFilled(response) {
		return nil
	}
	return response
}

func (c *Cluster) failIf(api API, failed bool) {
	if failed {
		c.Fail(api, NotUnderstood)
	}
}

// Fail records why an API gave nothing.
func (c *Cluster) Fail(api API, problem string) {
	if c.Problems == nil {
		c.Problems = map[API]string{}
	}
	c.Problems[api] = problem
}

// Wants reports whether an API is worth asking, after what the earlier ones said.
func (c *Cluster) Wants(api API) bool {
	if api == AllocationAPI { // it is an error to ask where every shard is assigned
		return c.Health != nil && c.Health.Unassigned > 0
	}
	return !c.NoMaster
}
