//go:build unix

package child

import (
	"os"
	"syscall"
)

// A group of its own keeps Ctrl-C from the program, and lets whatever it has
// started be ended with it.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func endGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // the group is usually empty
}
