package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/estimator"
	"reefnode/report"
	"reefnode/sim/study"
	"reefnode/site/geo"
)

func studyCommand() *cobra.Command {
	o, shard := study.Defaults(), study.Shard{I: 1, N: 1}
	var out string
	var merge bool
	c := &cobra.Command{
		Use:   "study (X.site --truth-cover RASTER | --merge DIR...) --out DIR",
		Short: "Compare planners and models over many simulated surveys",
		Long: `Fly each planner with each model from starts spread over the site, with a vehicle
that follows its routes exactly, and write tables, curves and a report. With no
budget given it follows Candela et al.: 49 starts, 20 samples, ending anywhere.
It uses every core. If it is stopped, the same command resumes.`,
		Example: `  reefnode study reef.site --truth-cover cover.tif --truth-spectra spectra.tif --out study
  reefnode study reef.site --truth-cover cover.tif --model default \
      --planner default,info-gain,lawnmower --distance 2000,4000 --out by-distance
  reefnode study reef.site --truth-cover cover.tif --shard 1/2 --out part1
  reefnode study --merge part1 part2 --out study`,
		PreRunE: func(c *cobra.Command, args []string) error {
			if merge {
				return cmp.Or(takes(1, math.MaxInt, "the shards' folders")(c, args), onlyFlags(c, "merge", "out", "json", "config"))
			}
			if o.TruthCover == "" {
				return errors.New(`required flag(s) "truth-cover" not set`)
			}
			return cmp.Or(takes(1, 1, "one site file")(c, args), o.Validate())
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			if merge {
				result, err := study.Merge(args, out)
				return studyOutcome(result, shard, out), err
			}
			o.Site, o.Progress = args[0], progress()
			result, err := study.Write(ctx, o, out, shard)
			return studyOutcome(result, shard, out), err
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	studyFlags(f, &o)
	f.Var(&value{kind: "I/N", set: func(s string) (err error) {
		shard, err = study.ParseShard(s)
		return err
	}}, "shard", "fly only part I of N, counted from 1")
	f.BoolVar(&merge, "merge", false, "join the shards in the folders given, flying nothing")
	f.StringVar(&out, "out", "", "output `folder`: new, empty, or this study's")
	require(c, "out")
	return c
}

func studyFlags(f *pflag.FlagSet, o *study.Options) {
	f.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if slices.Contains([]string{"planners", "models", "distances"}, name) {
			name = strings.TrimSuffix(name, "s")
		}
		return pflag.NormalizedName(name)
	})
	var simulation cobra.Command
	sceneFlags(&simulation, &o.Scene)
	missionFlags(simulation.Flags(), &o.Mission)
	o.Mission = study.Defaults().Mission
	borrow(f, simulation.Flags(), "truth-cover", "truth-spectra", "truth")
	f.Var(list("NAME", func(s string) error {
		o.Planners = append(o.Planners, s)
		return checkPlanner(s)
	}), "planner", "planners to compare: "+plannerNames()+" (default: all that need nothing more)")
	f.Var(list("NAME", func(s string) error {
		o.Models = append(o.Models, s)
		return choice(new(string), estimator.Models...).Set(s)
	}), "model", "models to compare: "+strings.Join(estimator.Models, ", ")+" (default: all)")
	f.Var(list("METRES", func(s string) error {
		metres, err := strconv.ParseFloat(s, 64)
		if o.Distances = append(o.Distances, metres); err != nil {
			return errors.New("give metres, such as 2000 or 2000,4000")
		}
		return nil
	}), "distance", "budgets, each flown apart; without --samples, it samples all along the way")
	f.IntVar(&o.Mission.Samples, "samples", 0, "sample at `N` stops only (default 20, without --distance)")
	f.IntVar(&o.Starts, "starts", o.Starts, "how many starts to spread over the water")
	f.Var(position(&o.Start), "start", "a point in the body of water to use (default: the largest)")
	f.Var(&value{kind: "start|none|LAT,LON", text: "none", set: func(s string) error {
		if o.Mission.OpenEnded, o.Mission.Recovery = false, (geo.LatLon{}); s == "start" {
			return nil
		}
		return simulation.Flag("recovery").Value.Set(s)
	}}, "recovery", "where each run ends")
	f.BoolVar(&o.Unconstrained, "unconstrained", false, "let all mapped water be flown, however shallow, as in the paper")
	routeFlags(f, &o.Mission.Planning)
	borrow(f, simulation.Flags(), "altitude", "depth-limit", "rate", "noise", "seed")
}

func studyOutcome(r *study.Result, shard study.Shard, dir string) outcome {
	if r == nil {
		return outcome{
			map[string]string{"shard": shard.String(), "out": dir},
			fmt.Sprintf("Shard %v is in %s. When all %d are done, join their folders with study --merge.\n", shard, dir, shard.N),
		}
	}
	return outcome{r, fmt.Sprintf("%s\nReport: %s\n", r.Text(), filepath.Join(dir, report.PageFile))}
}
