package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"reefnode/node/console"
	"reefnode/sim"
)

// consoleFlags declares where the console is served. The caller validates the result.
func consoleFlags(f *pflag.FlagSet) *console.Options {
	o := &console.Options{Log: logger()}
	f.StringVar(&o.Address, "console", "", "`HOST:PORT` of the web console, or off (default "+console.DefaultAddress+", or a free port if that is taken)")
	f.StringVar(&o.TokenFile, "console-token", "", "`file` of the token that the console asks for, made if missing; needed beyond loopback")
	f.StringSliceVar(&o.Hosts, "console-host", nil, "another `name` that the console is reached by, such as a proxy's; repeats")
	return o
}

// watchFlags declares sim's console, and returns what checks the flags and completes w.
func watchFlags(f *pflag.FlagSet, w *sim.Watching) func() error {
	watch := f.Bool("watch", false, "show the survey on the web console as it is flown, and take orders from there")
	f.Float64Var(&w.Speedup, "speedup", 10, "`times` real time, with --watch")
	o := consoleFlags(f)
	return func() error {
		for _, name := range []string{"speedup", "console", "console-token", "console-host"} {
			if !*watch && f.Changed(name) {
				return fmt.Errorf("--%s needs --watch", name)
			}
		}
		switch {
		case !*watch:
			return nil
		case o.Address == console.Off:
			return errors.New("--watch needs the console: leave out --console off")
		case !(w.Speedup >= 0.1 && w.Speedup <= 1e4):
			return errors.New("--speedup must be from 0.1 to 10000")
		}
		w.Console = o
		return o.Validate()
	}
}
