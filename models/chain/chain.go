package chain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reefnode/models/card"
	"reefnode/models/unmix"
	"reefnode/site"
)

// The roles on a card, and what an unmixer takes.
const (
	Encoder  = "encoder"
	Decoder  = "decoder"
	Unmixer  = "unmixer"
	Spectra  = "spectra"
	Features = "features"
)

// Chain is a set of spectral models whose shapes and references have been checked.
type Chain struct {
	Encoder, Decoder, Unmixer Stage
	// OnSpectra is set if the unmixer takes the spectrum, not its features.
	OnSpectra bool
	// Shape puts a spectrum on the scale of the decoder's, if that is not reflectance.
	Shape func(spectrum []float32)

	features standard
}

// Fault is what is wrong with one of the models.
type Fault struct {
	Role string
	Err  error
}

func (f *Fault) Error() string { return f.Role + ": " + f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// Load takes one of a site's sets of models. Any error is a [Fault].
func Load(s *site.Site, m site.Models) (*Chain, error) {
	c := new(Chain)
	var fault error
	load := func(role string, file []byte, add func(*card.Model) error) {
		if fault != nil {
			return
		}
		model, err := card.Load(file)
		if err == nil {
			err = add(model)
		}
		if err != nil {
			fault = &Fault{role, err}
		}
	}
	load(Encoder, m.Encoder, func(model *card.Model) (err error) {
		c.Encoder, c.features, err = encoderOf(model)
		return cmp.Or(fits(model, len(s.Spectral.Wavelengths), m.Features), err)
	})
	load(Decoder, m.Decoder, c.addDecoder)
	if m.Linear == "" {
		load(Unmixer, m.Unmixer, func(model *card.Model) error { return c.addUnmixer(model, s.Classes) })
		return c, fault
	}
	solver, err := unmix.New(m.Linear, s.Spectral.Endmembers)
	if err != nil {
		return nil, &Fault{Unmixer, err}
	}
	c.OnSpectra, c.Unmixer = true, Stage{In: c.Encoder.In, Out: len(s.Classes), solver: solver, after: unmix.Fractions}
	return c, fault
}

func fits(m *card.Model, in, out int) error {
	if m.Inputs() != in || m.Outputs() != out {
		return fmt.Errorf("it maps %d values to %d, not %d to %d", m.Inputs(), m.Outputs(), in, out)
	}
	return nil
}

// RawEncoder gives an encoder's features as they are, not standardised.
func RawEncoder(m *card.Model) (*Stage, error) {
	s, _, err := encoderOf(m)
	return s.Unadjusted(), err
}

func encoderOf(m *card.Model) (Stage, standard, error) {
	s := stageOf(m)
	scaling, err := scalingOf(m.Card, s.In)
	if err != nil {
		return s, standard{}, err
	}
	features, err := standardOf(m.Card, card.FeatureMean, card.FeatureSD, s.Out)
	s.before, s.after = scaling.Apply, features.standardise
	return s, features, err
}

func (c *Chain) addDecoder(m *card.Model) error {
	if err := fits(m, c.Encoder.Out, c.Encoder.In); err != nil {
		return err
	}
	scaling, err := scalingOf(m.Card, m.Outputs())
	c.Decoder, c.Shape = stageOf(m), scaling.Shape
	c.Decoder.before, c.Decoder.after = c.features.restore, scaling.undo
	return err
}

func (c *Chain) addUnmixer(m *card.Model, classes []string) error {
	c.Unmixer, c.OnSpectra = stageOf(m), m.Card[card.Takes] == Spectra
	in := c.Encoder.Out
	if c.OnSpectra {
		in = c.Encoder.In
	}
	if m.Outputs() != len(classes) {
		return fmt.Errorf("it gives %d values, not one for each of %s", m.Outputs(), strings.Join(classes, ","))
	}
	if err := fits(m, in, len(classes)); err != nil {
		return err
	}
	scaling, err := scalingOf(m.Card, in)
	if err != nil {
		return err
	}
	c.Unmixer.before, c.Unmixer.after = scaling.Apply, unmix.Fractions
	if !c.OnSpectra {
		// A card's Scaling is of spectra, and was done before the encoder.
		c.Unmixer.before = func(z []float32) { c.features.restore(z); scaling.standardise(z) }
	}
	names, err := m.Card.Names(card.Classes)
	if names != nil {
		if c.Unmixer.order = Order(names, classes); c.Unmixer.order == nil {
			return fmt.Errorf("its classes are %s, not %s", strings.Join(names, ","), strings.Join(classes, ","))
		}
	}
	return err
}

// Order finds each wanted class among those that something has, in any letter
// case. It returns nil unless the two are the same set.
func Order(have, want []string) []int {
	var order []int
	for _, class := range want {
		i := slices.IndexFunc(have, func(name string) bool { return strings.EqualFold(name, class) })
		if i < 0 || slices.Contains(order, i) || len(have) != len(want) {
			return nil
		}
		order = append(order, i)
	}
	return order
}

// Cover unmixes rows of spectra, whose features are given too, into dst.
func (c *Chain) Cover(dst, spectra, features []float32) []float32 {
	if c.OnSpectra {
		return c.Unmixer.Run(dst, spectra)
	}
	return c.Unmixer.Run(dst, features)
}

// Fork returns the same models, for use on another goroutine.
func (c *Chain) Fork() *Chain {
	return &Chain{c.Encoder.fork(), c.Decoder.fork(), c.Unmixer.fork(), c.OnSpectra, c.Shape, c.features}
}
