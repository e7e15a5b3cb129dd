package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/models/classify"
	"reefnode/models/photo"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// Tables name the samples for a map that is made after the dive.
type Tables struct {
	Site            string
	Spectra, Labels string // either may be empty
	Photos          Photos
	// Pretrain is a table of other spectra, which only sets the starting
	// hyperparameters of the paper's model.
	Pretrain    string
	Model       string
	PositionSD  float64  // metres, for rows that do not give their own
	Tracks      []string // logs that place samples by their times
	Classifying Classifying
	table.Options
}

// FromTables makes a map from samples already collected.
func FromTables(ctx context.Context, t Tables) (*Result, error) {
	s, _, err := site.Open(t.Site)
	if err == nil {
		err = t.ready(s)
	}
	if err != nil {
		return nil, err
	}
	var model *photo.Model
	if t.Photos.Dir == "" {
		s.Image = nil
	} else if model, err = t.Photos.install(s); err != nil {
		return nil, err
	} else if model == nil {
		return nil, fmt.Errorf("%s: it has no image model: give --image-model, which `reefnode train photos` makes", t.Site)
	}
	var labels *table.Samples
	if t.Labels != "" {
		if labels, err = t.readLabels(s); err != nil {
			return nil, err
		}
	}
	if t.Spectra != "" && s.Spectral == nil {
		return nil, fmt.Errorf("%s: it cannot map spectra: prepare it with --library", t.Site)
	}
	r, err := t.newResult(s)
	if err != nil {
		return nil, err
	}
	if t.Pretrain != "" {
		other, err := t.newResult(s)
		if err == nil {
			_, err = t.addSpectra(other, t.Pretrain)
		}
		if err != nil {
			return nil, err
		}
		r.Map.Pretrain(other.Map.Refit())
	}

	// With both kinds of sample, a row has the classes and then the wavelengths.
	var rows, photos, spectra []Sample
	var labelled []classify.Label
	if labels != nil {
		if rows, labelled, err = t.addLabels(r, labels); err != nil {
			return nil, err
		}
		r.Columns = slices.Clone(r.Map.Classes())
	}
	if model != nil {
		if photos, err = t.addPhotos(ctx, r, model); err != nil {
			return nil, err
		}
		rows, r.Columns = append(rows, photos...), slices.Clone(r.Map.Classes())
	}
	if t.Spectra != "" {
		if spectra, err = t.addSpectra(r, t.Spectra); err != nil {
			return nil, err
		}
		for _, sample := range spectra {
			sample.Values = append(blanks(len(r.Columns)), sample.Values...)
			rows = append(rows, sample)
		}
		r.Columns = append(r.Columns, wavelengthNames(s)...)
	}
	r.Map.Refit()
	r.Samples = func(visit func(Sample) error) error {
		for _, sample := range rows {
			if err := visit(sample); err != nil {
				return err
			}
		}
		return nil
	}
	return r, t.classify(ctx, r, labelled, photos)
}

func (t Tables) newResult(s *site.Site) (*Result, error) {
	m, err := estimator.New(s, t.Model)
	if err != nil {
		return nil, whole.Blame(t.Site, err)
	}
	return &Result{Map: m, Summary: Summary{Model: t.Model, EndReason: "samples read from a table", Rejected: map[string]int{}}}, nil
}

func (t Tables) addSpectra(r *Result, path string) ([]Sample, error) {
	samples, err := table.ReadSpectra(path, t.Options)
	if err != nil {
		return nil, err
	}
	resample, err := r.Map.Site().Spectral.Resampler(samples.Wavelengths)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	for i, spectrum := range samples.Values {
		if spectrum != nil {
			samples.Values[i] = resample(spectrum)
		}
	}
	return t.add(r, path, samples, r.Map.AddSpectrum)
}

// add puts a table's rows in the map, and returns those that it took.
func (t Tables) add(r *Result, path string, samples *table.Samples, put func(geo.XY, float64, []float32) error) ([]Sample, error) {
	var taken []Sample
	rejected := t.heed(r, path, samples)
	for i, at := range samples.Positions {
		err := put(r.Map.Site().Grid.Project(at), t.positionSD(samples.PositionSD[i]), samples.Values[i])
		if reason, ok := errors.AsType[estimator.Rejection](err); ok {
			rejected[string(reason)]++
			r.reject(cmp.Or(samples.Name(i), path), samples.Lines[i], reason)
		} else if err != nil {
			return nil, whole.Blame(path, err)
		} else {
			taken = append(taken, Sample{At: at, Values: samples.Values[i]})
		}
	}
	if len(taken) == 0 {
		return nil, fmt.Errorf("%s: none of its samples can be used (%s)", path, Tally(rejected))
	}
	r.Summary.Samples += len(taken)
	return taken, nil
}

// positionSD takes a row's own, or NaN.
func (t Tables) positionSD(own float64) float64 {
	if math.IsNaN(own) {
		return t.PositionSD
	}
	return own
}

func (r *Result) reject(file string, line int, reason error) {
	r.Summary.Rejected[reason.Error()]++
	r.Rejections = append(r.Rejections, Rejection{file, line, reason.Error()})
}

// Tally words counts of rejections for one line.
func Tally(rejected map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(rejected)) {
		parts = append(parts, fmt.Sprintf("%s: %d", reason, rejected[reason]))
	}
	return strings.Join(parts, "; ")
}
