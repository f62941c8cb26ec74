// Package e2e tests the built plugin, through real kubectl, against real control
// planes. Run it with `make e2e`, and its benchmark with `make bench`.
package e2e
