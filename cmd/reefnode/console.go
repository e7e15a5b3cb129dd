package main

import (
	"github.com/spf13/pflag"

	"reefnode/node/console"
)

// consoleFlags declares where the console is served. The caller validates the result.
func consoleFlags(f *pflag.FlagSet) *console.Options {
	o := &console.Options{Log: logger()}
	f.StringVar(&o.Address, "console", "", "`HOST:PORT` of the web console, or off (default "+console.DefaultAddress+", or a free port if that is taken)")
	f.StringVar(&o.TokenFile, "console-token", "", "`file` of the token that the console asks for, made if missing; needed beyond loopback")
	f.StringSliceVar(&o.Hosts, "console-host", nil, "another `name` that the console is reached by, such as a proxy's; repeats")
	return o
}
