package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// borrow declares some of another command's flags, none of them required.
func borrow(f, from *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := from.Lookup(name)
		flag.Annotations = nil
		f.AddFlag(flag)
	}
}

// list is a flag that repeats, and takes several values between commas. A
// planner's command runs to the end, commas and all.
func list(kind string, add func(string) error) *value {
	return &value{kind: kind + ",...", set: func(s string) error {
		for more := true; more; {
			item := strings.TrimSpace(s)
			if more = !strings.HasPrefix(item, "exec:"); more {
				item, s, more = strings.Cut(s, ",")
			}
			if err := add(strings.TrimSpace(item)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// onlyFlags refuses any flag that was given but is not among those named.
func onlyFlags(c *cobra.Command, names ...string) (err error) {
	c.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains(names, f.Name) {
			err = fmt.Errorf("--%s does not go with --%s", f.Name, names[0])
		}
	})
	return err
}
