package controlplane

// OpenSearchVersion is the release that stands in for Elasticsearch, which conda-forge does not have.
const OpenSearchVersion = "2.19.1"

// javaVersion is named because the package takes any Java, and OpenSearch 2 does not start on 24 or later.
const javaVersion = "21"

// InstallOpenSearch returns the folder that holds OpenSearch, under libexec, and its Java, under lib.
func InstallOpenSearch() (string, error) {
	return installPackages("opensearch-"+OpenSearchVersion+"-java-"+javaVersion, "opensearch",
		"opensearch="+OpenSearchVersion, "openjdk="+javaVersion)
}
