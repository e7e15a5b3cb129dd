// Package demo does the whole job on a generated reef, through the same files
// and calls as on a real one.
package demo

import (
	"context"
	"path/filepath"
	"strconv"

	"reefnode/internal/whole"
	"reefnode/node/survey"
	"reefnode/prepare"
	"reefnode/report"
	"reefnode/sim"
	"reefnode/sim/reef"
)

// SiteFile is the name of the site that [Generate] prepares.
const SiteFile = "synthetic-reef.site"

// Generate writes a reef of side × side cells into dir, prepares its site there,
// and returns the scene.
func Generate(ctx context.Context, dir string, seed uint64, side int) (sim.Scene, error) {
	r := reef.Generate(seed, side)
	in := func(name string) string { return filepath.Join(dir, name) }
	scene := sim.DefaultScene()
	scene.Site, scene.Start = in(SiteFile), r.Start
	scene.TruthCover, scene.TruthSpectra = in(reef.CoverFile), in(reef.SpectraFile)
	if err := whole.Folder(dir, r.Write); err != nil {
		return scene, err
	}
	o := prepare.Defaults()
	o.Priors, o.Depth, o.Boundary, o.Library = []string{in(reef.PriorFile)}, in(reef.DepthFile), in(reef.BoundaryFile), in(reef.LibraryFile)
	o.Out, o.Synthetic = scene.Site, true
	_, _, err := prepare.Run(ctx, o)
	return scene, err
}

// Run flies a survey of a generated reef, with its outputs in dir and its
// inputs in a folder within. It replaces an earlier demo there.
func Run(ctx context.Context, dir string, seed uint64) (*report.Summary, error) {
	if err := sim.CheckOut(dir, true); err != nil {
		return nil, err
	}
	scene, err := Generate(ctx, filepath.Join(dir, "synthetic-inputs"), seed, 60)
	if err != nil {
		return nil, err
	}
	mission := survey.DefaultMission()
	mission.Seed, mission.Distance = seed, 4000
	extras := report.Extras{Command: func() []string { return []string{"reefnode", "demo", "--seed=" + strconv.FormatUint(seed, 10)} }}
	return sim.Run(ctx, sim.Options{Scene: scene, Mission: mission, Out: dir, Overwrite: true, Extras: extras})
}
