package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// progress rewrites one line on a terminal. In a log it adds a line now and then.
func progress() func(done, resumed, total int) {
	began, terminal := time.Now(), term.IsTerminal(int(os.Stderr.Fd()))
	var last time.Time
	return func(done, resumed, total int) {
		if !terminal && done < total && time.Since(last) < 5*time.Second {
			return
		}
		last = time.Now()
		text := fmt.Sprintf("%d of %d runs", done, total)
		if resumed > 0 {
			text += fmt.Sprintf(" (%d from before)", resumed)
		}
		if flown := done - resumed; done < total && flown >= 10 {
			text += fmt.Sprintf(", about %v left", (time.Since(began) / time.Duration(flown) * time.Duration(total-done)).Round(time.Second))
		}
		end := "\n"
		if terminal && done < total {
			end = "\r"
		}
		if terminal {
			text = fmt.Sprintf("%-64s", text)
		}
		fmt.Fprint(os.Stderr, text, end)
	}
}
