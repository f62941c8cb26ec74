package calls

import (
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/model/traits"
)

// This file is about the variables that tell most HTTP clients to send their requests to a proxy.

// DeriveProxy returns the names of a container's variables that set a proxy, and the entries of its NO_PROXY.
// The proxy's URL may hold a password, so it is not kept.
func DeriveProxy(container *corev1.Container) (variables, noProxy []string) {
	for _, variable := range container.Env {
		switch variable.Name {
		case "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy":
			if variable.Value != "" {
				variables = append(variables, variable.Name)
			}
		case "NO_PROXY", "no_proxy":
			if variable.ValueFrom != nil || strings.Contains(variable.Value, "$(") {
				return nil, nil // it may cover any host
			}
			noProxy = append(noProxy, strings.FieldsFunc(variable.Value, isSeparator)...)
		}
	}
	if len(variables) == 0 {
		return nil, nil
	}
	return variables, noProxy
}

// ProxyVariableFor returns the variable by which a Pod would send a request for a URL to a proxy, or "".
func ProxyVariableFor(pod *corev1.Pod, target targets.Address) string {
	if target.Scheme != "http" && target.Scheme != "https" {
		return ""
	}
	address := &url.URL{Scheme: "http", Host: net.JoinHostPort(target.Host, strconv.Itoa(int(target.Port)))}
	isForScheme := func(variable string) bool { return strings.EqualFold(variable, target.Scheme+"_proxy") }
	for _, container := range traits.Applications(&pod.Spec) {
		settings := snapshot.SettingsOf(pod).Of(container.Name)
		i := slices.IndexFunc(settings.ProxyVariables, isForScheme)
		config := httpproxy.Config{HTTPProxy: "proxy", NoProxy: strings.Join(settings.NoProxy, ",")}
		if proxy, _ := config.ProxyFunc()(address); i >= 0 && proxy != nil {
			return settings.ProxyVariables[i]
		}
	}
	return ""
}
