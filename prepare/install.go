package prepare

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/estimator"
	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/site"
	"reefnode/site/table"
)

// install puts the user's models in the site, with all that was settled on their cards.
func (own *imports) install(s *site.Site, fitted *train.Spectral) (err error) {
	m := s.Spectral
	if e := own.encoder; e != nil && (m.Rows > 0 || m.StandInScale) {
		e.Card[card.FeatureMean], e.Card[card.FeatureSD] = card.List(fitted.FeatureMean), card.List(fitted.FeatureSD)
	}
	for _, slot := range []struct {
		model *imported
		file  *[]byte
	}{{own.encoder, &m.Encoder}, {own.decoder, &m.Decoder}, {own.unmixer, &m.Unmixer}} {
		if slot.model != nil {
			slot.model.Card[card.Wavelengths] = card.List(m.Wavelengths)
			if *slot.file, err = card.Stamp(slot.model.file, slot.model.Card); err != nil {
				return slot.model.blame(err)
			}
		}
	}
	return nil
}

// standAlone makes do with no library. What it would have told comes from the
// cards, or else from stand-ins and cautious defaults.
func (own *imports) standAlone(s *site.Site, o Options) error {
	m, u, first := s.Spectral, own.unmixer, cmp.Or(own.encoder, own.unmixer)
	m.Peak = 1
	switch peaks, err := card.Numbers[float32](first.Card, card.Peaks); {
	case err != nil || peaks != nil && (len(peaks) != 2 || peaks[1] <= 0 || peaks[0] > peaks[1]):
		return first.faultf("its %s is not two numbers, the lesser first", card.Peaks)
	case peaks != nil:
		m.Dimmest, m.Peak = peaks[0], peaks[1]
	}
	m.StandInScale, m.StandInDecoder = own.encoder == nil || own.encoder.Card[card.FeatureSD] == "", own.decoder == nil
	made := standIns(s, o.Seed)
	if err := own.complete(s, made, o); err != nil {
		return err
	}
	if err := own.try(s, made); err != nil {
		return err
	}

	rmse, err := card.Numbers[float64](u.Card, card.CoverRMSE)
	spectra, bad := card.Numbers[float32](u.Card, card.Endmembers)
	classes, bands := len(s.Classes), len(m.Wavelengths)
	switch err = cmp.Or(err, bad); {
	case err != nil:
		return u.blame(err)
	case rmse != nil && (len(rmse) != classes || slices.Min(rmse) < 0 || slices.Max(rmse) > 1):
		return u.faultf("its %s is not a fraction for each of %d classes", card.CoverRMSE, classes)
	case spectra != nil && len(spectra) != classes*bands:
		return u.faultf("its %s has %d values, not %d for each of %d classes", card.Endmembers, len(spectra), bands, classes)
	}
	m.CoverRMSE, m.Endmembers = slices.Repeat([]float64{train.AssumedError}, classes), nil
	names, _ := u.Card.Names(card.Classes) // checked by try
	if names == nil {
		names = s.Classes
	}
	for class, from := range chain.Order(names, s.Classes) {
		if rmse != nil {
			m.CoverRMSE[class] = rmse[from]
		}
		if spectra != nil {
			m.Endmembers = append(m.Endmembers, spectra[from*bands:][:bands])
		}
	}
	return nil
}

// try loads the models as the vehicle will, and runs the user's on l. On a real
// library each must beat a constant guess: one that cannot is being fed wrongly.
func (own *imports) try(s *site.Site, l *table.Library) error {
	c, err := chain.Load(s, s.Spectral.Models)
	if fault, ok := errors.AsType[*chain.Fault](err); ok {
		if m := map[string]*imported{chain.Encoder: own.encoder, chain.Decoder: own.decoder, chain.Unmixer: own.unmixer}[fault.Role]; m != nil {
			return m.blame(fault.Err)
		}
	}
	if err != nil || own.decoder == nil && own.unmixer == nil {
		return err
	}
	var spectra, cover []float32
	rows := make([]int, len(l.Spectra))
	for i := range rows {
		rows[i] = i
	}
	for _, i := range estimator.Thin(rows, 5000) {
		spectra, cover = append(spectra, l.Spectra[i]...), append(cover, l.Cover[i]...)
	}
	features := c.Encoder.Run(nil, spectra)
	if own.unmixer != nil {
		if err := own.tryUnmixer(s.Spectral, c, spectra, features, cover); err != nil {
			return err
		}
	}
	if d := own.decoder; d != nil && s.Spectral.Rows > 0 {
		for i := 0; i < len(spectra) && c.Shape != nil; i += c.Decoder.Out {
			c.Shape(spectra[i : i+c.Decoder.Out])
		}
		if _, ratio := misfit(c.Decoder.Run(nil, features), spectra, c.Decoder.Out); !(ratio < 1) {
			return d.faultf("it does not undo %s: on the library it is %.3g times as far off as the mean spectrum; check --scaling, or leave it out", own.encoder.path, ratio)
		}
	}
	return nil
}

func (own *imports) tryUnmixer(m *site.Spectral, c *chain.Chain, spectra, features, cover []float32) error {
	u, classes, input := own.unmixer, c.Unmixer.Out, features
	if c.OnSpectra {
		input = spectra
	}
	near, rows := 0, len(cover)/classes
	for row := range slices.Chunk(c.Unmixer.Unadjusted().Run(nil, input), classes) {
		var sum float32
		for _, v := range row {
			sum += v
		}
		if sum > 0.8 && sum < 1.2 || sum > 80 && sum < 120 {
			near++
		}
	}
	if 2*near < rows {
		return u.faultf("its outputs do not sum to 1 or 100, so they are not cover: end it with a softmax")
	}
	if m.Rows == 0 {
		return nil
	}
	var ratio float64
	if m.CoverRMSE, ratio = misfit(c.Unmixer.Run(nil, input), cover, classes); !(ratio < 1) {
		return u.faultf("on the library it is %.3g times as far off as the mean cover: check --scaling, and the order of --classes", ratio)
	}
	if train.SmallLibrary(m.Rows, classes) {
		train.AssumeError(m.CoverRMSE)
	}
	return nil
}

// misfit returns the RMSE in each column, and the whole of it over that of
// answering each column's mean.
func misfit(got, want []float32, width int) (rmse []float64, ratio float64) {
	rmse, mean, rows := make([]float64, width), make([]float64, width), float64(len(want)/width)
	for i, v := range want {
		mean[i%width] += float64(v) / rows
	}
	variance := 0.0
	for i, v := range want {
		miss, offset := float64(got[i]-v), float64(v)-mean[i%width]
		rmse[i%width] += miss * miss / rows
		variance += offset * offset / rows
	}
	ratio = math.Sqrt(floats.Sum(rmse) / variance)
	for j, square := range rmse {
		rmse[j] = math.Sqrt(square)
	}
	return rmse, ratio
}
