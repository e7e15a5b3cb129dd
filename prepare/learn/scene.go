package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reefnode/internal/whole"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
	"reefnode/prepare"
	"reefnode/site"
	"reefnode/site/geo"
)

const (
	fewestPatches = 32
	// mostMixed is the share of a layer's variance within patches from which they are too large.
	mostMixed = 0.7
)

// Options are the rasters, the patches and the training. Lengths are metres.
type Options struct {
	Site prepare.Options
	// Layers picks by name, or a prior by its number; nil takes all.
	Layers []string
	Shape  patch.Shape // a Side of 0 is proposed
	// What the proposal goes by: how far the layers may be out of line, and the
	// size of the smallest habitat, or 0.
	Offset, Habitat float64
	Training        patches.Options
	Threads         int // 0 for every core
	Out             string
}

// Defaults returns the options with no inputs.
func Defaults() Options {
	return Options{Site: prepare.Defaults(), Shape: patch.Shape{Size: 16}, Offset: 10, Training: patches.Defaults()}
}

// Validate names the first option that is out of range, by its flag.
func (o Options) Validate() error {
	length := func(v float64) bool { return v == 0 || v >= 0.01 && v <= 1e5 }
	switch {
	case o.Site.Priors == nil && o.Site.Depth == "":
		return errors.New("give a --prior or a --depth raster")
	case !length(o.Shape.Side) || !length(o.Offset) || !length(o.Habitat):
		return errors.New("--patch, --offset and --habitat-size must be from 0.01 to 100,000 m")
	case o.Shape.Size < 4 || o.Shape.Size > patch.MaxSize:
		return fmt.Errorf("--size must be from 4 to %d", patch.MaxSize)
	case o.Threads < 0 || o.Threads > 1024:
		return errors.New("--threads must be from 0 to 1,024")
	}
	return cmp.Or(o.Training.Validate(), o.Site.Validate())
}

func (o Options) report(stage string, share float64) {
	if o.Site.Progress != nil {
		o.Site.Progress(stage, share)
	}
}

// spare refuses outputs that are among the inputs.
func (o Options) spare(input string, outputs ...string) error {
	for _, in := range append([]string{input, o.Site.Depth, o.Site.Boundary}, o.Site.Priors...) {
		if slices.ContainsFunc(outputs, func(out string) bool { return whole.Same(in, out) }) {
			return fmt.Errorf("%s: an output would replace this input: choose another --out", in)
		}
	}
	return nil
}

// Scene describes the patches that are trained on.
type Scene struct {
	patch.Shape
	Reason string `json:"side_reason"`
	// Mapped counts the patches on the site, and Common those that every layer covers.
	Mapped   int              `json:"mapped_patches"`
	Common   int              `json:"patches"`
	Coverage []patch.Coverage `json:"layers"`
	Warnings []string         `json:"warnings,omitempty"`

	site  *site.Site
	stack *patch.Stack // of every layer, standardised
	cells []int
}

// visit calls use while the rasters are open.
func visit(ctx context.Context, o Options, use func(*Scene) error) error {
	// A site needs a prior, but a depth raster given as one is no further layer.
	depthOnly := o.Site.Depth != "" && (o.Site.Priors == nil || slices.Equal(o.Site.Priors, []string{o.Site.Depth}))
	if depthOnly {
		o.Site.Priors = []string{o.Site.Depth}
	}
	return prepare.Visit(ctx, o.Site, cmp.Or(o.Shape.Side, o.Offset)/2, func(s *site.Site, layers []patch.Layer) (err error) {
		if depthOnly {
			layers = layers[1:]
		}
		if o.Layers != nil {
			if layers, err = pick(layers, o.Layers); err != nil {
				return err
			}
		}
		scene := &Scene{Shape: o.Shape, Reason: "as given", site: s}
		for _, note := range s.Notes {
			if warning, ok := strings.CutPrefix(note, "Warning: "); ok {
				scene.warn("%s", strings.TrimSuffix(warning, "."))
			}
		}
		if scene.Side == 0 {
			if scene.Side, scene.Reason, err = patch.Propose(layers, o.Offset, o.Habitat); err != nil {
				return err
			}
		}
		o.report("Cutting patches", 0)
		if err := scene.cut(layers); err != nil {
			return err
		}
		return use(scene)
	})
}

// pick returns the named layers, in the order of those at hand.
func pick(layers []patch.Layer, names []string) (picked []patch.Layer, err error) {
	var all []string
	for _, l := range layers {
		all = append(all, l.Name())
	}
	wanted := make([]bool, len(layers))
	for _, name := range names {
		found := false
		for i, l := range layers {
			if name == all[i] || l.Kind == patch.Prior && (name == patch.Prior || name == strconv.Itoa(i+1)) {
				wanted[i], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("there is no layer %.40q among %s", name, strings.Join(all, ", "))
		}
	}
	for i, l := range layers {
		if wanted[i] {
			picked = append(picked, l)
		}
	}
	return picked, nil
}

// cut lays the patches over the mapped cells, and keeps those that every layer covers.
func (c *Scene) cut(layers []patch.Layer) (err error) {
	g := c.site.Grid
	count := func(cells int) int { return int(min(math.Ceil(float64(cells)*g.Cell/c.Stride()-1e-6), 1<<30)) }
	lattice := geo.Grid{EPSG: g.EPSG, West: g.West, North: g.North, Cell: c.Stride(), Width: max(1, count(g.Width)), Height: max(1, count(g.Height))}
	if c.stack, err = patch.Read(layers, c.Shape, lattice); err != nil {
		return err
	}
	var mapped []int
	for cell := range lattice.Cells() {
		if _, ok := c.site.MappedCell(lattice.Centre(cell)); ok {
			mapped = append(mapped, cell)
		}
	}
	c.cells, c.Coverage = c.stack.Overlap(mapped)
	c.Mapped, c.Common = len(mapped), len(c.cells)
	if c.Common < fewestPatches {
		return fmt.Errorf("only %d patches of %g m have every layer, and training needs %d (%s): give a smaller --patch, or fewer --layers", c.Common, c.Side, fewestPatches, c.Counts())
	}
	if 2*c.Common < c.Mapped {
		c.warn("the layers barely overlap: only %d of %d patches have them all, and the rest are not trained on", c.Common, c.Mapped)
	}
	c.stack.Standardise(c.cells)
	if mixed := c.stack.Mixed(c.cells); mixed > mostMixed {
		c.warn("a patch holds %.0f%% of the variance of the whole site, so it may be larger than the habitats: try a smaller --patch", 100*mixed)
	}
	for _, l := range layers {
		if c.Side < 2*l.Pixel {
			c.warn("a patch holds under 2 pixels of %s, which are %.3g m", l.Name(), l.Pixel)
		}
	}
	return nil
}

func (c *Scene) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// Counts says how many patches each layer covers.
func (c *Scene) Counts() string {
	var each []string
	for _, l := range c.Coverage {
		each = append(each, fmt.Sprintf("%s covers %d", l.Layer, l.Patches))
	}
	return fmt.Sprintf("of %d mapped patches, %s", c.Mapped, strings.Join(each, ", "))
}

// String describes the scene in some lines.
func (c *Scene) String() string {
	text := fmt.Sprintf("Patches of %g m (%s), %d samples a side, every %g m\n%d have every layer: %s\n", c.Side, c.Reason, c.Size, c.Stride(), c.Common, c.Counts())
	for _, warning := range c.Warnings {
		text += "Warning: " + warning + "\n"
	}
	return text
}
