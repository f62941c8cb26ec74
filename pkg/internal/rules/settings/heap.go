package settings

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Heap returns the size in bytes of a Java heap, or 0 if none is set.
// It reads -Xmx, or else -Xms, from variables such as ES_JAVA_OPTS and from the command line.
func Heap(container *corev1.Container) int64 {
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
	return 0
}

// heapSize reads the "4g" that a text starts with.
func heapSize(text string) int64 {
	unit := strings.TrimLeft(text, "0123456789")
	size, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 32)
	if err != nil {
		return 0
	}
	if unit != "" {
		size <<= 10 * (strings.Index("kmg", strings.ToLower(unit[:1])) + 1)
	}
	return size
}
