package controlplane

import "syscall"

// A test that is killed must not leave servers behind.
var diesWithParent = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
