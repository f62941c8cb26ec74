package spelling

import (
	"fmt"
	"slices"
	"testing"
)

func TestAnIndexOfManyNamesFindsTheFewThatAreAlike(t *testing.T) {
	names := []string{"payments-api", "prod-search"}
	for i := range 5000 {
		names = append(names, fmt.Sprintf("app-%d", i), fmt.Sprintf("worker-%d-api", i))
	}
	index := NewIndex(names)
	for typed, want := range map[string]string{
		"apyments-api": "payments-api", "ayments-api": "payments-api", "Payments_API": "payments-api",
		"search": "prod-search", "pap-4711": "app-4711", "app-4711-svc": "app-4711",
	} {
		if like := index.Like(typed); !slices.Contains(like, want) || len(like) > 200 {
			t.Errorf("%s: got %d names, and want %s among a few", typed, len(like), want)
		}
	}
}
