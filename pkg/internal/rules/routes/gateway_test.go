package routes_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

const (
	onPort80 = "{name: http, port: 80, protocol: HTTP}"
	fromAll  = "allowedRoutes: {namespaces: {from: All}}"
	old      = ", creationTimestamp: '2026-01-01T00:00:00Z'"
	young    = ", creationTimestamp: '2026-06-01T00:00:00Z'"
)

func gateway(listeners ...string) string {
	return object(kinds.Gateway, "edge", "spec: {listeners: ["+strings.Join(listeners, ", ")+"]}")
}

func rule(match, backend string) string {
	return "{matches: [{" + match + "}], backendRefs: [{name: " + backend + ", port: 80}]}"
}

func httpRoute(id, parent, hosts string, rules ...string) string {
	return object(kinds.HTTPRoute, id, "spec: {parentRefs: [{"+parent+"}], hostnames: ["+hosts+"], "+
		"rules: ["+strings.Join(rules, ", ")+"]}")
}

func TestPrecedenceOfMatches(t *testing.T) {
	const color, size = "{name: Color, value: red}", "{name: size, value: big}"
	expect(t, cluster(t, gateway(onPort80), httpRoute("site", "name: edge", "",
		rule("queryParams: ["+size+"]", "query"),
		rule("queryParams: ["+size+", "+color+"]", "queries"),
		rule("headers: ["+color+", {name: color, value: ignored}]", "header"),
		rule("headers: ["+color+", "+size+"]", "headers"),
		rule("headers: [{name: agent, type: RegularExpression, value: 'bot[0-9]'}]", "pattern"),
		rule("method: PUT", "method"),
		rule("path: {value: /cart/}", "prefix"),
		rule("path: {value: /cart/}", "second"),
		rule("path: {type: Exact, value: /cart}", "exact"),
	)), map[string]string{
		"http://a.test/":                              "none",
		"http://a.test/?size=big&other=1":             "query",
		"http://a.test/?Size=big":                     "none",
		"http://a.test/?size=big&Color=red":           "queries",
		"http://a.test/?size=big&size=small":          "query? repeated value",
		"http://a.test/?size=big&Color=red color:red": "header",
		"http://a.test/ COLOR:Red":                    "none",
		"http://a.test/ color:red size:big":           "headers",
		"http://a.test/ agent:bot1":                   "pattern",
		"http://a.test/ agent:robot1":                 "pattern? pattern",
		"put http://a.test/ color:red size:big":       "method",
		"PUT http://a.test/cart/1":                    "prefix",
		"PUT http://a.test/cart":                      "exact",
		"http://a.test/carts":                         "none",
	})
}

func TestPrecedenceOfRoutes(t *testing.T) {
	const parent = "name: edge"
	expect(t, cluster(t, gateway(onPort80),
		httpRoute("any", parent, "", rule("path: {value: /long/path}", "any")),
		httpRoute("wide", parent, "'*.test'", rule("path: {value: /long}", "wide")),
		httpRoute("narrow", parent, "'*.shop.test'", rule("", "narrow")),
		httpRoute("exact", parent, "www.shop.test", rule("path: {value: /own}", "exact")),
		httpRoute("a"+young, parent, "age.example", rule("", "young")),
		httpRoute("b"+old, parent, "age.example", rule("", "old")),
		httpRoute("d"+old, parent, "name.example", rule("", "later")),
		httpRoute("c"+old, parent, "name.example", rule("", "first")),
	), map[string]string{
		"http://other.example/long/path":            "any",
		"http://test/long":                          "none",
		"http://a.b.test/long/path":                 "wide",
		"http://a.shop.test/long":                   "narrow",
		"http://www.shop.test/own":                  "exact",
		"http://www.shop.test/":                     "narrow",
		"http://192.0.2.1/own Host:WWW.shop.test:1": "exact",
		"http://age.example/":                       "old",
		"http://name.example/":                      "first",
	})
}

func TestListeners(t *testing.T) {
	on := func(section string) string {
		return httpRoute(section, "name: edge, sectionName: "+section, "", rule("path: {value: /"+section+"}", section))
	}
	expect(t, cluster(t,
		gateway("{name: any, port: 80, protocol: HTTP, "+fromAll+"}",
			"{name: wild, port: 80, protocol: HTTP, hostname: '*.a.test'}",
			"{name: high, port: 8080, protocol: HTTP, hostname: b.test}",
			"{name: tls, port: 443, protocol: HTTPS}",
			"{name: sni, port: 443, protocol: TLS, hostname: db.test}"),
		on("any"), on("wild"), on("high"), on("tls"),
		httpRoute("blog/guest", "name: edge, namespace: shop", "guest.test", rule("", "guest")),
		httpRoute("lost", "name: edge, port: 81", "lost.test", rule("", "lost")),
		object(kinds.TLSRoute, "db", "spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: db}]}]}"),
	), map[string]string{
		"http://b.test/any":       "any",
		"http://x.a.test/wild":    "wild",
		"http://x.a.test/any":     "none",
		"http://b.test/high":      "none",
		"http://b.test:8080/high": "high",
		"http://c.test:8080/any":  "none",
		"http://c.test:9999/any":  "any",
		"https://b.test/tls":      "tls",
		"https://b.test/any":      "none",
		"https://db.test/tls":     "db",
		"http://guest.test/":      "guest",
		"https://guest.test/":     "none",
		"http://lost.test/":       "refused",
		"http://lost.test/any":    "any",
	})
}

func TestListenerSets(t *testing.T) {
	set := func(id, listener string) string {
		return object(kinds.ListenerSet, id,
			"spec: {parentRef: {name: edge, namespace: shop}, listeners: [{name: own, "+fromAll+", "+listener+"}]}")
	}
	on := func(namespace, name, hosts string) string {
		return httpRoute(name, "kind: ListenerSet, namespace: "+namespace+", name: "+name, hosts, rule("", name))
	}
	const plain = "port: 80, protocol: HTTP, hostname: "
	expect(t, cluster(t,
		object(kinds.Gateway, "edge",
			"spec: {allowedListeners: {namespaces: {from: Same}}, listeners: ["+onPort80+"]}"),
		httpRoute("site", "name: edge", "", rule("", "site")),
		set("older"+old, plain+"team.test"), on("shop", "older", ""),
		set("a-younger"+young, plain+"team.test"), on("shop", "a-younger", ""),
		set("empty", plain+"empty.test"),
		set("tcp", "port: 80, protocol: TCP"),
		set("blog/guest", plain+"guest.test"), on("blog", "guest", "guest.test"),
	), map[string]string{
		"http://team.test/":  "older",
		"http://other.test/": "site",
		"http://empty.test/": "none",
		"http://guest.test/": "site",
	})
}

func TestFilters(t *testing.T) {
	filtered := func(path, filter string) string {
		return strings.Replace(rule("path: {value: "+path+"}", "web"), "{", "{filters: [{"+filter+"}], ", 1)
	}
	const redirect, rewrite = "type: RequestRedirect, requestRedirect: ", "type: URLRewrite, urlRewrite: "
	expect(t, cluster(t, gateway(onPort80), httpRoute("site", "name: edge", "",
		filtered("/scheme", redirect+"{scheme: https}"),
		filtered("/host", redirect+"{hostname: b.test, port: 8083, statusCode: 301}"),
		filtered("/port", redirect+"{port: 8083}"),
		filtered("/old/", redirect+"{path: {replacePrefixMatch: /new}}"),
		filtered("/moved", redirect+"{path: {replaceFullPath: /strip/here}}"),
		filtered("/strip", rewrite+"{path: {replacePrefixMatch: /}}"),
		filtered("/mirror", "type: RequestMirror"),
		filtered("/own", "type: ExtensionRef"),
	)), map[string]string{
		"http://a.test/scheme":  "302 https://a.test/scheme",
		"http://a.test/host":    "301 http://b.test:8083/host",
		"http://a.test/port":    "302 http://a.test:8083/port",
		"http://a.test/old/x":   "302 http://a.test/new/x",
		"http://a.test/moved":   "web /here",
		"http://a.test/strip":   "web /",
		"http://a.test/strip/x": "web /x",
		"http://a.test/mirror":  "web",
		"http://a.test/own":     "web? ExtensionRef",
	})
}

func TestGRPCRoutes(t *testing.T) {
	rules := []string{
		rule("method: {service: shop.Cart}", "service"), rule("method: {service: shop.Cart, method: Add}", "method"),
		rule("method: {method: Ping}", "ping"),
	}
	expect(t, cluster(t, gateway(onPort80), object(kinds.GRPCRoute, "api",
		"spec: {parentRefs: [{name: edge}], rules: ["+strings.Join(rules, ", ")+"]}"),
	), map[string]string{
		"POST http://a.test/shop.Cart/Add":  "method",
		"POST http://a.test/shop.Cart/List": "service",
		"POST http://a.test/shop.Pay/Ping":  "ping",
		"POST http://a.test/shop.Carts/Add": "none",
	})
}

func TestTheAddressInAURLChoosesTheGateway(t *testing.T) {
	at := func(name, address string) string {
		return object(kinds.Gateway, name+", uid: "+name+old,
			"spec: {listeners: ["+onPort80+"]}, status: {addresses: [{value: "+address+"}]}")
	}
	expect(t, cluster(t, at("inner", "192.0.2.1"), at("outer", "192.0.2.2"),
		httpRoute("admin", "name: inner", "", rule("", "admin")),
		httpRoute("site", "name: outer", "a.test", rule("path: {value: /shop}", "site")),
	), map[string]string{
		"http://192.0.2.1/shop Host:a.test": "admin",
		"http://192.0.2.2/shop Host:a.test": "site",
		"http://192.0.2.2/":                 "none",
		"http://192.0.2.9/shop Host:a.test": "site",
	})
}
