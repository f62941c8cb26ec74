package controlplane

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// toolsVariable names the folder in which programs are cached. The Makefile uses the same one.
const toolsVariable = "ES_SERVICES_TOOLS"

func toolsDir() (string, error) {
	if dir := os.Getenv(toolsVariable); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".cache", "kubectl-es-services", "tools"), err
}

// install returns the folder that holds etcd and the Kubernetes programs of a release.
func install(version string, minor int) (string, error) {
	tools, err := toolsDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(tools, "kubernetes-"+version)
	bin := filepath.Join(prefix, "bin")
	if hasPrograms(bin) {
		return bin, nil
	}
	packages := []string{"etcd", "kubernetes-server=" + version, "kubernetes-client=" + version}
	if minor < 17 { // one package held everything
		packages = []string{"etcd", "kubernetes=" + version}
	}
	args := append([]string{"create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"}, packages...)
	if output, err := exec.Command("micromamba", args...).CombinedOutput(); err != nil || !hasPrograms(bin) {
		return "", fmt.Errorf("cannot install Kubernetes %s: %w\n%s\n"+
			"Put micromamba on PATH, with access to conda-forge, or put %v in %s; %s moves that cache",
			version, err, output, programs, bin, toolsVariable)
	}
	return bin, nil
}

var programs = []string{etcd, apiServer, controllerManager, scheduler, "kubectl"}

func hasPrograms(bin string) bool {
	for _, program := range programs {
		if _, err := os.Stat(filepath.Join(bin, program)); err != nil {
			return false
		}
	}
	return true
}

// TraefikVersion is the release that the rules for Traefik are tested with.
const TraefikVersion = "3.7.1"

// InstallTraefik returns the folder that holds Traefik, under bin.
func InstallTraefik() (string, error) {
	return installPackages("traefik-"+TraefikVersion, "traefik", "traefik="+TraefikVersion)
}

// InstallHelm returns the folder that holds Helm, under bin.
func InstallHelm() (string, error) {
	return installPackages("helm-4.2.0", "helm", "kubernetes-helm=4.2.0")
}

// installPackages installs packages of conda-forge into a folder of the cache, unless that has the program.
func installPackages(folder, program string, packages ...string) (string, error) {
	tools, err := toolsDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(tools, folder)
	if _, err := os.Stat(filepath.Join(prefix, "bin", program)); err == nil {
		return prefix, nil
	}
	args := append([]string{"create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"}, packages...)
	if output, err := exec.Command("micromamba", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot install %s: %w\n%s", program, err, output)
	}
	return prefix, nil
}
