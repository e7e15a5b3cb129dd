//go:build !linux

package sitl

import (
	"errors"
	"os/exec"
)

var errNoNamespace = errors.New("the firmware is only started in a Linux network namespace")

func isolate(*exec.Cmd) error { return errNoNamespace }
func raiseLoopback() error    { return errNoNamespace }
