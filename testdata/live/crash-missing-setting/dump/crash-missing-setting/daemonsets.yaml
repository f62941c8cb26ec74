---
apiVersion: apps/v1
items: null
kind: DaemonSetList
metadata:
  resourceVersion: "2397"
