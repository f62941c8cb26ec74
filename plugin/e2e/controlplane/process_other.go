//go:build !linux

package controlplane

import "syscall"

var diesWithParent *syscall.SysProcAttr
