# Opted out of mirroring, with no slice in its place.
apiVersion: v1
kind: Service
metadata: {name: unmirrored}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: unmirrored, labels: {endpointslice.kubernetes.io/skip-mirror: "true"}}
subsets: [{addresses: [{ip: 192.0.2.21}, {ip: 192.0.2.22}], ports: [{name: sql, port: 5432}]}]
---
# A slice that has the name and not the label.
apiVersion: v1
kind: Service
metadata: {name: unlinked}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: unlinked-1}
addressType: IPv4
ports: [{name: sql, port: 5432}]
endpoints: [{addresses: ["192.0.2.31"]}]
---
# A slice whose label has a typo.
apiVersion: v1
kind: Service
metadata: {name: warehouse}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: dwh, labels: {kubernetes.io/service-name: warehuose}}
addressType: IPv4
ports: [{name: sql, port: 5432}]
endpoints: [{addresses: ["192.0.2.31"]}]
---
# A slice whose port has another name.
apiVersion: v1
kind: Service
metadata: {name: renamed}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: renamed-1, labels: {kubernetes.io/service-name: renamed}}
addressType: IPv4
ports: [{name: pg, port: 5432}]
endpoints: [{addresses: ["192.0.2.31"]}]
---
# A slice of the other family.
apiVersion: v1
kind: Service
metadata: {name: family}
spec: {ports: [{name: sql, port: 5432}], ipFamilies: [IPv4]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: family-1, labels: {kubernetes.io/service-name: family}}
addressType: IPv6
ports: [{name: sql, port: 5432}]
endpoints: [{addresses: ["2001:db8::5"]}]
---
# All is well.
apiVersion: v1
kind: Service
metadata: {name: mirrored}
spec: {ports: [{name: sql, port: 5432}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: mirrored}
subsets: [{addresses: [{ip: 192.0.2.21}, {ip: 192.0.2.22}], ports: [{name: sql, port: 5432}]}]
