package trace

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"db":                             "db 0  as db",
		"svc/db:5432":                    "db 5432  as db:5432",
		"dns:53/UDP":                     "dns 53 UDP as dns:53/UDP",
		"fd00::1":                        "fd00::1 0  as fd00::1",
		"[fd00::1]:80":                   "fd00::1 80  as [fd00::1]:80",
		"https://web/cart?token=secret":  "web 443 TCP as https://web/cart",
		"jdbc:mysql://app:secret@db/app": "db 3306 TCP as mysql://db/app",
		"grpc://api:9090":                "api 9090  as grpc://api:9090",
	} {
		target, err := ParseTarget(text)
		got := fmt.Sprintf("%s %d %s as %s", target.Host, target.Port, target.Protocol, target)
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestABadTargetIsNotRepeated(t *testing.T) {
	for _, text := range []string{"redis://:secret@db:x", "a:secret@b c", "secret..db", "://secret"} {
		if _, err := ParseTarget(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
