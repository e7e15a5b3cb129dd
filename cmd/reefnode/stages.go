package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// stages shows what long work is doing, once it has taken a second: on one line
// of a terminal, which finish clears, or in a log every five seconds.
func stages() (show func(stage string, share float64), finish func()) {
	terminal, next, shown := term.IsTerminal(int(os.Stderr.Fd())), time.Now().Add(time.Second), false
	show = func(stage string, share float64) {
		if time.Now().Before(next) {
			return
		}
		if stage = fmt.Sprintf("%.70s", stage); share > 0 {
			stage += fmt.Sprintf(": %.0f%%", 100*share)
		}
		if shown = true; terminal {
			fmt.Fprintf(os.Stderr, "%-76s\r", stage)
		} else {
			fmt.Fprintln(os.Stderr, stage)
			next = time.Now().Add(5 * time.Second)
		}
	}
	return show, func() {
		if shown && terminal {
			fmt.Fprintf(os.Stderr, "%76s\r", "")
		}
	}
}
