package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// shared is a folder of the machine that all nodes of a cluster mount. It has a file for each node that
// runs and for each shutdown, and the file "red" while a test wants the cluster to have lost a shard.
const shared = "/lab"

type object = map[string]any

// node is an entry of the response of /_nodes.
type node struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Roles   []string `json:"roles"`
}

func runElasticsearch() {
	if strings.Contains(read("/mnt/elastic-internal/elasticsearch-config/elasticsearch.yml"), "no_such_setting") {
		log.Fatal("ERROR: unknown setting [no_such_setting] please check that any required plugins are installed")
	}
	self := describeSelf()
	save("node-"+self.Name, self)
	go serve(":9200", self.api().ServeHTTP, "/usr/share/elasticsearch/config/http-certs")
	awaitStop()
	check(os.Remove(filepath.Join(shared, "node-"+self.Name)))
}

// describeSelf reads the version and the roles from the labels of the Pod.
func describeSelf() node {
	self := node{Name: os.Getenv("POD_NAME")}
	for line := range strings.Lines(read("/mnt/elastic-internal/downward-api/labels")) {
		key, value, _ := strings.Cut(strings.TrimPrefix(line, "elasticsearch.k8s.elastic.co/"), "=")
		value = strings.Trim(value, "\"\n")
		if role, isRole := strings.CutPrefix(key, "node-"); isRole && value == "true" {
			self.Roles = append(self.Roles, role)
		}
		if key == "version" {
			self.Version = value
		}
	}
	return self
}

// save writes a file that the other nodes see whole or not at all.
func save(name string, value any) {
	text, err := json.Marshal(value)
	check(err)
	draft := filepath.Join(shared, "."+rand.Text())
	check(os.WriteFile(draft, text, 0o644))
	check(os.Rename(draft, filepath.Join(shared, name)))
}

// loadAll returns the files that match a pattern.
func loadAll[T any](pattern string) []T {
	values := []T{}
	paths, _ := filepath.Glob(filepath.Join(shared, pattern))
	for _, path := range paths {
		var value T
		if json.Unmarshal([]byte(read(path)), &value) == nil { // it may have gone since
			values = append(values, value)
		}
	}
	return values
}

func isRed() bool { return read(filepath.Join(shared, "red")) != "" }

func (n node) api() *http.ServeMux {
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request) any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(answer(r)) // the client may have gone
		})
	}
	always := func(pattern string, answer any) { handle(pattern, func(*http.Request) any { return answer }) }
	always("/", object{"acknowledged": true, "basic_was_started": true})
	always("GET /{$}", object{"cluster_uuid": "standin", "version": object{"number": n.Version}})
	always("GET /_license", object{"license": object{"status": "active", "uid": "standin", "type": "basic"}})
	always("GET /_cat/shards", []object{})
	always("GET /_cluster/allocation/explain",
		object{"index": "orders", "primary": true, "can_allocate": "no_valid_shard_copy"})
	handle("GET /_cluster/health", health)
	handle("GET /_nodes", nodes)
	handle("GET /_nodes/", nodes)
	handle("GET /_security/service/", serviceTokens)
	handle("GET /_nodes/shutdown", shutdowns)
	handle("GET /_nodes/{id}/shutdown", shutdowns)
	handle("PUT /_nodes/{id}/shutdown", startShutdown)
	handle("DELETE /_nodes/{id}/shutdown", endShutdown)
	mux.Handle("GET /_internal/desired_nodes/_latest", http.NotFoundHandler())
	return mux
}

func health(*http.Request) any {
	if isRed() {
		return object{"status": "red", "unassigned_shards": 1}
	}
	return object{"status": "green"}
}

// nodes gives each node its name as its ID.
func nodes(*http.Request) any {
	byID := map[string]node{}
	for _, n := range loadAll[node]("node-*") {
		byID[n.Name] = n
	}
	return object{"nodes": byID}
}

// serviceTokens says that every node has the token of Kibana, which ECK waits for.
func serviceTokens(*http.Request) any {
	var names []string
	for _, n := range loadAll[node]("node-*") {
		names = append(names, n.Name)
	}
	return object{"nodes_credentials": object{"file_tokens": object{"token": object{"nodes": names}}}}
}

func shutdowns(r *http.Request) any {
	return object{"nodes": loadAll[object]("shutdown-" + cmp.Or(r.PathValue("id"), "*"))}
}

// startShutdown is complete at once, as there are no shards to move.
func startShutdown(r *http.Request) any {
	var request struct{ Type, Reason string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return object{"acknowledged": false}
	}
	save("shutdown-"+r.PathValue("id"), object{
		"node_id": r.PathValue("id"), "type": strings.ToUpper(request.Type), "reason": request.Reason,
		"status": "COMPLETE",
	})
	return object{"acknowledged": true}
}

func endShutdown(r *http.Request) any {
	err := os.Remove(filepath.Join(shared, "shutdown-"+r.PathValue("id")))
	return object{"acknowledged": err == nil}
}
