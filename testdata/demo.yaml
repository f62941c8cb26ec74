apiVersion: v1
items:
- apiVersion: v1
  data:
    format: "3"
    kept: '{"ConfigMap":{"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","es-services/calls","es-services/corefile","es-services/cluster-domain"]},"Deployment.apps":{"fields":["spec.selector","spec.template.metadata.labels","spec.template.metadata.annotations.es-services/settings","spec.template.spec.nodeName","spec.template.spec.hostNetwork","spec.template.spec.restartPolicy","spec.template.spec.readinessGates","spec.template.spec.schedulingGates","spec.template.spec.hostname","spec.template.spec.subdomain","spec.template.spec.dnsPolicy","spec.template.spec.dnsConfig","spec.template.spec.hostAliases","spec.template.spec.containers.name","spec.template.spec.containers.image","spec.template.spec.containers.ports","spec.template.spec.containers.restartPolicy","spec.template.spec.containers.env.name","spec.template.spec.containers.env.value","spec.template.spec.containers.lifecycle.postStart{}","spec.template.spec.containers.lifecycle.preStop{}","spec.template.spec.initContainers.name","spec.template.spec.initContainers.image","spec.template.spec.initContainers.ports","spec.template.spec.initContainers.restartPolicy","spec.template.spec.initContainers.env.name","spec.template.spec.initContainers.env.value","spec.template.spec.initContainers.lifecycle.postStart{}","spec.template.spec.initContainers.lifecycle.preStop{}","spec.template.spec.containers.readinessProbe.exec{}","spec.template.spec.containers.readinessProbe.httpGet.path","spec.template.spec.containers.readinessProbe.httpGet.port","spec.template.spec.containers.readinessProbe.httpGet.scheme","spec.template.spec.containers.readinessProbe.tcpSocket.port","spec.template.spec.containers.readinessProbe.grpc.port","spec.template.spec.containers.readinessProbe.initialDelaySeconds","spec.template.spec.containers.readinessProbe.timeoutSeconds","spec.template.spec.containers.readinessProbe.periodSeconds","spec.template.spec.containers.readinessProbe.successThreshold","spec.template.spec.containers.readinessProbe.failureThreshold","spec.template.spec.containers.livenessProbe.exec{}","spec.template.spec.containers.livenessProbe.httpGet.path","spec.template.spec.containers.livenessProbe.httpGet.port","spec.template.spec.containers.livenessProbe.httpGet.scheme","spec.template.spec.containers.livenessProbe.tcpSocket.port","spec.template.spec.containers.livenessProbe.grpc.port","spec.template.spec.containers.livenessProbe.initialDelaySeconds","spec.template.spec.containers.livenessProbe.timeoutSeconds","spec.template.spec.containers.livenessProbe.periodSeconds","spec.template.spec.containers.livenessProbe.successThreshold","spec.template.spec.containers.livenessProbe.failureThreshold","spec.template.spec.containers.startupProbe.exec{}","spec.template.spec.containers.startupProbe.httpGet.path","spec.template.spec.containers.startupProbe.httpGet.port","spec.template.spec.containers.startupProbe.httpGet.scheme","spec.template.spec.containers.startupProbe.tcpSocket.port","spec.template.spec.containers.startupProbe.grpc.port","spec.template.spec.containers.startupProbe.initialDelaySeconds","spec.template.spec.containers.startupProbe.timeoutSeconds","spec.template.spec.containers.startupProbe.periodSeconds","spec.template.spec.containers.startupProbe.successThreshold","spec.template.spec.containers.startupProbe.failureThreshold","spec.template.spec.initContainers.readinessProbe.exec{}","spec.template.spec.initContainers.readinessProbe.httpGet.path","spec.template.spec.initContainers.readinessProbe.httpGet.port","spec.template.spec.initContainers.readinessProbe.httpGet.scheme","spec.template.spec.initContainers.readinessProbe.tcpSocket.port","spec.template.spec.initContainers.readinessProbe.grpc.port","spec.template.spec.initContainers.readinessProbe.initialDelaySeconds","spec.template.spec.initContainers.readinessProbe.timeoutSeconds","spec.template.spec.initContainers.readinessProbe.periodSeconds","spec.template.spec.initContainers.readinessProbe.successThreshold","spec.template.spec.initContainers.readinessProbe.failureThreshold","spec.template.spec.initContainers.livenessProbe.exec{}","spec.template.spec.initContainers.livenessProbe.httpGet.path","spec.template.spec.initContainers.livenessProbe.httpGet.port","spec.template.spec.initContainers.livenessProbe.httpGet.scheme","spec.template.spec.initContainers.livenessProbe.tcpSocket.port","spec.template.spec.initContainers.livenessProbe.grpc.port","spec.template.spec.initContainers.livenessProbe.initialDelaySeconds","spec.template.spec.initContainers.livenessProbe.timeoutSeconds","spec.template.spec.initContainers.livenessProbe.periodSeconds","spec.template.spec.initContainers.livenessProbe.successThreshold","spec.template.spec.initContainers.livenessProbe.failureThreshold","spec.template.spec.initContainers.startupProbe.exec{}","spec.template.spec.initContainers.startupProbe.httpGet.path","spec.template.spec.initContainers.startupProbe.httpGet.port","spec.template.spec.initContainers.startupProbe.httpGet.scheme","spec.template.spec.initContainers.startupProbe.tcpSocket.port","spec.template.spec.initContainers.startupProbe.grpc.port","spec.template.spec.initContainers.startupProbe.initialDelaySeconds","spec.template.spec.initContainers.startupProbe.timeoutSeconds","spec.template.spec.initContainers.startupProbe.periodSeconds","spec.template.spec.initContainers.startupProbe.successThreshold","spec.template.spec.initContainers.startupProbe.failureThreshold","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime","spec.replicas","spec.minReadySeconds","status.replicas","status.readyReplicas","status.availableReplicas","status.observedGeneration","spec.paused","spec.strategy","spec.progressDeadlineSeconds","status.updatedReplicas","status.unavailableReplicas","status.conditions.lastUpdateTime"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","deployment.kubernetes.io/revision","autoscaling.keda.sh/*","scaledobject.keda.sh/*","es-services/changed","es-services/changed-by-kubectl"],"events":["FailedCreate"]},"Elasticsearch.elasticsearch.k8s.elastic.co":{"fields":["spec.version","spec.image","spec.count","spec.type","spec.fleetServerEnabled","spec.remoteClusterServer.enabled","spec.http.tls","spec.services.name","spec.services.tls","spec.nodeSets.name","spec.nodeSets.count","spec.nodeSets.config","spec.deployment.replicas","spec.statefulSet.replicas","spec.updateStrategy.changeBudget","spec.remoteClusters.name","spec.remoteClusters.elasticsearchRef.name","spec.remoteClusters.elasticsearchRef.namespace","spec.nodeSets.podTemplate.spec.volumes.name","spec.nodeSets.volumeClaimTemplates.metadata.name","spec.nodeSets.volumeClaimTemplates.spec.accessModes","spec.nodeSets.volumeClaimTemplates.spec.storageClassName","spec.nodeSets.volumeClaimTemplates.spec.resources.requests","spec.http.service.spec","spec.transport.service.spec","spec.remoteClusterServer.service.spec","spec.services.service.spec","spec.elasticsearchRef.name","spec.elasticsearchRef.namespace","spec.elasticsearchRef.serviceName","spec.elasticsearchRef.secretName","spec.elasticsearchRefs.name","spec.elasticsearchRefs.namespace","spec.elasticsearchRefs.serviceName","spec.elasticsearchRefs.secretName","spec.kibanaRef.name","spec.kibanaRef.namespace","spec.kibanaRef.serviceName","spec.kibanaRef.secretName","spec.enterpriseSearchRef.name","spec.enterpriseSearchRef.namespace","spec.enterpriseSearchRef.serviceName","spec.enterpriseSearchRef.secretName","spec.packageRegistryRef.name","spec.packageRegistryRef.namespace","spec.packageRegistryRef.serviceName","spec.packageRegistryRef.secretName","spec.fleetServerRef.name","spec.fleetServerRef.namespace","spec.fleetServerRef.serviceName","spec.fleetServerRef.secretName","spec.monitoring.metrics.elasticsearchRefs.name","spec.monitoring.metrics.elasticsearchRefs.namespace","spec.monitoring.metrics.elasticsearchRefs.serviceName","spec.monitoring.metrics.elasticsearchRefs.secretName","spec.monitoring.logs.elasticsearchRefs.name","spec.monitoring.logs.elasticsearchRefs.namespace","spec.monitoring.logs.elasticsearchRefs.serviceName","spec.monitoring.logs.elasticsearchRefs.secretName","spec.podTemplate.spec.containers.readinessProbe.httpGet.scheme","spec.podTemplate.spec.containers.env.name","spec.podTemplate.spec.containers.env.value","spec.podTemplate.metadata.labels","spec.podTemplate.spec.containers.name","spec.podTemplate.spec.containers.image","spec.podTemplate.spec.containers.ports","spec.nodeSets.podTemplate.metadata.labels","spec.nodeSets.podTemplate.spec.containers.name","spec.nodeSets.podTemplate.spec.containers.image","spec.nodeSets.podTemplate.spec.containers.ports","spec.daemonSet.podTemplate.metadata.labels","spec.daemonSet.podTemplate.spec.containers.name","spec.daemonSet.podTemplate.spec.containers.image","spec.daemonSet.podTemplate.spec.containers.ports","spec.deployment.podTemplate.metadata.labels","spec.deployment.podTemplate.spec.containers.name","spec.deployment.podTemplate.spec.containers.image","spec.deployment.podTemplate.spec.containers.ports","spec.statefulSet.podTemplate.metadata.labels","spec.statefulSet.podTemplate.spec.containers.name","spec.statefulSet.podTemplate.spec.containers.image","spec.statefulSet.podTemplate.spec.containers.ports","spec.config.server.ssl.enabled","spec.config.server.port","spec.config.server.basePath","spec.config.server.rewriteBasePath","spec.config.apm-server.host","spec.config.ent_search.listen_port","status"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","association.k8s.elastic.co/*","common.k8s.elastic.co/pause","common.k8s.elastic.co/controller-version","eck.k8s.elastic.co/managed","eck.k8s.elastic.co/pause-orchestration","eck.k8s.elastic.co/suspend","eck.k8s.elastic.co/disable-downgrade-validation","eck.k8s.elastic.co/disable-upgrade-predicates","eck.k8s.elastic.co/client-authentication-required","eck.k8s.alpha.elastic.co/propagate-labels","es-services/changed"],"events":["(any
      event)"]},"EndpointSlice.discovery.k8s.io":{"fields":["addressType","ports","endpoints.addresses","endpoints.conditions","endpoints.hostname","endpoints.targetRef","endpoints.nodeName","endpoints.zone","endpoints.hints"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","endpoints.kubernetes.io/*"],"events":["(any
      warning)"]},"Endpoints":{"fields":["subsets.addresses","subsets.notReadyAddresses","subsets.ports"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","endpoints.kubernetes.io/*"],"keysOnly":["control-plane.alpha.kubernetes.io/leader"],"events":["(any
      warning)"]},"Event":{"fields":["type","reason","message","count","firstTimestamp","lastTimestamp","eventTime","series","involvedObject.apiVersion","involvedObject.kind","involvedObject.namespace","involvedObject.name","involvedObject.uid","involvedObject.fieldPath"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune"]},"Kibana.kibana.k8s.elastic.co":{"fields":["spec.version","spec.image","spec.count","spec.type","spec.fleetServerEnabled","spec.remoteClusterServer.enabled","spec.http.tls","spec.services.name","spec.services.tls","spec.nodeSets.name","spec.nodeSets.count","spec.nodeSets.config","spec.deployment.replicas","spec.statefulSet.replicas","spec.updateStrategy.changeBudget","spec.remoteClusters.name","spec.remoteClusters.elasticsearchRef.name","spec.remoteClusters.elasticsearchRef.namespace","spec.nodeSets.podTemplate.spec.volumes.name","spec.nodeSets.volumeClaimTemplates.metadata.name","spec.nodeSets.volumeClaimTemplates.spec.accessModes","spec.nodeSets.volumeClaimTemplates.spec.storageClassName","spec.nodeSets.volumeClaimTemplates.spec.resources.requests","spec.http.service.spec","spec.transport.service.spec","spec.remoteClusterServer.service.spec","spec.services.service.spec","spec.elasticsearchRef.name","spec.elasticsearchRef.namespace","spec.elasticsearchRef.serviceName","spec.elasticsearchRef.secretName","spec.elasticsearchRefs.name","spec.elasticsearchRefs.namespace","spec.elasticsearchRefs.serviceName","spec.elasticsearchRefs.secretName","spec.kibanaRef.name","spec.kibanaRef.namespace","spec.kibanaRef.serviceName","spec.kibanaRef.secretName","spec.enterpriseSearchRef.name","spec.enterpriseSearchRef.namespace","spec.enterpriseSearchRef.serviceName","spec.enterpriseSearchRef.secretName","spec.packageRegistryRef.name","spec.packageRegistryRef.namespace","spec.packageRegistryRef.serviceName","spec.packageRegistryRef.secretName","spec.fleetServerRef.name","spec.fleetServerRef.namespace","spec.fleetServerRef.serviceName","spec.fleetServerRef.secretName","spec.monitoring.metrics.elasticsearchRefs.name","spec.monitoring.metrics.elasticsearchRefs.namespace","spec.monitoring.metrics.elasticsearchRefs.serviceName","spec.monitoring.metrics.elasticsearchRefs.secretName","spec.monitoring.logs.elasticsearchRefs.name","spec.monitoring.logs.elasticsearchRefs.namespace","spec.monitoring.logs.elasticsearchRefs.serviceName","spec.monitoring.logs.elasticsearchRefs.secretName","spec.podTemplate.spec.containers.readinessProbe.httpGet.scheme","spec.podTemplate.spec.containers.env.name","spec.podTemplate.spec.containers.env.value","spec.podTemplate.metadata.labels","spec.podTemplate.spec.containers.name","spec.podTemplate.spec.containers.image","spec.podTemplate.spec.containers.ports","spec.nodeSets.podTemplate.metadata.labels","spec.nodeSets.podTemplate.spec.containers.name","spec.nodeSets.podTemplate.spec.containers.image","spec.nodeSets.podTemplate.spec.containers.ports","spec.daemonSet.podTemplate.metadata.labels","spec.daemonSet.podTemplate.spec.containers.name","spec.daemonSet.podTemplate.spec.containers.image","spec.daemonSet.podTemplate.spec.containers.ports","spec.deployment.podTemplate.metadata.labels","spec.deployment.podTemplate.spec.containers.name","spec.deployment.podTemplate.spec.containers.image","spec.deployment.podTemplate.spec.containers.ports","spec.statefulSet.podTemplate.metadata.labels","spec.statefulSet.podTemplate.spec.containers.name","spec.statefulSet.podTemplate.spec.containers.image","spec.statefulSet.podTemplate.spec.containers.ports","spec.config.server.ssl.enabled","spec.config.server.port","spec.config.server.basePath","spec.config.server.rewriteBasePath","spec.config.apm-server.host","spec.config.ent_search.listen_port","status"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","association.k8s.elastic.co/*","common.k8s.elastic.co/pause","common.k8s.elastic.co/controller-version","eck.k8s.elastic.co/managed","eck.k8s.elastic.co/pause-orchestration","eck.k8s.elastic.co/suspend","eck.k8s.elastic.co/disable-downgrade-validation","eck.k8s.elastic.co/disable-upgrade-predicates","eck.k8s.elastic.co/client-authentication-required","eck.k8s.alpha.elastic.co/propagate-labels","es-services/changed"],"events":["(any
      event)"]},"Node":{"fields":["spec.taints","spec.unschedulable","spec.podCIDR","spec.podCIDRs","status.addresses","status.nodeInfo.kubeletVersion","status.nodeInfo.architecture","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime","status.conditions.lastHeartbeatTime"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune"]},"PersistentVolumeClaim":{"fields":["spec.storageClassName","spec.volumeName","spec.accessModes","spec.resources","status.phase","status.capacity","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune"],"events":["(any
      event)"]},"Pod":{"fields":["spec.nodeName","spec.hostNetwork","spec.restartPolicy","spec.readinessGates","spec.schedulingGates","spec.hostname","spec.subdomain","spec.dnsPolicy","spec.dnsConfig","spec.hostAliases","spec.containers.name","spec.containers.image","spec.containers.ports","spec.containers.restartPolicy","spec.containers.env.name","spec.containers.env.value","spec.containers.lifecycle.postStart{}","spec.containers.lifecycle.preStop{}","spec.initContainers.name","spec.initContainers.image","spec.initContainers.ports","spec.initContainers.restartPolicy","spec.initContainers.env.name","spec.initContainers.env.value","spec.initContainers.lifecycle.postStart{}","spec.initContainers.lifecycle.preStop{}","spec.containers.readinessProbe.exec{}","spec.containers.readinessProbe.httpGet.path","spec.containers.readinessProbe.httpGet.port","spec.containers.readinessProbe.httpGet.scheme","spec.containers.readinessProbe.tcpSocket.port","spec.containers.readinessProbe.grpc.port","spec.containers.readinessProbe.initialDelaySeconds","spec.containers.readinessProbe.timeoutSeconds","spec.containers.readinessProbe.periodSeconds","spec.containers.readinessProbe.successThreshold","spec.containers.readinessProbe.failureThreshold","spec.containers.livenessProbe.exec{}","spec.containers.livenessProbe.httpGet.path","spec.containers.livenessProbe.httpGet.port","spec.containers.livenessProbe.httpGet.scheme","spec.containers.livenessProbe.tcpSocket.port","spec.containers.livenessProbe.grpc.port","spec.containers.livenessProbe.initialDelaySeconds","spec.containers.livenessProbe.timeoutSeconds","spec.containers.livenessProbe.periodSeconds","spec.containers.livenessProbe.successThreshold","spec.containers.livenessProbe.failureThreshold","spec.containers.startupProbe.exec{}","spec.containers.startupProbe.httpGet.path","spec.containers.startupProbe.httpGet.port","spec.containers.startupProbe.httpGet.scheme","spec.containers.startupProbe.tcpSocket.port","spec.containers.startupProbe.grpc.port","spec.containers.startupProbe.initialDelaySeconds","spec.containers.startupProbe.timeoutSeconds","spec.containers.startupProbe.periodSeconds","spec.containers.startupProbe.successThreshold","spec.containers.startupProbe.failureThreshold","spec.initContainers.readinessProbe.exec{}","spec.initContainers.readinessProbe.httpGet.path","spec.initContainers.readinessProbe.httpGet.port","spec.initContainers.readinessProbe.httpGet.scheme","spec.initContainers.readinessProbe.tcpSocket.port","spec.initContainers.readinessProbe.grpc.port","spec.initContainers.readinessProbe.initialDelaySeconds","spec.initContainers.readinessProbe.timeoutSeconds","spec.initContainers.readinessProbe.periodSeconds","spec.initContainers.readinessProbe.successThreshold","spec.initContainers.readinessProbe.failureThreshold","spec.initContainers.livenessProbe.exec{}","spec.initContainers.livenessProbe.httpGet.path","spec.initContainers.livenessProbe.httpGet.port","spec.initContainers.livenessProbe.httpGet.scheme","spec.initContainers.livenessProbe.tcpSocket.port","spec.initContainers.livenessProbe.grpc.port","spec.initContainers.livenessProbe.initialDelaySeconds","spec.initContainers.livenessProbe.timeoutSeconds","spec.initContainers.livenessProbe.periodSeconds","spec.initContainers.livenessProbe.successThreshold","spec.initContainers.livenessProbe.failureThreshold","spec.initContainers.startupProbe.exec{}","spec.initContainers.startupProbe.httpGet.path","spec.initContainers.startupProbe.httpGet.port","spec.initContainers.startupProbe.httpGet.scheme","spec.initContainers.startupProbe.tcpSocket.port","spec.initContainers.startupProbe.grpc.port","spec.initContainers.startupProbe.initialDelaySeconds","spec.initContainers.startupProbe.timeoutSeconds","spec.initContainers.startupProbe.periodSeconds","spec.initContainers.startupProbe.successThreshold","spec.initContainers.startupProbe.failureThreshold","status.phase","status.reason","status.message","status.startTime","status.podIP","status.podIPs","status.hostIP","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime","spec.containers.resources.limits.memory","spec.initContainers.resources.limits.memory","spec.volumes.name","spec.volumes.persistentVolumeClaim","spec.volumes.ephemeral{}","spec.volumes.secret.secretName","spec.volumes.secret.optional","spec.volumes.configMap.name","spec.volumes.configMap.optional","spec.volumes.projected.sources.secret.name","spec.volumes.projected.sources.secret.optional","spec.volumes.projected.sources.configMap.name","spec.volumes.projected.sources.configMap.optional","status.containerStatuses.name","status.containerStatuses.ready","status.containerStatuses.started","status.containerStatuses.restartCount","status.initContainerStatuses.name","status.initContainerStatuses.ready","status.initContainerStatuses.started","status.initContainerStatuses.restartCount","status.containerStatuses.state.running","status.containerStatuses.state.waiting.reason","status.containerStatuses.state.waiting.message","status.containerStatuses.state.terminated.exitCode","status.containerStatuses.state.terminated.signal","status.containerStatuses.state.terminated.reason","status.containerStatuses.state.terminated.startedAt","status.containerStatuses.state.terminated.finishedAt","status.containerStatuses.lastState.running","status.containerStatuses.lastState.waiting.reason","status.containerStatuses.lastState.waiting.message","status.containerStatuses.lastState.terminated.exitCode","status.containerStatuses.lastState.terminated.signal","status.containerStatuses.lastState.terminated.reason","status.containerStatuses.lastState.terminated.startedAt","status.containerStatuses.lastState.terminated.finishedAt","status.initContainerStatuses.state.running","status.initContainerStatuses.state.waiting.reason","status.initContainerStatuses.state.waiting.message","status.initContainerStatuses.state.terminated.exitCode","status.initContainerStatuses.state.terminated.signal","status.initContainerStatuses.state.terminated.reason","status.initContainerStatuses.state.terminated.startedAt","status.initContainerStatuses.state.terminated.finishedAt","status.initContainerStatuses.lastState.running","status.initContainerStatuses.lastState.waiting.reason","status.initContainerStatuses.lastState.waiting.message","status.initContainerStatuses.lastState.terminated.exitCode","status.initContainerStatuses.lastState.terminated.signal","status.initContainerStatuses.lastState.terminated.reason","status.initContainerStatuses.lastState.terminated.startedAt","status.initContainerStatuses.lastState.terminated.finishedAt"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","es-services/settings"],"events":["Scheduled","FailedScheduling","FailedMount","FailedAttachVolume","FailedMapVolume","SuccessfulAttachVolume","FailedCreatePodSandBox","FailedCreatePodContainer","NetworkNotReady","SandboxChanged","Pulling","Pulled","Created","Started","Failed","FailedPostStartHook","Unhealthy","Killing","BackOff"],"derived":["container","ports","upkeepPorts","hosts","waitsFor","configMaps","heap"]},"ReplicaSet.apps":{"fields":["spec.selector","spec.template.metadata.labels","spec.template.metadata.annotations.es-services/settings","spec.template.spec.nodeName","spec.template.spec.hostNetwork","spec.template.spec.restartPolicy","spec.template.spec.readinessGates","spec.template.spec.schedulingGates","spec.template.spec.hostname","spec.template.spec.subdomain","spec.template.spec.dnsPolicy","spec.template.spec.dnsConfig","spec.template.spec.hostAliases","spec.template.spec.containers.name","spec.template.spec.containers.image","spec.template.spec.containers.ports","spec.template.spec.containers.restartPolicy","spec.template.spec.containers.env.name","spec.template.spec.containers.env.value","spec.template.spec.containers.lifecycle.postStart{}","spec.template.spec.containers.lifecycle.preStop{}","spec.template.spec.initContainers.name","spec.template.spec.initContainers.image","spec.template.spec.initContainers.ports","spec.template.spec.initContainers.restartPolicy","spec.template.spec.initContainers.env.name","spec.template.spec.initContainers.env.value","spec.template.spec.initContainers.lifecycle.postStart{}","spec.template.spec.initContainers.lifecycle.preStop{}","spec.template.spec.containers.readinessProbe.exec{}","spec.template.spec.containers.readinessProbe.httpGet.path","spec.template.spec.containers.readinessProbe.httpGet.port","spec.template.spec.containers.readinessProbe.httpGet.scheme","spec.template.spec.containers.readinessProbe.tcpSocket.port","spec.template.spec.containers.readinessProbe.grpc.port","spec.template.spec.containers.readinessProbe.initialDelaySeconds","spec.template.spec.containers.readinessProbe.timeoutSeconds","spec.template.spec.containers.readinessProbe.periodSeconds","spec.template.spec.containers.readinessProbe.successThreshold","spec.template.spec.containers.readinessProbe.failureThreshold","spec.template.spec.containers.livenessProbe.exec{}","spec.template.spec.containers.livenessProbe.httpGet.path","spec.template.spec.containers.livenessProbe.httpGet.port","spec.template.spec.containers.livenessProbe.httpGet.scheme","spec.template.spec.containers.livenessProbe.tcpSocket.port","spec.template.spec.containers.livenessProbe.grpc.port","spec.template.spec.containers.livenessProbe.initialDelaySeconds","spec.template.spec.containers.livenessProbe.timeoutSeconds","spec.template.spec.containers.livenessProbe.periodSeconds","spec.template.spec.containers.livenessProbe.successThreshold","spec.template.spec.containers.livenessProbe.failureThreshold","spec.template.spec.containers.startupProbe.exec{}","spec.template.spec.containers.startupProbe.httpGet.path","spec.template.spec.containers.startupProbe.httpGet.port","spec.template.spec.containers.startupProbe.httpGet.scheme","spec.template.spec.containers.startupProbe.tcpSocket.port","spec.template.spec.containers.startupProbe.grpc.port","spec.template.spec.containers.startupProbe.initialDelaySeconds","spec.template.spec.containers.startupProbe.timeoutSeconds","spec.template.spec.containers.startupProbe.periodSeconds","spec.template.spec.containers.startupProbe.successThreshold","spec.template.spec.containers.startupProbe.failureThreshold","spec.template.spec.initContainers.readinessProbe.exec{}","spec.template.spec.initContainers.readinessProbe.httpGet.path","spec.template.spec.initContainers.readinessProbe.httpGet.port","spec.template.spec.initContainers.readinessProbe.httpGet.scheme","spec.template.spec.initContainers.readinessProbe.tcpSocket.port","spec.template.spec.initContainers.readinessProbe.grpc.port","spec.template.spec.initContainers.readinessProbe.initialDelaySeconds","spec.template.spec.initContainers.readinessProbe.timeoutSeconds","spec.template.spec.initContainers.readinessProbe.periodSeconds","spec.template.spec.initContainers.readinessProbe.successThreshold","spec.template.spec.initContainers.readinessProbe.failureThreshold","spec.template.spec.initContainers.livenessProbe.exec{}","spec.template.spec.initContainers.livenessProbe.httpGet.path","spec.template.spec.initContainers.livenessProbe.httpGet.port","spec.template.spec.initContainers.livenessProbe.httpGet.scheme","spec.template.spec.initContainers.livenessProbe.tcpSocket.port","spec.template.spec.initContainers.livenessProbe.grpc.port","spec.template.spec.initContainers.livenessProbe.initialDelaySeconds","spec.template.spec.initContainers.livenessProbe.timeoutSeconds","spec.template.spec.initContainers.livenessProbe.periodSeconds","spec.template.spec.initContainers.livenessProbe.successThreshold","spec.template.spec.initContainers.livenessProbe.failureThreshold","spec.template.spec.initContainers.startupProbe.exec{}","spec.template.spec.initContainers.startupProbe.httpGet.path","spec.template.spec.initContainers.startupProbe.httpGet.port","spec.template.spec.initContainers.startupProbe.httpGet.scheme","spec.template.spec.initContainers.startupProbe.tcpSocket.port","spec.template.spec.initContainers.startupProbe.grpc.port","spec.template.spec.initContainers.startupProbe.initialDelaySeconds","spec.template.spec.initContainers.startupProbe.timeoutSeconds","spec.template.spec.initContainers.startupProbe.periodSeconds","spec.template.spec.initContainers.startupProbe.successThreshold","spec.template.spec.initContainers.startupProbe.failureThreshold","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime","spec.replicas","spec.minReadySeconds","status.replicas","status.readyReplicas","status.availableReplicas","status.observedGeneration","spec.template.metadata.annotations.kubectl.kubernetes.io/restartedAt","spec.template.spec.nodeSelector","spec.template.spec.serviceAccountName","spec.template.spec.containers.resources.requests","spec.template.spec.containers.resources.limits","spec.template.spec.initContainers.resources.requests","spec.template.spec.initContainers.resources.limits"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","deployment.kubernetes.io/revision","autoscaling.keda.sh/*","scaledobject.keda.sh/*"],"events":["FailedCreate"]},"Secret":{"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","es-services/certificate-dns-names"]},"Service":{"fields":["spec.type","spec.selector","spec.ports","spec.clusterIP","spec.clusterIPs","spec.externalIPs","spec.externalName","spec.ipFamilies","spec.ipFamilyPolicy","spec.publishNotReadyAddresses","spec.sessionAffinity","spec.trafficDistribution","spec.internalTrafficPolicy","spec.externalTrafficPolicy","spec.loadBalancerIP","spec.loadBalancerClass","status.loadBalancer.ingress.ip","status.loadBalancer.ingress.hostname","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","alb.ingress.kubernetes.io/target-type","traefik.ingress.kubernetes.io/service.*","service.alpha.kubernetes.io/tolerate-unready-endpoints"],"keysOnly":["external-dns.alpha.kubernetes.io/hostname","external-dns.alpha.kubernetes.io/internal-hostname"],"events":["(any
      warning)","EnsuringLoadBalancer","EnsuredLoadBalancer"]},"StatefulSet.apps":{"fields":["spec.selector","spec.template.metadata.labels","spec.template.metadata.annotations.es-services/settings","spec.template.spec.nodeName","spec.template.spec.hostNetwork","spec.template.spec.restartPolicy","spec.template.spec.readinessGates","spec.template.spec.schedulingGates","spec.template.spec.hostname","spec.template.spec.subdomain","spec.template.spec.dnsPolicy","spec.template.spec.dnsConfig","spec.template.spec.hostAliases","spec.template.spec.containers.name","spec.template.spec.containers.image","spec.template.spec.containers.ports","spec.template.spec.containers.restartPolicy","spec.template.spec.containers.env.name","spec.template.spec.containers.env.value","spec.template.spec.containers.lifecycle.postStart{}","spec.template.spec.containers.lifecycle.preStop{}","spec.template.spec.initContainers.name","spec.template.spec.initContainers.image","spec.template.spec.initContainers.ports","spec.template.spec.initContainers.restartPolicy","spec.template.spec.initContainers.env.name","spec.template.spec.initContainers.env.value","spec.template.spec.initContainers.lifecycle.postStart{}","spec.template.spec.initContainers.lifecycle.preStop{}","spec.template.spec.containers.readinessProbe.exec{}","spec.template.spec.containers.readinessProbe.httpGet.path","spec.template.spec.containers.readinessProbe.httpGet.port","spec.template.spec.containers.readinessProbe.httpGet.scheme","spec.template.spec.containers.readinessProbe.tcpSocket.port","spec.template.spec.containers.readinessProbe.grpc.port","spec.template.spec.containers.readinessProbe.initialDelaySeconds","spec.template.spec.containers.readinessProbe.timeoutSeconds","spec.template.spec.containers.readinessProbe.periodSeconds","spec.template.spec.containers.readinessProbe.successThreshold","spec.template.spec.containers.readinessProbe.failureThreshold","spec.template.spec.containers.livenessProbe.exec{}","spec.template.spec.containers.livenessProbe.httpGet.path","spec.template.spec.containers.livenessProbe.httpGet.port","spec.template.spec.containers.livenessProbe.httpGet.scheme","spec.template.spec.containers.livenessProbe.tcpSocket.port","spec.template.spec.containers.livenessProbe.grpc.port","spec.template.spec.containers.livenessProbe.initialDelaySeconds","spec.template.spec.containers.livenessProbe.timeoutSeconds","spec.template.spec.containers.livenessProbe.periodSeconds","spec.template.spec.containers.livenessProbe.successThreshold","spec.template.spec.containers.livenessProbe.failureThreshold","spec.template.spec.containers.startupProbe.exec{}","spec.template.spec.containers.startupProbe.httpGet.path","spec.template.spec.containers.startupProbe.httpGet.port","spec.template.spec.containers.startupProbe.httpGet.scheme","spec.template.spec.containers.startupProbe.tcpSocket.port","spec.template.spec.containers.startupProbe.grpc.port","spec.template.spec.containers.startupProbe.initialDelaySeconds","spec.template.spec.containers.startupProbe.timeoutSeconds","spec.template.spec.containers.startupProbe.periodSeconds","spec.template.spec.containers.startupProbe.successThreshold","spec.template.spec.containers.startupProbe.failureThreshold","spec.template.spec.initContainers.readinessProbe.exec{}","spec.template.spec.initContainers.readinessProbe.httpGet.path","spec.template.spec.initContainers.readinessProbe.httpGet.port","spec.template.spec.initContainers.readinessProbe.httpGet.scheme","spec.template.spec.initContainers.readinessProbe.tcpSocket.port","spec.template.spec.initContainers.readinessProbe.grpc.port","spec.template.spec.initContainers.readinessProbe.initialDelaySeconds","spec.template.spec.initContainers.readinessProbe.timeoutSeconds","spec.template.spec.initContainers.readinessProbe.periodSeconds","spec.template.spec.initContainers.readinessProbe.successThreshold","spec.template.spec.initContainers.readinessProbe.failureThreshold","spec.template.spec.initContainers.livenessProbe.exec{}","spec.template.spec.initContainers.livenessProbe.httpGet.path","spec.template.spec.initContainers.livenessProbe.httpGet.port","spec.template.spec.initContainers.livenessProbe.httpGet.scheme","spec.template.spec.initContainers.livenessProbe.tcpSocket.port","spec.template.spec.initContainers.livenessProbe.grpc.port","spec.template.spec.initContainers.livenessProbe.initialDelaySeconds","spec.template.spec.initContainers.livenessProbe.timeoutSeconds","spec.template.spec.initContainers.livenessProbe.periodSeconds","spec.template.spec.initContainers.livenessProbe.successThreshold","spec.template.spec.initContainers.livenessProbe.failureThreshold","spec.template.spec.initContainers.startupProbe.exec{}","spec.template.spec.initContainers.startupProbe.httpGet.path","spec.template.spec.initContainers.startupProbe.httpGet.port","spec.template.spec.initContainers.startupProbe.httpGet.scheme","spec.template.spec.initContainers.startupProbe.tcpSocket.port","spec.template.spec.initContainers.startupProbe.grpc.port","spec.template.spec.initContainers.startupProbe.initialDelaySeconds","spec.template.spec.initContainers.startupProbe.timeoutSeconds","spec.template.spec.initContainers.startupProbe.periodSeconds","spec.template.spec.initContainers.startupProbe.successThreshold","spec.template.spec.initContainers.startupProbe.failureThreshold","status.conditions.type","status.conditions.status","status.conditions.reason","status.conditions.message","status.conditions.lastTransitionTime","spec.replicas","spec.minReadySeconds","status.replicas","status.readyReplicas","status.availableReplicas","status.observedGeneration","spec.serviceName","spec.podManagementPolicy","spec.updateStrategy","spec.ordinals","spec.volumeClaimTemplates.metadata.name","spec.volumeClaimTemplates.spec.accessModes","spec.volumeClaimTemplates.spec.storageClassName","spec.volumeClaimTemplates.spec.resources.requests","status.currentReplicas","status.updatedReplicas","status.currentRevision","status.updateRevision"],"annotations":["es-services/ignore","meta.helm.sh/release-name","meta.helm.sh/release-namespace","helm.sh/hook","helm.sh/resource-policy","argocd.argoproj.io/tracking-id","argocd.argoproj.io/hook","argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","deployment.kubernetes.io/revision","autoscaling.keda.sh/*","scaledobject.keda.sh/*","es-services/changed","es-services/changed-by-kubectl"],"events":["FailedCreate"]}}'
    record: '{"kubeVersion":"1.34","time":"2026-12-25T09:07:00Z","read":[{"kind":"Endpoints"},{"kind":"Event"},{"kind":"Node"},{"kind":"PersistentVolumeClaim"},{"kind":"Pod"},{"kind":"Service"},{"group":"apps","kind":"Deployment"},{"group":"apps","kind":"ReplicaSet"},{"group":"apps","kind":"StatefulSet"},{"group":"discovery.k8s.io","kind":"EndpointSlice"},{"group":"elasticsearch.k8s.elastic.co","kind":"Elasticsearch"},{"group":"kibana.k8s.elastic.co","kind":"Kibana"},{"group":"networking.k8s.io","kind":"Ingress"},{"group":"networking.k8s.io","kind":"NetworkPolicy"}]}'
  kind: ConfigMap
  metadata:
    name: es-services-snapshot
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:01:46Z"
    generation: 1
    name: cache
    namespace: shop
    resourceVersion: "417"
    uid: fb23583e-5341-4642-887c-2210028b96fa
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    selector:
      matchLabels:
        app: cache
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: cache
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-25T09:01:47Z"
      lastUpdateTime: "2026-12-25T09:01:47Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T09:01:46Z"
      lastUpdateTime: "2026-12-25T09:01:47Z"
      message: ReplicaSet "cache-85555f8fc4" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:01:46Z"
    generation: 1
    name: web
    namespace: shop
    resourceVersion: "420"
    uid: 549187d5-af77-48b4-9444-e0676b7fac9a
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-25T09:01:47Z"
      lastUpdateTime: "2026-12-25T09:01:47Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T09:01:46Z"
      lastUpdateTime: "2026-12-25T09:01:47Z"
      message: ReplicaSet "web-655db864b" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:05:55Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "2829221760"
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
    name: logs-kb
    namespace: upgrade
    ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Kibana
      name: logs
      uid: 4da666fb-559e-4c08-9a01-25baede49073
    resourceVersion: "2060"
    uid: 8c794df7-db58-406b-aed7-f5eab3a6db99
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    selector:
      matchLabels:
        common.k8s.elastic.co/type: kibana
        kibana.k8s.elastic.co/name: logs
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: kibana
          eck.k8s.elastic.co/watched: "true"
          kibana.k8s.elastic.co/name: logs
          kibana.k8s.elastic.co/version: 8.9.2
      spec:
        containers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: kibana
          ports:
          - containerPort: 5601
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /login
              port: 5601
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        dnsPolicy: ClusterFirst
        initContainers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: elastic-internal-init
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-25T09:05:57Z"
      lastUpdateTime: "2026-12-25T09:05:57Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T09:05:55Z"
      lastUpdateTime: "2026-12-25T09:05:57Z"
      message: ReplicaSet "logs-kb-75bc85c74d" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: Elasticsearch
  metadata:
    creationTimestamp: "2026-12-25T09:05:36Z"
    generation: 2
    name: logs
    namespace: upgrade
    resourceVersion: "2291"
    uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
  spec:
    nodeSets:
    - config:
        node.roles:
        - master
      count: 3
      name: master
    - config:
        node.roles:
        - data_hot
        - data_content
      count: 2
      name: hot
    - config:
        node.roles:
        - ingest
      count: 1
      name: ingest
    version: 8.10.4
  status:
    availableNodes: 6
    conditions:
    - lastTransitionTime: "2026-12-25T09:05:55Z"
      message: Could not reconcile cluster license, re-queuing
      status: "False"
      type: ReconciliationComplete
    - lastTransitionTime: "2026-12-25T09:06:20Z"
      message: Upgrading from 8.9.2 to 8.10.4
      status: "False"
      type: RunningDesiredVersion
    - lastTransitionTime: "2026-12-25T09:05:55Z"
      message: Service upgrade/logs-es-internal-http has endpoints but Elasticsearch
        is unavailable
      status: "False"
      type: ElasticsearchIsReachable
    - lastTransitionTime: "2026-12-25T09:06:20Z"
      message: 'Cannot get compute and storage resources from Elasticsearch resource
        generation 2: cannot compute resources for NodeSet "master": no CPU request
        or limit set'
      status: "False"
      type: ResourcesAwareManagement
    health: unknown
    inProgressOperations:
      downscale:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
      upgrade:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
      upscale:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
    observedGeneration: 2
    phase: ApplyingChanges
    version: 8.9.2
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:46Z"
    creationTimestamp: "2026-12-25T09:01:46Z"
    generateName: web-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-ww7lm
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 6fc998a7-85ed-4c07-939a-f0f66cbf3c17
    resourceVersion: "341"
    uid: b753c867-1f30-4b0f-903d-470136728c98
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-hot-0
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    zone: zone-b
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-hot-1
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-hot-
    generation: 6
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-hot
      service.kubernetes.io/headless: ""
    name: logs-es-hot-v6zrw
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-hot
      uid: 3f83555b-f8f7-4cb6-93d9-b14a37c11eed
    resourceVersion: "2274"
    uid: 02f94de6-f0b5-4a54-a327-3c19ba33101a
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    zone: zone-b
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    zone: zone-a
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 1415bc27-3790-49ac-a654-6a6903a50373
    zone: zone-b
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    zone: zone-a
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    generateName: logs-es-http-
    generation: 8
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-http
    name: logs-es-http-847xg
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-http
      uid: 2225338f-4d66-4077-9382-dfdf30e05dbb
    resourceVersion: "2272"
    uid: 2eb8b368-43ee-4e34-ba6b-3b17bfe8a6c4
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-ingest-0
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:04Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-ingest-
    generation: 2
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-ingest
      service.kubernetes.io/headless: ""
    name: logs-es-ingest-mgx99
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-ingest
      uid: 1b254a4e-9ef8-4c1a-9ada-16303f78f8ec
    resourceVersion: "1901"
    uid: 8f5787e8-25d7-4d7e-8c51-307eb3ecfa5f
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    zone: zone-b
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    zone: zone-a
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 1415bc27-3790-49ac-a654-6a6903a50373
    zone: zone-b
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    zone: zone-a
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    generateName: logs-es-internal-http-
    generation: 9
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-internal-http
    name: logs-es-internal-http-pk8ts
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-internal-http
      uid: 72fdecb8-07f6-4e3b-bcaf-60d6a089b449
    resourceVersion: "2275"
    uid: f43d17d1-1566-4bc7-a724-725d74dc9a95
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-0
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 1415bc27-3790-49ac-a654-6a6903a50373
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-1
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    zone: zone-a
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-2
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:07Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-master-
    generation: 3
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-master
      service.kubernetes.io/headless: ""
    name: logs-es-master-9gvk9
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-master
      uid: 57c5c527-78f2-4cfd-ad3d-de377da7d653
    resourceVersion: "2054"
    uid: 6946b30f-baf1-40fd-8692-e5bb9f913409
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    zone: zone-b
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    zone: zone-a
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 1415bc27-3790-49ac-a654-6a6903a50373
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    zone: zone-a
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    zone: zone-b
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    generateName: logs-es-transport-
    generation: 9
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-transport
      service.kubernetes.io/headless: ""
    name: logs-es-transport-v6ck7
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-transport
      uid: d7870847-b239-429d-92e3-d9209a70b464
    resourceVersion: "2276"
    uid: 482faaba-9410-40ba-b37e-79df42a2ec27
  ports:
  - name: tls-transport
    port: 9300
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.47
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-kb-75bc85c74d-mwwqk
      namespace: upgrade
      uid: 64963b3e-c6f4-47a5-a087-c27e5586fd6d
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:07Z"
    creationTimestamp: "2026-12-25T09:05:54Z"
    generateName: logs-kb-http-
    generation: 2
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kibana.k8s.elastic.co/name: logs
      kubernetes.io/service-name: logs-kb-http
    name: logs-kb-http-4ws7f
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-kb-http
      uid: 5a95f09d-163c-4862-a88e-19f2c140d99d
    resourceVersion: "2055"
    uid: f39147ec-4642-4c10-80a6-124290514a16
  ports:
  - name: https
    port: 5601
    protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:46Z"
    creationTimestamp: "2026-12-25T09:01:46Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: web
    namespace: shop
    resourceVersion: "344"
    uid: 3041b86f-de2a-4c73-a929-515a42f17dcd
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-hot
    namespace: upgrade
    resourceVersion: "2273"
    uid: 072775d7-7e5d-4071-9df2-b78e3132ddb7
  subsets:
  - addresses:
    - hostname: logs-es-hot-0
      ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    - hostname: logs-es-hot-1
      ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: logs-es-http
    namespace: upgrade
    resourceVersion: "2277"
    uid: 37708983-8d64-49a9-bc26-ae92d75395de
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 1415bc27-3790-49ac-a654-6a6903a50373
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:04Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-ingest
    namespace: upgrade
    resourceVersion: "1896"
    uid: e59bb7ca-317e-4d9e-a8de-b148551423a6
  subsets:
  - addresses:
    - hostname: logs-es-ingest-0
      ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: logs-es-internal-http
    namespace: upgrade
    resourceVersion: "2279"
    uid: 2c5d797a-b8ce-482a-87b8-ffa105d14bb6
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 1415bc27-3790-49ac-a654-6a6903a50373
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:07Z"
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-master
    namespace: upgrade
    resourceVersion: "2049"
    uid: 7c7474c7-a3e2-4eaa-b0d6-51826c35d326
  subsets:
  - addresses:
    - hostname: logs-es-master-0
      ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 1415bc27-3790-49ac-a654-6a6903a50373
    - hostname: logs-es-master-1
      ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    - hostname: logs-es-master-2
      ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:02:12Z"
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-transport
    namespace: upgrade
    resourceVersion: "2278"
    uid: ae019267-e682-4124-9892-0e61a2b3a4a7
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 1415bc27-3790-49ac-a654-6a6903a50373
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
    ports:
    - name: tls-transport
      port: 9300
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T09:01:07Z"
    creationTimestamp: "2026-12-25T09:05:54Z"
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      endpoints.kubernetes.io/managed-by: endpoint-controller
      kibana.k8s.elastic.co/name: logs
    name: logs-kb-http
    namespace: upgrade
    resourceVersion: "2058"
    uid: e048ccbf-330f-40c7-b62e-fd9b6d346b37
  subsets:
  - addresses:
    - ip: 10.244.0.47
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-kb-75bc85c74d-mwwqk
        namespace: upgrade
        uid: 64963b3e-c6f4-47a5-a087-c27e5586fd6d
    ports:
    - name: https
      port: 5601
      protocol: TCP
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.923994Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-hot-0
    namespace: upgrade
    uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-hot-0.18f473df4075393a
    namespace: upgrade
    resourceVersion: "1788"
    uid: 6bfe2486-3443-4693-b60f-ee6bd3f6fbec
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.946403Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-hot-0
    namespace: upgrade
    uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-hot-0.18f473df41cb2a3f
    namespace: upgrade
    resourceVersion: "1840"
    uid: c0305c88-45bd-4f26-9274-03f1b450c5e0
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.603010Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:54.018931Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-hot-1
    namespace: upgrade
    uid: b0cfbb6d-ba4a-443d-ac4e-50eb8ea2b9de
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:54Z"
    name: logs-es-hot-1.18f473df461dde3d
    namespace: upgrade
    resourceVersion: "1811"
    uid: 6e022124-379f-47d4-8483-8472db62df5a
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:54.582924Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-hot-1
    namespace: upgrade
    uid: b0cfbb6d-ba4a-443d-ac4e-50eb8ea2b9de
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:54Z"
    name: logs-es-hot-1.18f473df67bbb642
    namespace: upgrade
    resourceVersion: "1846"
    uid: d38fb604-f67d-4b55-8977-56ad5411cd75
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.605881Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.978128Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-ingest-0
    namespace: upgrade
    uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-ingest-0.18f473df43af4529
    namespace: upgrade
    resourceVersion: "1804"
    uid: 8d16fdc8-01a9-4a93-bdcc-8bda4ac9ff0c
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:54.577341Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-ingest-0
    namespace: upgrade
    uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:54Z"
    name: logs-es-ingest-0.18f473df67668d0d
    namespace: upgrade
    resourceVersion: "1847"
    uid: 1ad1ee0a-ea4d-4313-93f1-d6e6caae2332
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.606036Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.807443Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-0
    namespace: upgrade
    uid: 1415bc27-3790-49ac-a654-6a6903a50373
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-0.18f473df3982d453
    namespace: upgrade
    resourceVersion: "1756"
    uid: 890df9ec-fd3b-424d-83de-09c246946599
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.960882Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-0
    namespace: upgrade
    uid: 1415bc27-3790-49ac-a654-6a6903a50373
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-0.18f473df42a819e6
    namespace: upgrade
    resourceVersion: "1839"
    uid: 55177a00-9aa9-4421-a378-4590f6900dc0
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.604377Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.858578Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-1
    namespace: upgrade
    uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-1.18f473df3c8f175d
    namespace: upgrade
    resourceVersion: "1766"
    uid: 56cf43ad-ea32-42c7-ad02-8642ead51468
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.922224Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-1
    namespace: upgrade
    uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-1.18f473df405a3c0e
    namespace: upgrade
    resourceVersion: "1841"
    uid: 8a78a6bb-770b-469d-ac9f-eb47ff7ee12c
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.601113Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.882063Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-2
    namespace: upgrade
    uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-2.18f473df3df56da2
    namespace: upgrade
    resourceVersion: "1775"
    uid: fcc95846-db21-4b4a-82e7-b741e1b8e941
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:53.941660Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: logs-es-master-2
    namespace: upgrade
    uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
  kind: Event
  lastTimestamp: null
  message: '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    name: logs-es-master-2.18f473df4182cbf9
    namespace: upgrade
    resourceVersion: "1842"
    uid: 9057f98f-55da-41e2-a206-3be92a12515b
  reason: FailedScheduling
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:54.602566Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:38.366530Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    name: logs
    namespace: upgrade
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  kind: Event
  lastTimestamp: null
  message: Association backend for elasticsearch is not configured
  metadata:
    creationTimestamp: "2026-12-25T09:05:38Z"
    name: logs.18f473dba1293d3f
    namespace: upgrade
    resourceVersion: "408"
    uid: 2ec167b3-c4f1-49a9-af9e-01b3af0ba31c
  reason: AssociationError
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:38.419402Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    name: logs
    namespace: upgrade
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  kind: Event
  lastTimestamp: null
  message: Association backend for elasticsearch is not configured
  metadata:
    creationTimestamp: "2026-12-25T09:05:38Z"
    name: logs.18f473dba44fef65
    namespace: upgrade
    resourceVersion: "409"
    uid: 7e108c7a-829f-4bef-ac29-a6a3e7f08538
  reason: AssociationError
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:05:38.464933Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    name: logs
    namespace: upgrade
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  kind: Event
  lastTimestamp: null
  message: Association backend for elasticsearch is not configured
  metadata:
    creationTimestamp: "2026-12-25T09:05:38Z"
    name: logs.18f473dba706ad9c
    namespace: upgrade
    resourceVersion: "1704"
    uid: a03ddd09-fa73-4709-8741-53e7bc423b34
  reason: AssociationError
  reportingComponent: ""
  reportingInstance: ""
  series:
    count: 2
    lastObservedTime: "2026-12-25T09:05:53.526534Z"
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:06:19.773499Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    name: logs
    namespace: upgrade
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  kind: Event
  lastTimestamp: null
  message: Delaying deployment of version 8.10.4 since the referenced elasticsearch
    is not upgraded yet
  metadata:
    creationTimestamp: "2026-12-25T09:06:19Z"
    name: logs.18f473e5459f1bdf
    namespace: upgrade
    resourceVersion: "2107"
    uid: 1446d1c7-7dd4-4099-9dc8-a686338680d6
  reason: Delayed
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: v1
  eventTime: "2026-12-25T09:06:19.852574Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    name: logs
    namespace: upgrade
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  kind: Event
  lastTimestamp: null
  message: Delaying deployment of version 8.10.4 since the referenced elasticsearch
    is not upgraded yet
  metadata:
    creationTimestamp: "2026-12-25T09:06:19Z"
    name: logs.18f473e549ebfef0
    namespace: upgrade
    resourceVersion: "2116"
    uid: 54434a6f-15b9-4448-997e-e357e2d2b1dd
  reason: Delayed
  reportingComponent: ""
  reportingInstance: ""
  source: {}
  type: Warning
- apiVersion: kibana.k8s.elastic.co/v1
  kind: Kibana
  metadata:
    annotations:
      association.k8s.elastic.co/es-conf: '{"url":"https://logs-es-http.upgrade.svc:9200","version":"8.9.2"}'
    creationTimestamp: "2026-12-25T09:05:36Z"
    generation: 2
    name: logs
    namespace: upgrade
    resourceVersion: "2108"
    uid: 4da666fb-559e-4c08-9a01-25baede49073
  spec:
    count: 1
    elasticsearchRef:
      name: logs
    version: 8.10.4
  status:
    associationStatus: Established
    availableNodes: 1
    count: 1
    elasticsearchAssociationStatus: Established
    health: green
    observedGeneration: 2
    selector: common.k8s.elastic.co/type=kibana,kibana.k8s.elastic.co/name=logs
    version: 8.9.2
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T09:01:37Z"
    labels:
      kubernetes.io/hostname: node-a
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-a
    name: node-a
    resourceVersion: "225"
    uid: a2dacfcc-a20c-4adc-b711-68e2f202f1c4
  spec: {}
  status:
    conditions:
    - lastHeartbeatTime: "2026-12-25T09:01:37Z"
      lastTransitionTime: "2026-12-25T09:01:37Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T09:01:37Z"
    labels:
      kubernetes.io/hostname: node-b
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-b
    name: node-b
    resourceVersion: "226"
    uid: f5ff37c4-b902-4f98-8aa7-77085e2b0170
  spec: {}
  status:
    conditions:
    - lastHeartbeatTime: "2026-12-25T09:01:37Z"
      lastTransitionTime: "2026-12-25T09:01:37Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T09:01:37Z"
    labels:
      kubernetes.io/hostname: node-lost
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-a
    name: node-lost
    resourceVersion: "224"
    uid: 1879833b-caf7-4701-bd10-4586332762f0
  spec:
    unschedulable: true
  status:
    conditions:
    - lastHeartbeatTime: "2026-12-25T09:01:37Z"
      lastTransitionTime: "2026-12-25T09:01:37Z"
      message: Kubelet stopped posting node status.
      reason: NodeStatusUnknown
      status: Unknown
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: elasticsearch-data-logs-es-hot-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1863"
    uid: a6dbcb7f-74c4-45b3-b0c1-f91e05b7d178
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-a6dbcb7f-74c4-45b3-b0c1-f91e05b7d178
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: elasticsearch-data-logs-es-hot-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1878"
    uid: 89a25d8c-44c6-48fb-927a-599d48e39055
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-89a25d8c-44c6-48fb-927a-599d48e39055
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: elasticsearch-data-logs-es-ingest-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1870"
    uid: 3fec3fde-b2b2-47ab-972b-f915e1135dcd
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-3fec3fde-b2b2-47ab-972b-f915e1135dcd
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1906"
    uid: 3345dd59-dc46-45c7-8386-46dbc6ef44de
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-3345dd59-dc46-45c7-8386-46dbc6ef44de
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1916"
    uid: 416717ce-0326-4db1-b4b3-d67cd81c7c53
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-416717ce-0326-4db1-b4b3-d67cd81c7c53
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-2
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1951"
    uid: 1e5ff04f-e4e5-479a-9a89-66bc31925398
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeName: pvc-1e5ff04f-e4e5-479a-9a89-66bc31925398
  status:
    capacity:
      storage: 1Gi
    phase: Bound
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:01:46Z"
    generateName: cache-85555f8fc4-
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4-7q6hg
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: cache-85555f8fc4
      uid: ac7c0c7c-ab1c-42b4-a304-c9e212a4a033
    resourceVersion: "409"
    uid: 5215d4d0-2545-42b0-ba3b-c45d49dd30c6
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    dnsPolicy: ClusterFirst
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.18
    podIPs:
    - ip: 10.244.0.18
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:01:46Z"
    generateName: cache-85555f8fc4-
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4-lpl76
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: cache-85555f8fc4
      uid: ac7c0c7c-ab1c-42b4-a304-c9e212a4a033
    resourceVersion: "410"
    uid: 16e7a0a1-6582-4040-ad3c-8d504ddff555
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    dnsPolicy: ClusterFirst
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.19
    podIPs:
    - ip: 10.244.0.19
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:01:46Z"
    generateName: web-655db864b-
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b-df4pt
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-655db864b
      uid: 50563543-14df-4935-ba4e-4488479613d3
    resourceVersion: "412"
    uid: 9713d30e-7fe8-403a-b071-8bd6596d13cc
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    dnsPolicy: ClusterFirst
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.20
    podIPs:
    - ip: 10.244.0.20
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:01:46Z"
    generateName: web-655db864b-
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b-vsnrx
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-655db864b
      uid: 50563543-14df-4935-ba4e-4488479613d3
    resourceVersion: "416"
    uid: 292f03eb-cdbd-4079-a71b-86762b9cf36b
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    dnsPolicy: ClusterFirst
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.21
    podIPs:
    - ip: 10.244.0.21
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-hot-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-hot-67c87c8db6
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "true"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "true"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-hot-0
    name: logs-es-hot-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-hot
      uid: a1409795-6eb9-47dc-98ef-2f8c4b66cdd0
    resourceVersion: "2287"
    uid: d28c65ad-d341-4dc1-8904-ec0adc5f65f2
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-hot-0
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
    subdomain: logs-es-hot
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:04Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.36
    podIPs:
    - ip: 10.244.0.36
    startTime: "2026-12-25T09:00:24Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:07:00Z"
    generateName: logs-es-hot-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "1"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-hot-54f69f9f48
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "true"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "true"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      elasticsearch.k8s.elastic.co/version: 8.10.4
      statefulset.kubernetes.io/pod-name: logs-es-hot-1
    name: logs-es-hot-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-hot
      uid: a1409795-6eb9-47dc-98ef-2f8c4b66cdd0
    resourceVersion: "2289"
    uid: fbc53780-bbcb-4f13-9a21-7fa27d47ac43
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-hot-1
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
    subdomain: logs-es-hot
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:02:12Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.52
    podIPs:
    - ip: 10.244.0.52
    startTime: "2026-12-25T09:01:32Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-ingest-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-ingest-7ccff48d88
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "true"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-ingest-0
    name: logs-es-ingest-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-ingest
      uid: 07ea5baf-1908-4ef3-b2ed-a1fab2fc4ac6
    resourceVersion: "2090"
    uid: 88aa34bc-bf70-4cca-a4b3-5f1362594823
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-ingest-0
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
    subdomain: logs-es-ingest
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:04Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.37
    podIPs:
    - ip: 10.244.0.37
    startTime: "2026-12-25T09:00:24Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-0
    name: logs-es-master-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: c5739869-eb1f-4429-a53d-842853699d6e
    resourceVersion: "2086"
    uid: 1415bc27-3790-49ac-a654-6a6903a50373
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-master-0
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
    subdomain: logs-es-master
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.44
    podIPs:
    - ip: 10.244.0.44
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "1"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-1
    name: logs-es-master-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: c5739869-eb1f-4429-a53d-842853699d6e
    resourceVersion: "2087"
    uid: c7fdeb6b-8dc6-42be-a996-398258a12c9e
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-master-1
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
    subdomain: logs-es-master
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.45
    podIPs:
    - ip: 10.244.0.45
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "2"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-2
    name: logs-es-master-2
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: c5739869-eb1f-4429-a53d-842853699d6e
    resourceVersion: "2088"
    uid: fc8e9e7e-4690-48cd-b92f-57d3ecd6f665
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      lifecycle:
        preStop: {}
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    hostname: logs-es-master-2
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
    subdomain: logs-es-master
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.46
    podIPs:
    - ip: 10.244.0.46
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T09:05:55Z"
    generateName: logs-kb-75bc85c74d-
    generation: 1
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
      kibana.k8s.elastic.co/version: 8.9.2
      pod-template-hash: 75bc85c74d
    name: logs-kb-75bc85c74d-mwwqk
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: logs-kb-75bc85c74d
      uid: ae533f8f-f797-4331-856e-9ed8b3f1130c
    resourceVersion: "2048"
    uid: 64963b3e-c6f4-47a5-a087-c27e5586fd6d
  spec:
    containers:
    - image: docker.elastic.co/kibana/kibana:8.9.2
      name: kibana
      ports:
      - containerPort: 5601
        name: https
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /login
          port: 5601
          scheme: HTTPS
        initialDelaySeconds: 10
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    dnsPolicy: ClusterFirst
    initContainers:
    - image: docker.elastic.co/kibana/kibana:8.9.2
      name: elastic-internal-init
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    hostIP: 192.0.2.10
    phase: Running
    podIP: 10.244.0.47
    podIPs:
    - ip: 10.244.0.47
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:01:46Z"
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: cache
      uid: fb23583e-5341-4642-887c-2210028b96fa
    resourceVersion: "413"
    uid: ac7c0c7c-ab1c-42b4-a304-c9e212a4a033
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: cache
        pod-template-hash: 85555f8fc4
    template:
      metadata:
        annotations: {}
        labels:
          app: cache
          pod-template-hash: 85555f8fc4
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
  status:
    availableReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:01:46Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 549187d5-af77-48b4-9444-e0676b7fac9a
    resourceVersion: "419"
    uid: 50563543-14df-4935-ba4e-4488479613d3
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
        pod-template-hash: 655db864b
    template:
      metadata:
        annotations: {}
        labels:
          app: web
          pod-template-hash: 655db864b
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
  status:
    availableReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T09:05:55Z"
    generation: 1
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
      kibana.k8s.elastic.co/version: 8.9.2
      pod-template-hash: 75bc85c74d
    name: logs-kb-75bc85c74d
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: logs-kb
      uid: 8c794df7-db58-406b-aed7-f5eab3a6db99
    resourceVersion: "2057"
    uid: ae533f8f-f797-4331-856e-9ed8b3f1130c
  spec:
    replicas: 1
    selector:
      matchLabels:
        common.k8s.elastic.co/type: kibana
        kibana.k8s.elastic.co/name: logs
        pod-template-hash: 75bc85c74d
    template:
      metadata:
        annotations: {}
        labels:
          common.k8s.elastic.co/type: kibana
          eck.k8s.elastic.co/watched: "true"
          kibana.k8s.elastic.co/name: logs
          kibana.k8s.elastic.co/version: 8.9.2
          pod-template-hash: 75bc85c74d
      spec:
        containers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: kibana
          ports:
          - containerPort: 5601
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /login
              port: 5601
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            limits:
              memory: 2Gi
            requests:
              memory: 2Gi
        dnsPolicy: ClusterFirst
        initContainers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: elastic-internal-init
          resources:
            limits:
              cpu: 100m
              memory: 50Mi
            requests:
              cpu: 100m
              memory: 50Mi
        restartPolicy: Always
  status:
    availableReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:01:46Z"
    name: web
    namespace: shop
    resourceVersion: "336"
    uid: 6fc998a7-85ed-4c07-939a-f0f66cbf3c17
  spec:
    clusterIP: 10.96.16.79
    clusterIPs:
    - 10.96.16.79
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      name: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: logs-es-hot
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1746"
    uid: 3f83555b-f8f7-4cb6-93d9-b14a37c11eed
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1549"
    uid: 2225338f-4d66-4077-9382-dfdf30e05dbb
  spec:
    clusterIP: 10.96.232.249
    clusterIPs:
    - 10.96.232.249
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: logs-es-ingest
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1763"
    uid: 1b254a4e-9ef8-4c1a-9ada-16303f78f8ec
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-internal-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1566"
    uid: 72fdecb8-07f6-4e3b-bcaf-60d6a089b449
  spec:
    clusterIP: 10.96.123.11
    clusterIPs:
    - 10.96.123.11
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: logs-es-master
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1739"
    uid: 57c5c527-78f2-4cfd-ad3d-de377da7d653
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:51Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-transport
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "1537"
    uid: d7870847-b239-429d-92e3-d9209a70b464
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: tls-transport
      port: 9300
      protocol: TCP
      targetPort: 9300
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T09:05:54Z"
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
    name: logs-kb-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Kibana
      name: logs
      uid: 4da666fb-559e-4c08-9a01-25baede49073
    resourceVersion: "1856"
    uid: 5a95f09d-163c-4862-a88e-19f2c140d99d
  spec:
    clusterIP: 10.96.192.83
    clusterIPs:
    - 10.96.192.83
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 5601
      protocol: TCP
      targetPort: 5601
    selector:
      common.k8s.elastic.co/type: kibana
      kibana.k8s.elastic.co/name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generation: 2
    labels:
      common.k8s.elastic.co/template-hash: "401149473"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: logs-es-hot
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "2280"
    uid: a1409795-6eb9-47dc-98ef-2f8c4b66cdd0
  spec:
    podManagementPolicy: Parallel
    replicas: 2
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    serviceName: logs-es-hot
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "true"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "true"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "false"
          elasticsearch.k8s.elastic.co/node-master: "false"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
          elasticsearch.k8s.elastic.co/version: 8.10.4
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          lifecycle:
            preStop: {}
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        dnsPolicy: ClusterFirst
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
    volumeClaimTemplates:
    - metadata:
        name: elasticsearch-data
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
      status: {}
  status:
    availableReplicas: 2
    currentReplicas: 1
    currentRevision: logs-es-hot-67c87c8db6
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
    updateRevision: logs-es-hot-54f69f9f48
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generation: 2
    labels:
      common.k8s.elastic.co/template-hash: "3816927628"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: logs-es-ingest
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "2127"
    uid: 07ea5baf-1908-4ef3-b2ed-a1fab2fc4ac6
  spec:
    podManagementPolicy: Parallel
    replicas: 1
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    serviceName: logs-es-ingest
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "false"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "false"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "true"
          elasticsearch.k8s.elastic.co/node-master: "false"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
          elasticsearch.k8s.elastic.co/version: 8.10.4
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          lifecycle:
            preStop: {}
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        dnsPolicy: ClusterFirst
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
    volumeClaimTemplates:
    - metadata:
        name: elasticsearch-data
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
      status: {}
  status:
    availableReplicas: 1
    currentReplicas: 1
    currentRevision: logs-es-ingest-7ccff48d88
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
    updateRevision: logs-es-ingest-8665f5c4bb
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T09:05:53Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "1703938828"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: logs-es-master
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 165c940a-4d6b-40b4-86ff-e2af46724b37
    resourceVersion: "2059"
    uid: c5739869-eb1f-4429-a53d-842853699d6e
  spec:
    podManagementPolicy: Parallel
    replicas: 3
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    serviceName: logs-es-master
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "false"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "false"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "false"
          elasticsearch.k8s.elastic.co/node-master: "true"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
          elasticsearch.k8s.elastic.co/version: 8.9.2
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          lifecycle:
            preStop: {}
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        dnsPolicy: ClusterFirst
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
    volumeClaimTemplates:
    - metadata:
        name: elasticsearch-data
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
      status: {}
  status:
    availableReplicas: 3
    currentReplicas: 3
    currentRevision: logs-es-master-8dfdf6fbd
    observedGeneration: 1
    readyReplicas: 3
    replicas: 3
    updateRevision: logs-es-master-8dfdf6fbd
    updatedReplicas: 3
kind: List
