//go:build linux

// Command measure runs a command, and prints its exit status, its time and CPU time
// in nanoseconds, and its peak memory in kB. It is a program of its own because a
// child's peak is never reported below that of its parent, and a test is large.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	started := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		log.Fatal(err)
	}
	took, ended := time.Since(started), command.ProcessState
	cpu := ended.UserTime() + ended.SystemTime()
	usage, _ := ended.SysUsage().(*syscall.Rusage)
	fmt.Println(ended.ExitCode(), took.Nanoseconds(), cpu.Nanoseconds(), usage.Maxrss)
}
