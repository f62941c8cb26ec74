//go:build linux

// Command measure runs a command, and prints its exit status, its time in
// nanoseconds and its peak memory in kB. It is a program of its own because a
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
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Println(command.ProcessState.ExitCode(), time.Since(started).Nanoseconds(), usage.Maxrss)
}
