package controlplane

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// OpenSearchVersion is the release that stands in for Elasticsearch, which conda-forge does not have.
const OpenSearchVersion = "2.19.1"

// javaVersion is named because the package takes any Java, and OpenSearch 2 does not start on 24 or later.
const javaVersion = "21"

// InstallOpenSearch returns the folder that holds OpenSearch, under libexec, and its Java, under lib.
func InstallOpenSearch() (string, error) {
	tools, err := toolsDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(tools, "opensearch-"+OpenSearchVersion+"-java-"+javaVersion)
	if _, err := os.Stat(filepath.Join(prefix, "bin", "opensearch")); err == nil {
		return prefix, nil
	}
	output, err := exec.Command("micromamba", "create", "--quiet", "--yes", "--prefix", prefix,
		"--channel", "conda-forge", "opensearch="+OpenSearchVersion, "openjdk="+javaVersion).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot install OpenSearch: %w\n%s", err, output)
	}
	return prefix, nil
}
