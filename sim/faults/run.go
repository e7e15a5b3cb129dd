package faults

import (
	"context"
	"errors"
	"path/filepath"

	"reefnode/report"
	"reefnode/sim"
)

// Validate refuses what cannot be flown with faults.
func Validate(o sim.Options) error {
	if o.Vehicles > 1 {
		return errors.New("--faults strikes one vehicle, and brings its own thin link: leave out --vehicles, or fail a fleet with --fail, --link-loss and --partition")
	}
	return nil
}

// Run is [sim.Run] through one seed's faults. With no site it flies what a
// [Campaign] would for that seed, and keeps the reef in the output folder. A broken
// rule is no error: it is in the result, and the folder ends where it was broken.
func Run(ctx context.Context, o sim.Options, seed uint64) (*report.Summary, *Result, error) {
	if o.Site == "" {
		if err := sim.CheckOut(o.Out, o.Overwrite); err != nil {
			return nil, nil, err
		}
		w, mission, err := reefsIn(ctx, filepath.Join(o.Out, "synthetic-inputs")).draw(seed)
		if err != nil {
			return nil, nil, err
		}
		o.Scene, o.Mission = w.Scene(), mission
	}
	t := newTrial(seed)
	o.Ordeal = t
	summary, err := sim.Run(ctx, o)
	if err != nil && t.Violation != nil {
		err = errors.Join(t.Violation, err) // as when the survey is past reading
	}
	return summary, &t.Result, err
}
