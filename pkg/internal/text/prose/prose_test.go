package prose

import "testing"

func TestWording(t *testing.T) {
	for _, test := range [][2]string{
		{Count(1, "Pod"), "1 Pod"},
		{Count(0, "address"), "0 addresses"},
		{List(nil), ""},
		{List([]string{"a", "b", "c"}), "a, b and c"},
		{Few([]string{"a", "b", "c", "d"}), "a, b, c and d"},
		{Few([]string{"a", "b", "c", "d", "e"}), "a, b, c and 2 more"},
		{Labels(map[string]string{"b": "2", "a": "1"}), "a=1, b=2"},
		{Labels(nil), "no labels"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
