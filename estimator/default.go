package estimator

import (
	"math"
	"slices"
	"sync"

	"reefnode/estimator/gp"
	"reefnode/internal/vec"
)

const (
	inducingPoints = 60
	neighbours     = 48
	// exactCells is how many sampled cells a process holds with no approximation.
	exactCells = 256
)

// prepareDefault sets up the default model: an additive kernel on the prior's
// looks, shared by the outputs of each channel.
//
// A spectrum is unmixed before the process sees it, not after. Cover averages
// over a cell and over a site in a way that features do not, and the faint
// features that tell coral from algae are too noisy to map one by one.
func (m *Map) prepareDefault() (err error) {
	s := m.site
	m.prepareOn(inputs(s, looks(s, m.mapped)), false)
	if s.Spectral != nil {
		m.codec, err = loadCodec(s, s.Spectral.Models)
	}
	return err
}

// prepareOn takes the cells' looks. What photos and labels need besides is left
// until there are some, so a survey of spectra never pays for it.
func (m *Map) prepareOn(in gp.Inputs, placeless bool) {
	s, mapped := m.site, m.mapped
	spectral := sync.OnceValue(func() ground { return groundOf(in, mapped) })
	habitat := sync.OnceValue(func() ground { return groundOf(withPatches(in, s, mapped), mapped) })
	m.assemble = func(m *Map) { m.assembleDefault(spectral, habitat, placeless) }
}

func (m *Map) assembleDefault(spectral, habitat func() ground, placeless bool) {
	s := m.site
	classes := m.own
	build := func(c channel, outputs int, freedom, noise float64) *channel {
		median := &gp.Additive{Offset: 0.55, Linear: 0.6, Look: 0.6, LookLength: 2, Place: 0.4, PlaceLength: m.patchSize(), Noise: noise}
		if c.ground = spectral; c.ledger != m.spectra {
			c.ground = habitat
		}
		if placeless {
			median.Place = 1e-4
		}
		c.layout = gp.Layout{Outputs: outputs, Neighbours: neighbours}
		c.prior = gp.Hyperprior{Width: 0.5, Freedom: freedom, Steps: 12, Median: median}
		c.calibrated, c.nugget = true, 0.15
		return c.attach()
	}
	even := 1 / float32(classes)
	var guess [][]float32
	shares := func(name string, l *ledger, first int) []*channel {
		return []*channel{build(channel{
			name: name, ledger: l, first: first, guess: guess, wary: true,
			link: Arcsine[float32], centre: Arcsine(even), scale: slices.Repeat([]float32{0.65 * vec.Root(even)}, classes),
		}, classes, float64(classes-1), 0.22)}
	}

	if s.Spectral != nil {
		d := s.Spectral.Features
		m.spectra = newLedger(d+classes+2, 0.4)
		m.spectra.placed = true
		m.prepare = m.codec.Shape
		m.encode = m.encodeAndUnmix(make([]float32, d+classes+2))
		// Features count in the fit by how much of the spectrum they carry.
		scale := m.codec.importance()
		for j, v := range scale {
			scale[j] = 1 / v
		}
		m.features = []*channel{build(channel{name: "features", ledger: m.spectra, scale: scale, wary: true}, d, 1, 0.15)}
		guess = s.Spectral.Guess
		m.sources = append(m.sources, source{shares("cover", m.spectra, d), withError(m.codec.coverRMSE, fromArcsine), m.codec.coverRMSE})
	}
	// A photo is a look at one spot in a cell, as a spectrum is.
	spots := func() *ledger {
		l := newLedger(classes+2, 0.4)
		l.placed = true
		return l
	}
	if s.Image != nil {
		m.photos = spots()
		m.sources = append(m.sources, source{shares("photos", m.photos, 0), withError(s.Image.CoverRMSE, fromArcsine), s.Image.CoverRMSE})
	}
	m.visits = spots()
	shares("visits", m.visits, 0)

	// A label names one class where the seabed has several, so labels are
	// noisy, nearly independent, and right only on average: no link suits them.
	m.labels = newLedger(classes, 0.1)
	labels := build(channel{name: "labels", ledger: m.labels}, 0, 0, 0.4)
	labels.nugget = 0.02 // their noise is nearly all the luck of the draw
	if labels.holdShares(classes); len(s.Classes) > classes {
		m.widen(s.Classes)
	}
	m.sources = append(m.sources, source{[]*channel{labels}, fromShares, nil})
}

// holdShares gives a channel the plain shares of some classes as its outputs.
func (c *channel) holdShares(classes int) {
	c.layout.Outputs, c.prior.Freedom, c.centre = classes, float64(classes-1), 1/float32(classes)
	c.scale = slices.Repeat([]float32{vec.Root(c.centre * (1 - c.centre))}, classes)
}

// patchSize is the length over which cover is first taken to vary, in metres:
// 150, unless the site is too small or its cells too large for that.
func (m *Map) patchSize() float64 {
	cell := m.site.Grid.Cell
	return max(min(150, cell*math.Sqrt(float64(len(m.mapped)))/6), 3*cell)
}

func (m *Map) encodeAndUnmix(values []float32) func([]float32) ([]float32, float64) {
	d := m.codec.Encoder.Out
	return func(spectrum []float32) ([]float32, float64) {
		features := m.codec.Encoder.Run(values[:d], spectrum)
		trust := likenessTrust(features)
		if m.site.Spectral.StandInScale {
			trust = 1
		}
		m.codec.Cover(values[d:len(values)-2], spectrum, features)
		for j, v := range features {
			features[j] = max(-2*farOut, min(v, 2*farOut))
		}
		return values, trust
	}
}
