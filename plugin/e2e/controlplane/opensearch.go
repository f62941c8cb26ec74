package controlplane

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// OpenSearchVersion is the release that stands in for Elasticsearch, which conda-forge does not have.
const OpenSearchVersion = "2.19.1"

// InstallOpenSearch returns the folder that holds OpenSearch, under libexec, and its Java, under lib.
func InstallOpenSearch() (string, error) {
	tools, err := toolsDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(tools, "opensearch-"+OpenSearchVersion)
	if _, err := os.Stat(filepath.Join(prefix, "bin", "opensearch")); err == nil {
		return prefix, nil
	}
	output, err := exec.Command("micromamba", "create", "--quiet", "--yes", "--prefix", prefix,
		"--channel", "conda-forge", "opensearch="+OpenSearchVersion).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot install OpenSearch: %w\n%s", err, output)
	}
	return prefix, nil
}
