package plugin

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/inspect"
)

// This file reads the arguments that say which Services a command is about.

// argumentsHelp is a part of the help of each command that takes them.
const argumentsHelp = `TARGET is a Service, as web, shop/web or web.shop.svc, or something that leads
to Services: deploy/web, sts/db, pod/web-0, es/logs, ingress/site, httproute/api.`

var serviceSpellings = []string{"svc", "service", "services"}

// serviceAddress is a DNS name as a client has it: perhaps within a URL, and with a port.
var serviceAddress = regexp.MustCompile(`^(?:[a-z][a-z0-9+]*://(?:[^/@]*@)?([a-z0-9.-]+)(?::\d+)?(?:[/?].*)?|` +
	`([a-z0-9.-]+)(?::\d+)?)$`)

// target is one argument. It has a service or an object.
type target struct {
	// namespace is empty unless the argument names one.
	namespace, service string
	object             string
	// isAddress is true of a DNS name, whose namespace counts whatever -n says.
	isAddress bool
}

func parseTarget(arg string) (target, error) {
	if match := serviceAddress.FindStringSubmatch(arg); match != nil {
		return parseHost(match[1] + match[2])
	}
	prefix, name, qualified := strings.Cut(arg, "/")
	switch {
	case arg == "" || qualified && name == "":
		return target{}, usagef("%q names no Service", arg)
	case !qualified:
		return target{service: arg}, nil
	case slices.Contains(serviceSpellings, strings.ToLower(prefix)):
		return target{service: name}, nil
	case inspect.IsObjectKind(prefix):
		return target{object: arg}, nil
	}
	return target{namespace: prefix, service: name}, nil
}

// parseHost reads web, web.shop, web.shop.svc and any domain after that, and a Pod's name before it.
func parseHost(host string) (target, error) {
	labels := strings.Split(strings.TrimSuffix(host, "."), ".")
	if len(labels) > 2 {
		svc := slices.Index(labels[2:], "svc")
		if svc < 0 {
			return target{}, usagef(
				"%s is not the DNS name of a Service; for a route's host or an address, use trace", host)
		}
		labels = labels[svc : svc+2]
	}
	if slices.Contains(labels, "") {
		return target{}, usagef("%q is not the DNS name of a Service", host)
	}
	if len(labels) == 1 {
		return target{service: labels[0]}, nil
	}
	return target{namespace: labels[1], service: labels[0], isAddress: true}, nil
}

// openServices opens the source, and makes a query of the arguments.
func (a *app) openServices(ctx context.Context, f *sourceFlags, args []string) (*opened, inspect.Query, error) {
	if len(args) > 0 && f.selector != "" {
		return nil, inspect.Query{}, usagef("give Service names or --selector, not both")
	}
	targets := make([]target, len(args))
	for i, arg := range args {
		parsed, err := parseTarget(arg)
		if err != nil {
			return nil, inspect.Query{}, err
		}
		targets[i] = parsed
	}
	namespace, err := a.namespaceOf(targets)
	if err != nil {
		return nil, inspect.Query{}, err
	}
	if *a.kube.Namespace == "" {
		*a.kube.Namespace = namespace // manifests that name none are in it too
	}
	source, err := a.open(f)
	if err != nil {
		return nil, inspect.Query{}, err
	}
	a.followChange(source)
	query, err := a.queryOf(ctx, source, f, targets)
	if err != nil {
		source.progress.stop()
		return nil, inspect.Query{}, err
	}
	return source, query, nil
}

// namespaceOf returns the one namespace that the arguments name, or "".
func (a *app) namespaceOf(targets []target) (string, error) {
	named, flag := "", *a.kube.Namespace
	for _, t := range targets {
		switch {
		case t.namespace == "":
		case named != "" && named != t.namespace, !t.isAddress && flag != "" && flag != t.namespace:
			return "", usagef("%q is neither svc/NAME, nor of a kind that leads to Services, "+
				"nor a Service of the one namespace that is being read", t.namespace+"/"+t.service)
		default:
			named = t.namespace
		}
	}
	return named, nil
}

func (a *app) queryOf(ctx context.Context, source *opened, f *sourceFlags, targets []target) (inspect.Query, error) {
	query := inspect.Query{Selector: f.selector}
	for i, t := range targets {
		isService, err := a.isServiceOfNamespace(ctx, source, t.object, f.awaited)
		if err != nil {
			return query, err
		}
		if isService {
			namespace, name, _ := strings.Cut(t.object, "/")
			targets[i] = target{namespace: namespace, service: name}
		}
		if targets[i].object != "" {
			query.Objects = append(query.Objects, t.object)
		} else {
			query.Names = append(query.Names, targets[i].service)
		}
	}
	namespace, err := a.namespaceOf(targets)
	if namespace != "" {
		source.namespace = namespace
	}
	query.Namespace = source.namespace
	return query, err
}

// isServiceOfNamespace tells NAMESPACE/NAME from KIND/NAME where a namespace is called
// as a kind is, such as ingress or elasticsearch. A Service that exists there is meant.
// So is one that is awaited there, if the namespace is in use and no such object exists.
func (a *app) isServiceOfNamespace(ctx context.Context, source *opened, object string, awaited bool) (bool, error) {
	prefix, name, _ := strings.Cut(object, "/")
	isNamespace := prefix != "" && prefix == strings.ToLower(prefix) && !strings.Contains(prefix, ".")
	if !isNamespace || *a.kube.Namespace != "" && *a.kube.Namespace != prefix {
		return false, nil
	}
	services, err := source.Names(ctx, "svc", prefix)
	if exists := slices.Contains(services, name); err != nil || exists || !awaited || len(services) == 0 {
		return exists, err
	}
	objects, err := source.Names(ctx, prefix, source.namespace)
	return !slices.Contains(objects, name), err
}
