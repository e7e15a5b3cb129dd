package patch

import (
	"fmt"
	"math"

	"reefnode/internal/vec"
)

// unfamiliar is the root mean square, in training's deviations, from which a layer is remarked on.
const unfamiliar = 4

// tally is what some patches held, by layer.
type tally struct {
	absent  []int     // patches with no data
	squares []float64 // the mean square of the values as fed, summed over the patches
}

func (t tally) add(s *Stack, p *Patch) {
	area := len(s.ones)
	for c, layer := range s.LayerOf {
		values := p.Values[c*area:][:area]
		t.squares[layer] += float64(vec.Dot(values, values)) / float64(area*s.Layers[layer].Bands)
	}
	for layer, share := range p.Share {
		if share == 0 {
			t.absent[layer]++
		}
	}
}

// judge warns of layers that are missing in places, or unlike the encoder's.
func (e *Encoded) judge(layers []Layer, tallies []tally, patches int, standardised bool) {
	for i, l := range layers {
		absent, squares := 0, 0.0
		for _, t := range tallies {
			absent, squares = absent+t.absent[i], squares+t.squares[i]
		}
		if absent > 0 {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%s has no data in %d of %d patches, which are encoded with its mean in its place", l.Name(), absent, patches))
		}
		if rms := math.Sqrt(squares / float64(patches-absent)); rms > unfamiliar && standardised {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%s lies %.0f deviations from what the encoder was trained on: check its units and the order of the priors, or train on this site", l.Name(), rms))
		}
	}
}
