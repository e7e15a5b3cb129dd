package main

import (
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// watchdog returns a function for the node's loop to call as it turns, which
// never blocks. While it is called, systemd is told that the service is alive.
func watchdog() func() {
	turned := make(chan struct{})
	go func() {
		for range turned {
			_, _ = daemon.SdNotify(false, daemon.SdNotifyReady+"\n"+daemon.SdNotifyWatchdog) // systemd acts on the silence
			time.Sleep(time.Second / 2)
		}
	}()
	return func() {
		select {
		case turned <- struct{}{}:
		default:
		}
	}
}
