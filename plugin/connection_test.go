package plugin

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
)

// A new flag of cli-runtime fails this test until someone has decided whether it is a credential.
func TestPrintedCommandsCarryEveryFlagButCredentials(t *testing.T) {
	const want = "--kubeconfig v --cache-dir v --as v --as-uid v --as-group v --as-user-extra v --cluster v --user v " +
		"--context v --server https://host --tls-server-name v --insecure-skip-tls-verify --certificate-authority v " +
		"--request-timeout v --disable-compression --proxy-url host:3128"
	a := &app{kube: genericclioptions.NewConfigFlags(true).WithDeprecatedPasswordFlag()}
	if got := a.connectionFlags(); len(got) > 0 {
		t.Errorf("without flags, got %q", got)
	}
	kubectlFlags(a.kube).VisitAll(func(flag *pflag.Flag) {
		value := "v"
		switch {
		case flag.Value.Type() == "bool":
			value = "true"
		case flag.Name == "server":
			value = "https://jo:s3cr@t@host"
		case flag.Name == "proxy-url":
			value = "jo:s3cret@host:3128"
		}
		if err := flag.Value.Set(value); err != nil {
			t.Fatal(err)
		}
	})
	if got := strings.Join(a.connectionFlags(), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
