package plugin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kubectl-es-services/pkg/inspect"
)

// This file reads the arguments that say which Services a command is about.

// argumentsHelp is a part of the help of each command that takes them.
const argumentsHelp = `TARGET is a Service, as web, shop/web or web.shop.svc, or something that leads
to Services: deploy/web, sts/db, pod/web-0, es/logs, ingress/site, httproute/api,
or a URL.`

// target is one argument. It has a service, an object or a URL.
type target struct {
	// namespace is empty unless the argument names one.
	namespace, service string
	object, url        string
	// isAddress is true for a DNS name. The namespace in such a name overrides -n.
	isAddress bool
	// undecided is set for a URL whose host may be the name of a Service. What exists decides that.
	undecided *inspect.Target
}

func parseTarget(arg string) (target, error) {
	parsed, err := inspect.ParseTarget(arg)
	_, isProxied := parsed.Address.Proxied()
	switch {
	case err != nil:
		return target{}, usagef("%v", err)
	case parsed.IsObject():
		return target{object: arg}, nil
	case parsed.Service == "" || isProxied:
		return target{url: parsed.Address.String()}, nil
	case parsed.IsURL() && strings.Count(parsed.Address.CanonicalHost(), ".") < 2: // a longer name has "svc" in it
		return target{url: parsed.Address.String(), undecided: &parsed}, nil
	}
	return target{namespace: parsed.Namespace, service: parsed.Service, isAddress: parsed.IsAddress()}, nil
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
	for i := range targets {
		t, err := a.decide(ctx, source, targets[i], f.mayBeMissing)
		if err != nil {
			return query, err
		}
		targets[i] = t
		if named := cmp.Or(t.object, t.url); named != "" {
			query.Objects = append(query.Objects, named)
		} else {
			query.Names = append(query.Names, t.service)
		}
	}
	namespace, err := a.namespaceOf(targets)
	if namespace != "" {
		source.namespace = namespace
	}
	query.Namespace = source.namespace
	return query, err
}

// decide returns the Service that an object or a URL turns out to name, or else the target as it is.
func (a *app) decide(ctx context.Context, source *opened, t target, mayBeMissing bool) (target, error) {
	if t.undecided != nil {
		namespace, isService, err := source.ServiceOfURL(ctx, source.namespace, *t.undecided)
		if isService {
			t = target{namespace: namespace, service: t.undecided.Service, isAddress: true}
		}
		return t, err
	}
	isService, err := a.isServiceOfNamespace(ctx, source, t.object, mayBeMissing)
	if isService {
		namespace, name, _ := strings.Cut(t.object, "/")
		t = target{namespace: namespace, service: name}
	}
	return t, err
}

// isServiceOfNamespace reports whether an argument is NAMESPACE/NAME and not KIND/NAME. Both are possible if
// a namespace has the name of a kind, such as ingress or elasticsearch. It is a Service if that Service
// exists. If the target may still be missing, it is also a Service when the namespace is in use and no such
// object exists.
func (a *app) isServiceOfNamespace(
	ctx context.Context, source *opened, object string, mayBeMissing bool,
) (bool, error) {
	prefix, name, _ := strings.Cut(object, "/")
	isNamespace := prefix != "" && prefix == strings.ToLower(prefix) && !strings.Contains(prefix, ".")
	if !isNamespace || *a.kube.Namespace != "" && *a.kube.Namespace != prefix {
		return false, nil
	}
	services, err := source.Names(ctx, "svc", prefix)
	if exists := slices.Contains(services, name); err != nil || exists || !mayBeMissing || len(services) == 0 {
		return exists, err
	}
	objects, err := source.Names(ctx, prefix, source.namespace)
	return !slices.Contains(objects, name), err
}
