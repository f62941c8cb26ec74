package logline

import "kubectl-es-services/pkg/report"

const (
	kibanaAsks      = "Unable to retrieve version information from Elasticsearch"
	noMaster        = "master not discovered"
	nodeLocks       = "failed to obtain node locks"
	stopOnTheWay    = "the version that the log asks for, or else the last minor of the major that wrote the data"
	eckMayDowngrade = "ECK accepts a lower spec.version only with the annotation " +
		"eck.k8s.elastic.co/disable-downgrade-validation=true."
)

var (
	kibanaConnects = []string{"Kibana is now available", "Starting saved objects migrations", "Successfully connected"}
	masterElected  = []string{"master node changed {previous [], current [{", "elected-as-master"}
)

// causes are tried in order, so the narrower of two comes first. The signs are the programs' own words.
var causes = []Cause{
	{
		Reason:  report.MaxMapCount,
		signs:   []string{"vm.max_map_count [*is too low"},
		Problem: "needs a higher vm.max_map_count on its Node",
		Advice: "Raise vm.max_map_count on the Node to 1048576, for example with sysctl in a privileged init " +
			"container. Or set node.store.allow_mmap: false, which slows searches.",
		ECKAdvice: "Raise vm.max_map_count on the Node to 1048576, for example with sysctl in a privileged init " +
			"container in the node set's podTemplate. Or set node.store.allow_mmap: false in " +
			"spec.nodeSets[].config, which slows searches.",
	},
	{
		Reason:  report.BootstrapCheck,
		signs:   []string{"bootstrap check failure [", "] bootstrap checks failed"},
		Problem: "fails a bootstrap check of Elasticsearch",
		Advice:  "Change the setting or the limit that the check names, in elasticsearch.yml or on the Node.",
		ECKAdvice: "Change the setting or the limit that the check names, in spec.nodeSets[].config or on the " +
			"Node. Leave discovery and network settings to ECK.",
	},
	{
		Reason:    report.UnknownSetting,
		signs:     []string{"unknown secure setting ["},
		Problem:   "has a key in its keystore that Elasticsearch does not know",
		Advice:    "Take the key out of the keystore, or install the plugin that reads it.",
		ECKAdvice: "Take the key out of the Secrets in spec.secureSettings, or install the plugin that reads it.",
	},
	{
		Reason:   report.UnknownSetting,
		signs:    []string{"unknown setting [", "node settings must not contain any index level settings"},
		recovery: []string{"] started", "started {"},
		Problem:  "has a setting that this version of Elasticsearch does not know",
		Advice: "Correct or remove the setting, in elasticsearch.yml or the environment. It may be misspelt, " +
			"removed in this version, or belong to a plugin that is not installed.",
		ECKAdvice: "Correct or remove the setting in spec.nodeSets[].config. It may be misspelt, removed in this " +
			"version, or belong to a plugin that is not installed.",
	},
	{
		Reason:  report.DataTooNew,
		signs:   []string{"cannot downgrade a node from version [", "IndexFormatTooNewException"},
		Problem: "finds data that a newer Elasticsearch wrote",
		Advice: "Run the newer version again: a node cannot be downgraded. To go back, restore a snapshot from " +
			"before the upgrade into a new cluster.",
		ECKAdvice: "Set spec.version to the newer version again: a node cannot be downgraded. To go back, restore " +
			"a snapshot from before the upgrade into a new cluster.",
	},
	{
		Reason:  report.DataTooOld,
		signs:   []string{"cannot upgrade a node from version ["},
		Problem: "finds data that is too old for this version of Elasticsearch",
		Advice:  "First run " + stopOnTheWay + ", and only then this one. Keep the data.",
		ECKAdvice: "Set spec.version to " + stopOnTheWay + ", and go on once all nodes run it. Keep the data. " +
			eckMayDowngrade,
	},
	{
		Reason: report.DataTooOld,
		signs: []string{
			"The index *] but the minimum compatible version is [",
			"holds metadata for indices with version [", "incompatible indices created with version [",
			"must be marked as read-only using the setting", "IndexFormatTooOldException",
		},
		Problem: "finds an index that is too old for this version of Elasticsearch",
		Advice: "Run the earlier version on this node again, reindex or delete the old indices as the Upgrade " +
			"Assistant says, and then upgrade.",
		ECKAdvice: "If no node has started at the new version, set spec.version back, reindex or delete the old " +
			"indices as the Upgrade Assistant says, and then upgrade. " + eckMayDowngrade,
	},
	{
		Reason:  report.DataPathUnwritable,
		signs:   []string{nodeLocks},
		along:   []string{"No space left on device"},
		Problem: "finds its data volume full",
		Advice:  "Grow its PersistentVolumeClaim. Do not delete files under the data path.",
		ECKAdvice: "Raise the storage request in the node set's volumeClaimTemplates, if its StorageClass has " +
			"allowVolumeExpansion. Do not delete files under the data path.",
	},
	{
		Reason:  report.DataPathLocked,
		signs:   []string{nodeLocks},
		along:   []string{"LockObtainFailedException", "Lock held by"},
		Problem: "finds its data path locked by another Elasticsearch node",
		Advice: "Give each Pod a volume of its own, as a StatefulSet's volumeClaimTemplates do, and stop any old " +
			"Pod that still uses this one. Do not delete node.lock.",
		ECKAdvice: "Give each Pod a volume of its own through the node set's volumeClaimTemplates, and stop any " +
			"old Pod that still uses this one. Do not delete node.lock.",
	},
	{
		Reason: report.DataPathUnwritable,
		signs: []string{
			"AccessDeniedException: /*elasticsearch/data", "Unable to access 'path.data'",
			"elasticsearch/data*: Read-only file system",
		},
		Problem:   "cannot write to its data path",
		Advice:    writableData + ".",
		ECKAdvice: writableData + " in the node set's podTemplate.",
	},
	{
		Reason:    report.DataPathUnwritable,
		signs:     []string{nodeLocks},
		along:     []string{"AccessDeniedException", "NoSuchFileException", "Read-only file system"},
		Problem:   "cannot write to its data path",
		Advice:    writableData + ".",
		ECKAdvice: writableData + " in the node set's podTemplate.",
	},
	{
		Reason:  report.DataPathLocked,
		signs:   []string{nodeLocks},
		Problem: "cannot lock its data path",
		Advice:  "If another Pod uses the same volume, give each its own. Otherwise: " + writableData + ".",
		ECKAdvice: "If another Pod uses the same volume, give each its own through volumeClaimTemplates. " +
			"Otherwise: " + writableData + " in the node set's podTemplate.",
	},
	{
		Reason:    report.OutOfMemory,
		signs:     []string{"java.lang.OutOfMemoryError: Java heap space", "OutOfMemoryError: GC overhead limit"},
		Problem:   "runs out of Java heap",
		Advice:    "Raise the heap (-Xmx) and the memory limit with it, or make it use less.",
		ECKAdvice: "Raise the memory limit in the podTemplate, and -Xmx with it if that is set, or lower the load.",
	},
	{
		Reason:  report.OutOfMemory,
		signs:   []string{"JavaScript heap out of memory"},
		Problem: "runs out of JavaScript heap",
		Advice:  "Raise the memory limit, and --max-old-space-size in NODE_OPTIONS if that is set.",
	},
	{
		Reason: report.OutOfMemory,
		signs: []string{
			"insufficient memory for the Java Runtime Environment", "Could not reserve enough space for*object heap",
		},
		Problem: "asks for a larger Java heap than it can get",
		Advice:  "Lower -Xms and -Xmx to at most half of the memory limit, or raise the limit.",
		ECKAdvice: "In the podTemplate, take -Xms and -Xmx out of ES_JAVA_OPTS, so that the heap follows the " +
			"memory limit, or raise the limit to twice the heap.",
	},
	{
		Reason: report.NodeTooOld,
		signs: []string{
			"] may not join a cluster comprising only nodes of version [", "] may not join a cluster with minimum ",
		},
		recovery: masterElected,
		Problem:  "is too old to join its Elasticsearch cluster",
		Advice:   "Upgrade this node to the version of the others. Keep its data.",
		ECKAdvice: "Keep spec.version and any image at the version of the other nodes. Once the StatefulSet has " +
			"that version, delete this Pod, and keep its volume.",
	},
	{
		Reason: report.NodeTooOld,
		signs: []string{
			"remote node version [*is incompatible with local node version",
			"Received handshake message from unsupported version",
		},
		recovery: masterElected,
		Problem:  "cannot talk to nodes whose version is too far from its own",
		Advice: "Bring the older node to the last minor of its major, and only then to the version of the others. " +
			"Keep its data.",
	},
	{
		Reason:   report.OtherCluster,
		signs:    []string{"trying to join a different cluster with UUID", "with a different cluster uuid"},
		recovery: masterElected,
		Problem:  "has data from a different cluster than the one that it tries to join",
		Advice: "Find out which of the two has your data: masters that lost their volumes form a new, empty cluster. " +
			"Then give the masters their old volumes, or this node an empty one. Delete no volume before you know.",
	},
	{
		Reason:    report.ReasonClusterNameDiffers,
		signs:     []string{"remote cluster name [*does not match local cluster name"},
		recovery:  masterElected,
		Problem:   "has another cluster.name than the nodes that it finds",
		Advice:    "Give all nodes the same cluster.name, or point discovery.seed_hosts at the right masters.",
		ECKAdvice: "Take cluster.name and discovery.seed_hosts out of spec.nodeSets[].config.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{"this node is unhealthy: health check failed"},
		recovery: masterElected,
		Problem:  "finds its own data volume unhealthy, and so joins no cluster",
		Advice:   "Check that the volume is mounted, can be written to, and is not full.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{"[cluster.initial_master_nodes] is empty on this node"},
		recovery: masterElected,
		Problem:  "has an empty data path, and finds no cluster to join",
		Advice: "If other masters have their data, let this node reach them on port 9300. If the cluster has lost " +
			"its volumes, bring them back or restore a snapshot. " +
			"Only a new cluster needs cluster.initial_master_nodes.",
		ECKAdvice: "If other masters have their data, let this Pod reach them on port 9300. Otherwise the " +
			"cluster has lost its volumes, and ECK does not form it twice. Bring the volumes back, or restore a " +
			"snapshot into a new cluster.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{"this node must discover master-eligible nodes ["},
		recovery: masterElected,
		Problem:  "waits for the first masters of a new cluster",
		Advice: "Start the masters that the log names, and let them reach each other on port 9300. " +
			"Each name in cluster.initial_master_nodes must be the node.name of one.",
		ECKAdvice: "Get the master Pods that the log names to run, and let them reach each other on port 9300.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{"which is a quorum", "have discovered possible quorum"},
		along:    []string{noMaster},
		recovery: masterElected,
		Problem:  "finds enough master-eligible nodes, and still no elected master",
		Advice:   "No master is missing. Read the logs of the masters for why an election or a join fails.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{"an election requires", "not enough master nodes discovered"},
		recovery: masterElected,
		Problem:  "finds too few master-eligible nodes to elect a master",
		Advice: "Bring back more than half of the master-eligible nodes, with their data, and let them reach each " +
			"other on port 9300. Check discovery.seed_hosts. Set cluster.initial_master_nodes only in a new cluster.",
		ECKAdvice: "Bring back more than half of the master Pods, with their volumes, and let the Pods reach each " +
			"other on port 9300. Leave discovery.seed_hosts and cluster.initial_master_nodes to ECK.",
	},
	{
		Reason:   report.MasterNotDiscovered,
		signs:    []string{noMaster},
		recovery: masterElected,
		Problem:  "finds no elected Elasticsearch master",
		Advice: "Read the log of a master-eligible node, which says why none is elected. " +
			"If one is, check that this node reaches it on port 9300.",
	},
	{
		Reason:    report.ElasticsearchIncompatible,
		signs:     []string{"is incompatible with the following Elasticsearch nodes"},
		recovery:  kibanaConnects,
		Problem:   "runs a Kibana whose version does not fit Elasticsearch",
		Advice:    "Run Kibana at the version of Elasticsearch. In an upgrade, every Elasticsearch node goes first.",
		ECKAdvice: "Give Kibana and Elasticsearch the same spec.version. Every Elasticsearch node is upgraded first.",
	},
	{
		Reason:    report.ElasticsearchRefuses,
		signs:     []string{`value of "elastic" is forbidden`},
		Problem:   "may not use Elasticsearch as the user elastic",
		Advice:    "Give Kibana a service account token, or the user kibana_system.",
		ECKAdvice: "Take elasticsearch.username out of spec.config, and let spec.elasticsearchRef supply a login.",
	},
	{
		Reason:   report.ElasticsearchRefuses,
		signs:    []string{kibanaAsks},
		along:    []string{"security_exception", "unable to authenticate", "missing authentication"},
		recovery: kibanaConnects,
		Problem:  "is refused by Elasticsearch",
		Advice:   "Give Kibana a valid service account token, or the current password of kibana_system.",
		ECKAdvice: "Let spec.elasticsearchRef supply the login, with none in spec.config or spec.secureSettings, " +
			"and check that Kibana's status shows the association as Established.",
	},
	{
		Reason:   report.ElasticsearchUntrusted,
		signs:    []string{kibanaAsks},
		along:    []string{"certificate"},
		recovery: kibanaConnects,
		Problem:  "does not trust the certificate of Elasticsearch",
		Advice: "Name the CA in elasticsearch.ssl.certificateAuthorities, and use a host name that the " +
			"certificate has.",
		ECKAdvice: "Let spec.elasticsearchRef supply the CA. A certificate of your own needs ca.crt in its Secret, " +
			"and the name of the Service among its names.",
	},
	{
		Reason:    report.ElasticsearchUnreachable,
		signs:     []string{kibanaAsks},
		recovery:  kibanaConnects,
		Problem:   "gets no answer from Elasticsearch",
		Advice:    "Check that Elasticsearch is up, and the scheme, host and port in elasticsearch.hosts.",
		ECKAdvice: "Check that the Elasticsearch in spec.elasticsearchRef is up, and that no policy is in the way.",
	},
	{
		Reason: report.UnknownSetting,
		signs: []string{
			"[config validation of [*definition for this key is missing",
			"[config validation of [*Additional properties are not allowed",
			`Unknown configuration key(s): "*Check for spelling errors`,
		},
		Problem:   "has a setting that this version of Kibana does not know",
		Advice:    "Correct or remove the setting, in kibana.yml or the environment.",
		ECKAdvice: "Correct or remove the setting in Kibana's spec.config.",
	},
	{
		Reason:  report.ElasticsearchUntrusted,
		signs:   []string{"Fleet Server - Error*x509:"},
		Problem: "does not trust the certificate of Elasticsearch",
		Advice:  "Give Fleet Server the CA of Elasticsearch, and use a host name that the certificate has.",
		ECKAdvice: "A certificate of your own for Elasticsearch needs ca.crt in its Secret, and the name of the " +
			"Service among its names.",
	},
	{
		Reason: report.ServiceLinkVariable,
		signs:  []string{":tcp://", `"tcp://`, "'tcp://"},
		along: []string{
			"too many colons", "NumberFormatException", "invalid literal for int", "strconv.", "valid integer",
			"ERR_SOCKET_BAD_PORT",
		},
		Problem: "finds a URL where it expects a port number",
		Advice: "Kubernetes sets NAME_PORT=tcp://... in each Pod, for each Service of its namespace. " +
			"Set that variable in the Pod template, or set enableServiceLinks: false there.",
	},
	{
		Reason:  report.CommandNotFound,
		signs:   []string{"exec /*: no such file or directory", "exec user process caused*no such file or directory"},
		Problem: "has a command that lacks its interpreter",
		Advice: "The file is there, and what runs it is not. Check a script's #! line and its line endings, " +
			"and that a binary was built for the image's C library.",
	},
	WrongArchitecture,
}

const writableData = "Let the container's user, 1000 in Elastic's image, write to the volume: " +
	"set securityContext.fsGroup, or change the owner in an init container"

// WrongArchitecture is reported by the log or by the runtime, depending on the runtime.
var WrongArchitecture = Cause{
	Reason:  report.WrongArchitecture,
	signs:   []string{"exec format error", "Exec format error"},
	Problem: "has a program that its Node cannot run",
	Advice: "Build the image for the Node's architecture, or select Nodes by kubernetes.io/arch. " +
		"A script without a #! line fails the same way.",
}
