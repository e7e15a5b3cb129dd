package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/report"
)

// extraFlags are those of every command that writes a map.
func extraFlags(c *cobra.Command, e *report.Extras) {
	spectrumFlag(c.Flags(), &e.SpectraAt)
	c.Flags().BoolVar(&e.Cube, "cube", false, "also write every cell's predicted spectrum, as spectra.tif")
	e.CubeProgress = slowProgress("pixels of the cube")
	e.Command = func() []string { return asRun(c) }
}

// asRun returns a command's words, with any --config spelled out, and without
// the flags that leave the result as it is.
func asRun(c *cobra.Command) []string {
	words := append(strings.Fields(c.CommandPath()), c.Flags().Args()...)
	c.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Changed || slices.Contains([]string{"out", "overwrite", "json", "config"}, f.Name) || strings.HasPrefix(f.Name, "console") {
			return
		}
		given := []string{f.Value.String()}
		switch v := f.Value.(type) {
		case pflag.SliceValue:
			given = v.GetSlice()
		case *value:
			if repeats(f) {
				given = v.given
			}
		}
		for _, text := range given {
			switch {
			case f.NoOptDefVal == "":
				words = append(words, "--"+f.Name, text)
			case text == f.NoOptDefVal:
				words = append(words, "--"+f.Name)
			default:
				words = append(words, "--"+f.Name+"="+text)
			}
		}
	})
	return words
}
