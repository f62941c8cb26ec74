package podstate

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Heap is the size in bytes that a container's options give to its Java heap.
const Heap snapshot.Derivation = "es-services.heap"

// DeriveHeap reads -Xmx, or else -Xms, from variables such as ES_JAVA_OPTS and from the command line.
func DeriveHeap(container *corev1.Container) []string {
	var options []string
	for _, variable := range container.Env {
		if strings.Contains(variable.Value, "-Xm") {
			options = append(options, variable.Value)
		}
	}
	for _, flag := range []string{"-Xmx", "-Xms"} {
		for _, text := range slices.Backward(slices.Concat(options, container.Command, container.Args)) {
			if at := strings.LastIndex(text, flag); at >= 0 { // the last one counts
				return heapSize(text[at+len(flag):])
			}
		}
	}
	return nil
}

// heapSize reads the "4g" that a text starts with.
func heapSize(text string) []string {
	unit := strings.TrimLeft(text, "0123456789")
	size, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 32)
	if err != nil {
		return nil
	}
	if unit != "" {
		size <<= 10 * (strings.Index("kmg", strings.ToLower(unit[:1])) + 1)
	}
	return []string{strconv.FormatInt(size, 10)}
}

// heapOf returns 0 where the heap is not set.
func heapOf(container *corev1.Container) int64 {
	size, _ := strconv.ParseInt(strings.Join(snapshot.Derived(container, Heap), ""), 10, 64)
	return size
}
