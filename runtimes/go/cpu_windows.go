//go:build go1.18

package redcheck

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	process, _ := syscall.GetCurrentProcess()
	syscall.GetProcessTimes(process, &created, &exited, &kernel, &user)
	return time.Duration(int64(user.HighDateTime)<<32|int64(user.LowDateTime)) * 100
}
