# One Pod plays three backends. Each answers with its name and the path that it got.
apiVersion: apps/v1
kind: Deployment
metadata: {name: echo}
spec:
  selector: {matchLabels: {app: echo}}
  template:
    metadata: {labels: {app: echo}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: echo
          image: ${IMAGE}
          command:
            - sh
            - -c
            - |
              answer='read -r _ path _; while read -r line && [ ${#line} -gt 1 ]; do :; done
                printf "HTTP/1.0 200 OK\r\n\r\n%s %s" "$0" "${path%%\?*}"'
              nc -ll -p 8001 -e sh -c "$answer" a &
              nc -ll -p 8002 -e sh -c "$answer" b &
              nc -ll -p 8003 -e sh -c "$answer" c &
              exec httpd -f -h /www
          readinessProbe: {httpGet: {port: 80}, periodSeconds: 1, timeoutSeconds: 10}
---
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: echo}, ports: [{port: 80, targetPort: 8001}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: b}, spec: {selector: {app: echo}, ports: [{port: 80, targetPort: 8002}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: c}, spec: {selector: {app: echo}, ports: [{port: 80, targetPort: 8003}]}}
---
apiVersion: v1
kind: Service
metadata: {name: plain}
spec:
  selector: {app: echo}
  ports: [{name: by-number, port: 443, targetPort: 80}, {name: https-by-name, port: 81, targetPort: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: annotated, annotations: {traefik.ingress.kubernetes.io/service.serversscheme: https}}
spec: {selector: {app: echo}, ports: [{port: 80}]}
---
{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: strip}, spec: {stripPrefix: {prefixes: [/no, /strip]}}}
---
{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: add}, spec: {addPrefix: {prefix: /v1}}}
---
{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: replace}, spec: {replacePath: {path: /new}}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: secure}
spec: {redirectScheme: {scheme: https, permanent: true}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: headers}
spec: {headers: {customRequestHeaders: {X-Seen: "yes"}}}
---
{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: compress}, spec: {compress: {}}}
---
{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {name: retry}, spec: {retry: {attempts: 2}}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: buffering}
spec: {buffering: {maxRequestBodyBytes: 1000}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: rules}
spec:
  routes:
    - {kind: Rule, match: 'Host(`Match.test`) && Path(`/exact`)', services: &a [{name: a, port: 80}]}
    - {kind: Rule, match: 'Host(`match.test`) && PathPrefix(`/prefix`)', services: *a}
    - {kind: Rule, match: 'Host(`match.test`) && PathRegexp(`/id/[0-9]+$`)', services: *a}
    - {kind: Rule, match: 'Host(`match.test`) && Method(`delete`)', services: &b [{name: b, port: 80}]}
    - {kind: Rule, match: 'Host(`match.test`) && Header(`x-version`, `two`)', services: *b}
    - {kind: Rule, match: 'Host(`match.test`) && HeaderRegexp(`X-Agent`, `bot`)', services: *b}
    - {kind: Rule, match: 'Host(`match.test`) && Query(`animal`, `whale`)', services: &c [{name: c, port: 80}]}
    - {kind: Rule, match: 'Host(`match.test`) && QueryRegexp(`id`, `^[0-9]+$`)', services: *c}
    - {kind: Rule, match: 'HostRegexp(`^[a-z]+\.pattern\.test$`)', services: *a}
    - {kind: Rule, match: 'Host(`or.test`) || (Host(`and.test`) && !PathPrefix(`/admin`))', services: *a}
    - {kind: Rule, match: 'Host(`order.test`) && PathPrefix(`/a/b`)', services: *a}
    - {kind: Rule, match: '(Host(`order.test`) || Host(`longer.test`)) && PathPrefix(`/a`)', services: *b}
    - {kind: Rule, match: 'Host(`order.test`) && Path(`/a/c`)', priority: 1000, services: *c}
    - {kind: Rule, match: 'Host(`ingress.test`) && PathPrefix(`/own`)', services: *c}
    - {kind: Rule, match: 'Host(`weight.test`)', services: [{name: a, port: 80, weight: 0}, {name: b, port: 80}]}
    - {kind: Rule, match: 'Host(`strip.test`)', middlewares: [{name: strip}, {name: add}], services: *a}
    - {kind: Rule, match: 'Host(`replace.test`)', middlewares: [{name: replace}], services: *a}
    - {kind: Rule, match: 'Host(`secure.test`)', middlewares: [{name: secure}], services: *a}
    - {kind: Rule, match: 'Host(`missing.test`)', middlewares: [{name: gone}], services: *a}
    - kind: Rule
      match: Host(`harmless.test`)
      middlewares: [{name: headers}, {name: compress}, {name: retry}, {name: buffering}]
      services: *a
    - {kind: Rule, match: 'Host(`quoted.test`)', services: [{name: a, port: "80"}]}
    - {kind: Rule, match: 'Host(`number.test`)', services: [{name: plain, port: 443}]}
    - {kind: Rule, match: 'Host(`name.test`)', services: [{name: plain, port: 81}]}
    - {kind: Rule, match: 'Host(`scheme.test`)', services: [{name: a, port: 80, scheme: http}]}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: plain}
spec: {entryPoints: [web], routes: [{kind: Rule, match: 'Host(`both.test`)', services: [{name: a, port: 80}]}]}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: tls}
spec: {tls: {}, routes: [{kind: Rule, match: 'Host(`both.test`)', services: [{name: b, port: 80}]}]}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: entry}
spec: {entryPoints: [wbe], routes: [{kind: Rule, match: 'Host(`entry.test`)', services: [{name: a, port: 80}]}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: paths}
spec:
  ingressClassName: traefik
  tls: [{hosts: [certificate.test], secretName: gone}]
  rules:
    - host: ingress.test
      http:
        paths:
          - {path: /, pathType: Prefix, backend: &a {service: {name: a, port: {number: 80}}}}
          - {path: /cart, pathType: Prefix, backend: &b {service: {name: b, port: {number: 80}}}}
          - {path: /specific, pathType: ImplementationSpecific, backend: *b}
          - {path: /x, pathType: Exact, backend: *b}
          - {path: /a/longer/one, pathType: Exact, backend: *b}
    - {host: priority.test, http: {paths: [{path: /long/path, pathType: Prefix, backend: *a}]}}
    - {host: "*.wild.test", http: {paths: [{path: /, pathType: Prefix, backend: *a}]}}
    - {host: certificate.test, http: {paths: [{path: /, pathType: Prefix, backend: *a}]}}
    - host: annotated.test
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: annotated, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: annotated
  annotations:
    traefik.ingress.kubernetes.io/router.priority: "1000"
    traefik.ingress.kubernetes.io/router.tls: "true"
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    traefik.ingress.kubernetes.io/router.middlewares: traefik-rules-add@kubernetescrd
    # Traefik ignores those of another controller.
    nginx.ingress.kubernetes.io/rewrite-target: /
spec: # without a class
  rules:
    - host: priority.test
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: b, port: {number: 80}}}}]}
