package main

import (
	"github.com/spf13/pflag"

	"reefnode/sim"
)

func companyFlags(f *pflag.FlagSet, c *sim.Company) {
	*c = sim.DefaultCompany()
	f.IntVar(&c.Vehicles, "vehicles", c.Vehicles, "fly a fleet of `N`, up to 8")
	f.IntVar(&c.BitRate, "link-bps", c.BitRate, "`bits` a second of the one channel that the fleet shares")
	f.Float64Var(&c.Loss, "link-loss", 0, "the `share` of frames that each receiver misses, such as 0.3")
	f.Var(&value{kind: "VEHICLES@TIME[+FOR]...", set: func(s string) error {
		p, err := sim.ParsePartition(s)
		c.Partitions = append(c.Partitions, p)
		return err
	}}, "partition", "cut some vehicles off from the rest, as in 1,2@5m+20m; repeats")
	fromFlag(f, &c.From)
}

func fromFlag(f *pflag.FlagSet, paths *[]string) {
	f.StringArrayVar(paths, "from", nil, "start from the map of an earlier survey `file` of the same site; repeats")
}
