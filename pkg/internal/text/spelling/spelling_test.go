package spelling

import (
	"slices"
	"testing"
)

func TestFold(t *testing.T) {
	for name, want := range map[string]string{
		"web": "web", "My_Web.app": "mywebapp", "v1.11": "v1-11", "v11.1": "v11-1",
	} {
		if got := Fold(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"payments", "web", "web-admin", "wbe", "database"}
	for typed, want := range map[string][]string{
		"paymnets": {"payments"}, "Web": {"web", "wbe", "web-admin"}, "cart": nil,
	} {
		if got := Nearest(typed, names); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", typed, got, want)
		}
	}
}

func TestHasWords(t *testing.T) {
	for part, want := range map[string]bool{"shop": true, "web_api": true, "sho": false, "shop-api": false, "": false} {
		if HasWords("shop-web-api", part) != want {
			t.Errorf("%q: want %t", part, want)
		}
	}
}
