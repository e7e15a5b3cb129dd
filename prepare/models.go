package prepare

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/prepare/library"
	"reefnode/site"
	"reefnode/site/table"
)

// addModels sets the classes, imports the user's spectral models, and fits those
// that are missing. It returns the library, if there is one.
func addModels(s *site.Site, o Options) (*table.Library, error) {
	s.Classes = o.Classes
	if o.Library+o.Own.Unmixer.Path == "" {
		return nil, library.CheckClasses(o.Classes)
	}
	own, err := importModels(o)
	if err != nil {
		return nil, err
	}
	var known *table.Library
	if o.Library != "" {
		source := library.Source{Path: o.Library, Cover: o.LibraryCover, Classes: o.Classes, Wavelengths: own.wavelengths, Seed: o.Seed}
		if known, err = source.Read(); err != nil {
			return nil, err
		}
		s.Classes, own.wavelengths = known.Classes, known.Wavelengths
	} else if s.Classes, err = own.classes(o.Classes); err != nil {
		return nil, err
	}
	if err := own.checkBands(); err != nil {
		return nil, err
	}
	s.Spectral = &site.Spectral{Wavelengths: own.wavelengths}
	if known == nil {
		return nil, own.standAlone(s, o)
	}

	m := s.Spectral
	m.Rows = len(known.Spectra)
	m.Dimmest, m.Peak = train.Peaks(known.Spectra)
	var paper errgroup.Group
	paper.Go(func() error {
		fitted, err := train.Fit(known, train.Options{
			Features: estimator.PaperFeatures, Encoder: train.VAE, Unmixer: train.MLP, Scaling: "minmax", Seed: o.Seed,
		})
		if err != nil {
			return whole.Blame(o.Library, err)
		}
		m.Paper = fitted.Models
		return nil
	})
	if err = own.complete(s, known, o); err == nil {
		err = own.try(s, known)
	}
	return known, cmp.Or(err, paper.Wait())
}

// complete gives the site the user's models, and fits the others to l.
func (own *imports) complete(s *site.Site, l *table.Library, o Options) (err error) {
	options := train.Options{Features: o.Features, Encoder: train.Best, Unmixer: train.Best, Seed: o.Seed}
	if own.unmixer != nil {
		options.Unmixer = train.Imported
	}
	if own.encoder != nil {
		if options.Encode, err = chain.RawEncoder(own.encoder.Model); err != nil {
			return own.encoder.blame(err)
		}
	}
	fitted, err := train.Fit(l, options)
	if err != nil {
		return whole.Blame(cmp.Or(o.Own.Encoder.Path, o.Library, o.Own.Unmixer.Path), err)
	}
	s.Spectral.Models, s.Spectral.Endmembers = fitted.Models, fitted.Endmembers
	return own.install(s, fitted)
}

// standIns are smooth random spectra, as bright as a seabed may be and far more
// varied, for a site with no library. Their cover means nothing.
func standIns(s *site.Site, seed uint64) *table.Library {
	const rows, waves = 600, 12
	l := &table.Library{Classes: s.Classes, Wavelengths: s.Spectral.Wavelengths}
	first, last := l.Wavelengths[0], l.Wavelengths[len(l.Wavelengths)-1]
	even := slices.Repeat([]float32{1 / float32(len(s.Classes))}, len(s.Classes))
	rng := rand.New(rand.NewPCG(seed, 2))
	for range rows {
		logs := make([]float64, len(l.Wavelengths))
		for k := 1.0; k <= waves; k++ {
			size := 0.4 * rng.NormFloat64() / k
			for i, nm := range l.Wavelengths {
				logs[i] += size * math.Cos(math.Pi*k*(nm-first)/(last-first))
			}
		}
		level := math.Log(float64(s.Spectral.Peak)) - 3*rng.Float64() - slices.Max(logs)
		spectrum := make([]float32, len(logs))
		for i, v := range logs {
			spectrum[i] = float32(math.Exp(level + v))
		}
		l.Spectra, l.Cover = append(l.Spectra, spectrum), append(l.Cover, even)
	}
	return l
}
