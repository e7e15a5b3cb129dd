package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// paperSide is the side of the paper's patches, in metres. Its radii and offsets
// are scaled by ours over this.
const paperSide = 10

// Terrain stands for a learner in the runs on the site's plain terrain features.
const Terrain = "terrain"

// Design is a grid of experiments. Out is a folder.
type Design struct {
	Options
	Labels                string
	Table                 table.Options
	Learners, Classifiers []string
	// Radii and Offsets are the paper's metres, and are tried on all layers fused.
	Radii, Offsets []float64
	FusedOnly      bool // leaves out each layer alone
	Seeds, Folds   int
	Block          float64 // side of a spatial block in metres; 0 is proposed
}

// PaperDesign returns the paper's grid, with short trainings.
func PaperDesign() Design {
	d := Design{
		Options: Defaults(), Learners: patches.Learners, Classifiers: []string{"gpr", "gpc", "bnn", "svm"},
		Radii: []float64{0, 8, 15, 22, 44, 66, 100}, Offsets: []float64{0, 2.5, 5, 7.5, 10}, Seeds: 5, Folds: 5,
	}
	d.Training.Steps = 300
	return d
}

// Validate names the first option that is out of range, by its flag.
func (d Design) Validate() error {
	among := func(flag string, given, known []string) error {
		for i, name := range given {
			if !slices.Contains(known, name) || slices.Contains(given[:i], name) {
				given = nil
				break
			}
		}
		if len(given) == 0 {
			return fmt.Errorf("--%s takes each at most once of %s", flag, strings.Join(known, ", "))
		}
		return nil
	}
	outside := func(least float64) func(float64) bool {
		return func(v float64) bool { return v != 0 && !(v >= least && v <= 1e4) }
	}
	switch {
	case d.Seeds < 1 || d.Seeds > 100 || d.Folds < 2 || d.Folds > 100:
		return errors.New("--seeds must be from 1 to 100, and --folds from 2")
	case len(d.Radii)+len(d.Offsets) > 100 || slices.ContainsFunc(d.Radii, outside(paperSide/2)) || slices.ContainsFunc(d.Offsets, outside(0)):
		return errors.New("each of --r-locs is 0 or from 5 to 10,000, each of --offsets from 0 to 10,000, and there are at most 100")
	case !(d.Block >= 0 && d.Block <= 1e6):
		return errors.New("--block must be a length in metres")
	}
	return cmp.Or(among("learners", d.Learners, patches.Learners), among("classifiers", d.Classifiers, estimator.Classifiers), d.Options.Validate())
}

// Setting is one way to get features. Lengths are metres on this site.
type Setting struct {
	Learner string  `json:"learner"`
	Layers  string  `json:"layers"` // their names, joined by +
	Radius  float64 `json:"r_loc_m"`
	Offset  float64 `json:"offset_m"`
}

// plan is a design laid over a scene.
type plan struct {
	Design
	scale  float64
	sets   []string // each layer alone, then all of them
	layers map[string][]patch.Layer
}

func newPlan(d Design, c *Scene) *plan {
	p := &plan{Design: d, scale: c.Side / paperSide, layers: map[string][]patch.Layer{}}
	all := slices.Clone(c.stack.Layers)
	for i, l := range all {
		all[i].Read = remembering(l.Read)
		name := l.Name()
		if p.layers[name] != nil {
			name += fmt.Sprintf(" (%d)", i+1)
		}
		p.sets, p.layers[name] = append(p.sets, name), all[i:i+1]
	}
	if fused := strings.Join(p.sets, "+"); len(all) > 1 {
		p.sets, p.layers[fused] = append(p.sets, fused), all
	}
	if d.FusedOnly {
		p.sets = p.sets[len(p.sets)-1:]
	}
	return p
}

// remembering keeps the last few reads, since most runs ask for the same ones,
// and a raster in a foreign system starts GDAL for each.
func remembering(read func(geo.Grid) ([][]float32, error)) func(geo.Grid) ([][]float32, error) {
	const most = 4
	kept := map[geo.Grid][][]float32{}
	return func(g geo.Grid) (bands [][]float32, err error) {
		if kept[g] == nil {
			if len(kept) == most {
				clear(kept)
			}
			kept[g], err = read(g)
		}
		return kept[g], err
	}
}

func (p *plan) fused() string { return p.sets[len(p.sets)-1] }

func (p *plan) canShift() bool { return len(p.layers[p.fused()]) > 1 }

// plain returns the learner that a guided one extends, or "".
func plain(learner string) string {
	return map[string]string{patches.LGA: patches.Autoencoder, patches.GeoCLR: patches.SimCLR}[learner]
}

// usual is a learner at the paper's radius, with no offset.
func (p *plan) usual(learner, layers string) Setting {
	if plain(learner) == "" {
		return Setting{Learner: learner, Layers: layers}
	}
	return Setting{Learner: learner, Layers: layers, Radius: 8 * p.scale}
}

func (p *plan) withRadius(learner string, radius float64) Setting {
	if radius == 0 {
		learner = plain(learner)
	}
	return Setting{Learner: learner, Layers: p.fused(), Radius: radius * p.scale}
}

func (p *plan) withOffset(learner string, offset float64) Setting {
	s := p.usual(learner, p.fused())
	s.Offset = offset * p.scale
	return s
}

// settings lists each one once, the main comparison first.
func (p *plan) settings() (all []Setting) {
	add := func(s Setting) {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	add(p.usual(Terrain, p.fused()))
	for _, layers := range p.sets {
		for _, learner := range p.Learners {
			add(p.usual(learner, layers))
		}
	}
	for _, learner := range p.Learners {
		for _, radius := range p.Radii {
			if plain(learner) != "" {
				add(p.withRadius(learner, radius))
			}
		}
		for _, offset := range p.Offsets {
			if p.canShift() {
				add(p.withOffset(learner, offset))
			}
		}
	}
	return all
}

// shifted returns a setting's layers with all but the first moved, toward one of
// the paper's four diagonals by turns.
func (p *plan) shifted(s Setting, seed uint64) []patch.Layer {
	layers := slices.Clone(p.layers[s.Layers])
	east, north := math.Sincos(math.Pi / 4 * float64(1+2*(seed%4)))
	for i := 1; i < len(layers); i++ {
		layers[i].Shift = geo.XY{X: east * s.Offset, Y: north * s.Offset}
	}
	return layers
}
