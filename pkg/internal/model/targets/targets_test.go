package targets

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		"db":                             "db 0  as db",
		"db:5432":                        "db 5432  as db:5432",
		"dns:53/UDP":                     "dns 53 UDP as dns:53/UDP",
		"fd00::1":                        "fd00::1 0  as fd00::1",
		"[fd00::1]:80":                   "fd00::1 80  as [fd00::1]:80",
		"https://web/cart?token=secret":  "web 443 TCP as https://web/cart",
		"jdbc:mysql://app:secret@db/app": "db 3306 TCP as mysql://db/app",
		"grpc://api:9090":                "api 9090  as grpc://api:9090",
	} {
		target, err := ParseAddress(text)
		got := fmt.Sprintf("%s %d %s as %s", target.Host, target.Port, target.Protocol, target)
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestABadTargetIsNotRepeated(t *testing.T) {
	for _, text := range []string{"redis://:secret@db:x", "a:secret@b c", "secret..db", "://secret"} {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestParseGivesEveryReading(t *testing.T) {
	const proxy = "http://localhost:8001/api/v1/namespaces/tools/services/https:console:/proxy/"
	for text, want := range map[string]string{
		"web":                           "Service /web, address web",
		"service/web:80":                "Service /web, address web",
		"shop/web":                      "Service shop/web",
		"db:53/udp":                     "Service /db, address db",
		"web/api/health":                "Service /web, address web",
		"http://web.shop:80/health":     "Service shop/web, address web.shop",
		"db-0.db.shop.svc.corp.example": "Service shop/db, address db-0.db.shop.svc.corp.example",
		"www.example.com/cart":          "address www.example.com",
		"10.96.0.7:80":                  "address 10.96.0.7",
		"es/logs":                       "Service es/logs, Elasticsearch logs",
		"deployments.apps/web":          "Service deployments.apps/web, Deployment web",
		proxy:                           "Service tools/console, address localhost",
	} {
		target, err := Parse(text)
		var readings []string
		if target.Service != "" {
			readings = append(readings, "Service "+target.Namespace+"/"+target.Service)
		}
		if target.IsObject() {
			readings = append(readings, target.Object.Kinds[0].Kind+" "+target.Object.Name)
		}
		if target.IsAddress() {
			readings = append(readings, "address "+target.Address.Host)
		}
		if got := strings.Join(readings, ", "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}
