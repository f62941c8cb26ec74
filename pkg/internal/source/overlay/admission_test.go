package overlay

import "testing"

func TestARefusalDoesNotRepeatASpec(t *testing.T) {
	const want = "spec.template: Invalid value: ***: field is immutable"
	for _, value := range []string{`core.PodSpec{Env:[]core.EnvVar{Value:"zq"}}`, `{"env":[{"value":"zq"}]}`} {
		if got := withoutValues("spec.template: Invalid value: " + value + ": field is immutable"); got != want {
			t.Errorf("got %q", got)
		}
	}
}
