package prepare

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/prepare/library"
)

// maxOwnFeatures bounds what the map keeps and predicts for each cell.
const maxOwnFeatures = 64

// imported is a model that has passed its reference check.
type imported struct {
	*card.Model
	path string
	file []byte
}

func (m *imported) blame(err error) error { return whole.Blame(m.path, err) }

func (m *imported) faultf(format string, args ...any) error {
	return m.blame(fmt.Errorf(format, args...))
}

// imports are the user's models; any may be nil.
type imports struct {
	encoder, decoder, unmixer *imported
	wavelengths               []float64 // nil until a flag, a card or the library gives them
}

func importModels(o Options) (*imports, error) {
	own := &imports{wavelengths: o.Wavelengths}
	var err error
	open := func(role string, m OwnModel, takes string) (model *imported) {
		if err == nil && m.Path != "" {
			model, err = own.open(role, m, card.Card{card.Role: role, card.Scaling: o.Own.Scaling, card.Takes: takes})
		}
		return model
	}
	own.encoder, own.decoder = open(chain.Encoder, o.Own.Encoder, ""), open(chain.Decoder, o.Own.Decoder, "")
	if own.unmixer = open(chain.Unmixer, o.Own.Unmixer, o.Own.UnmixerTakes); err != nil {
		return nil, err
	}
	if e := own.encoder; e != nil && e.Outputs() > maxOwnFeatures {
		return nil, e.faultf("it gives %d features, over the limit of %d", e.Outputs(), maxOwnFeatures)
	}
	// A decoder gives what its encoder takes, unless it says otherwise.
	if d := own.decoder; d != nil && d.Card[card.Mean]+d.Card[card.SD] == "" {
		if e := own.encoder.Card; cmp.Or(d.Card[card.Scaling], e[card.Scaling]) == e[card.Scaling] {
			d.Card[card.Scaling], d.Card[card.Mean], d.Card[card.SD] = e[card.Scaling], e[card.Mean], e[card.SD]
		}
	}
	if err := own.settleInput(); err != nil {
		return nil, err
	}
	return own, own.checkFamily()
}

// checkFamily catches models of separate trainings, whose shapes may well agree.
func (own *imports) checkFamily() error {
	for _, m := range []*imported{own.decoder, own.unmixer} {
		if m == nil || m == own.unmixer && m.Card[card.Takes] == chain.Spectra {
			continue
		}
		if its, given := m.Card[card.Family], own.encoder.Card[card.Family]; its != "" && given != "" && its != given {
			return m.faultf("it was trained on the features of another encoder than %s", own.encoder.path)
		}
	}
	return nil
}

// open holds each model to the wavelengths that are known so far.
func (own *imports) open(role string, m OwnModel, stated card.Card) (*imported, error) {
	stated[card.Wavelengths] = card.List(own.wavelengths)
	if m.Reference != nil {
		reference, err := card.Reference(m.Reference[0], m.Reference[1])
		if err != nil {
			return nil, err
		}
		maps.Copy(stated, reference)
	}
	model, file, err := card.Import(m.Path, stated)
	if err != nil {
		return nil, fmt.Errorf("--%s %w", role, err)
	}
	if own.wavelengths, err = card.Numbers[float64](model.Card, card.Wavelengths); own.wavelengths != nil {
		err = library.CheckWavelengths(own.wavelengths)
	}
	if err != nil {
		return nil, whole.Blame(m.Path, err)
	}
	return &imported{model, m.Path, file}, nil
}

// settleInput records whether the unmixer takes spectra or features.
func (own *imports) settleInput() error {
	u, e := own.unmixer, own.encoder
	if u == nil {
		return nil
	}
	switch takes := strings.ToLower(u.Card[card.Takes]); {
	case takes == chain.Features && e == nil:
		return u.faultf("it takes features, so it needs the --encoder that gives them")
	case takes == chain.Features || takes == chain.Spectra:
		u.Card[card.Takes] = takes
	case takes != "":
		return u.faultf("its %s is %.20q, not spectra or features", card.Takes, takes)
	case e == nil || u.Inputs() == e.Inputs() && u.Inputs() != e.Outputs():
		u.Card[card.Takes] = chain.Spectra
	case u.Inputs() != e.Outputs():
		return u.faultf("it takes %d values, but %s has %d wavelengths and %d features", u.Inputs(), e.path, e.Inputs(), e.Outputs())
	case u.Inputs() == e.Inputs():
		return u.faultf("its %d inputs could be spectra or features: say which with --unmixer-takes", u.Inputs())
	default:
		u.Card[card.Takes] = chain.Features
	}
	return nil
}

// classes are those given, or else the unmixer's.
func (own *imports) classes(given []string) ([]string, error) {
	if given != nil {
		return given, library.CheckClasses(given)
	}
	u := own.unmixer
	names, err := u.Card.Names(card.Classes)
	if err == nil && names == nil {
		err = fmt.Errorf("it does not name its %d classes: give --classes", u.Outputs())
	}
	if err = cmp.Or(err, library.CheckClasses(names)); err != nil {
		return nil, u.blame(err)
	}
	return names, nil
}

// checkBands tests the first model that a spectrum meets.
func (own *imports) checkBands() error {
	switch first, bands := cmp.Or(own.encoder, own.unmixer), len(own.wavelengths); {
	case first == nil || first.Inputs() == bands:
		return nil
	case bands == 0:
		return first.faultf("it does not say which %d wavelengths it takes: give --wavelengths", first.Inputs())
	case first == own.unmixer:
		return first.faultf("it takes %d values, and there are %d wavelengths: give its own as --wavelengths, or its --encoder", first.Inputs(), bands)
	default:
		return first.faultf("it takes %d values, and there are %d wavelengths: give its own as --wavelengths", first.Inputs(), bands)
	}
}
