package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/report"
	"reefnode/sim"
	"reefnode/sim/faults"
)

// ordeal is what --faults asks of sim.
type ordeal struct {
	seeds  faults.Seeds
	ranged bool
}

func (d *ordeal) flag(f *pflag.FlagSet) {
	f.Var(&value{kind: "SEED|FIRST-LAST", set: func(s string) (err error) {
		d.seeds, err = faults.ParseSeeds(s)
		_, single := strconv.ParseUint(s, 10, 64)
		d.ranged = single != nil
		return err
	}}, "faults", "fly through the faults that a seed draws, and check the safety rules at every step; a range is a campaign")
}

// settle refuses the flags that would go unheeded, and waives those that are not needed.
func (d *ordeal) settle(c *cobra.Command, args []string, o sim.Options) (err error) {
	f := c.Flags()
	waive := func(name string) { delete(f.Lookup(name).Annotations, cobra.BashCompOneRequiredFlag) }
	outputs := []string{"out", "overwrite", "cube", "spectrum-at"}
	f.Visit(func(flag *pflag.Flag) {
		switch output := slices.Contains(outputs, flag.Name); {
		case flag.Name == "watch":
			err = errors.New("--faults cannot be flown with --watch, whose orders no seed would replay")
		case output && d.ranged:
			err = fmt.Errorf("a range of --faults writes no outputs: leave out --%s, or give one seed", flag.Name)
		case len(args) == 0 && !output && !slices.Contains([]string{"faults", "json", "config"}, flag.Name):
			err = fmt.Errorf("--%s needs a site file: with none, the seed of --faults draws the reef, the vehicle and the mission", flag.Name)
		}
	})
	if d.ranged {
		waive("out")
	}
	if len(args) == 0 {
		waive("truth-cover")
		waive("start")
	}
	return errors.Join(err, faults.Validate(o))
}

func (d *ordeal) run(ctx context.Context, c *cobra.Command, o sim.Options) (result outcome, err error) {
	var broken *faults.Violation
	if d.ranged {
		show := progress()
		tally, err := faults.Campaign(ctx, o, d.seeds, func(done, total int) { show(done, 0, total) })
		if err != nil {
			return result, err
		}
		if result = (outcome{tally, tally.String()}); len(tally.Violations) > 0 {
			broken = tally.Violations[0]
		}
	} else {
		summary, flown, err := faults.Run(ctx, o, d.seeds.First)
		if err != nil {
			return result, err
		}
		result, broken = mapOutcome(summary, o.Out), flown.Violation
		result.text = flown.String() + result.text
	}
	if broken != nil {
		err = condemn(c, result, broken)
	}
	return result, err
}

// condemn prints an outcome, and returns its violation with the command that replays it.
func condemn(c *cobra.Command, result outcome, broken *faults.Violation) error {
	words := asRun(c)
	words[slices.Index(words, "--faults")+1] = fmt.Sprint(broken.Seed)
	for i := range words {
		words[i], _ = report.Spell(words[i : i+1]) // singly, so that paths are left whole
	}
	asJSON, _ := c.Flags().GetBool("json")
	return errors.Join(result.print(c.OutOrStdout(), asJSON), fmt.Errorf("%w; replay it with: %s --out replay-%d", broken, strings.Join(words, " "), broken.Seed))
}
