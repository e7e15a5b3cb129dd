package estimator

import (
	"math"
	"slices"

	"reefnode/estimator/gp"
	"reefnode/internal/vec"
	"reefnode/site"
)

// Guess estimates cover from the prior and a library alone, as a layer per
// class. It returns nil unless at least two of the prior's bands lie within the
// library's wavelengths.
//
// The library is seen through those bands. Neither the air nor the water is
// known, so both it and the image are standardised, which assumes that the
// library is about as varied as the site. Each cell then takes the mean cover
// of the rows that look like it. That can be excellent or useless, and the map
// learns which from its samples.
func Guess(s *site.Site, spectra, cover [][]float32) [][]float32 {
	const (
		halfBand = 20  // nm
		maxRows  = 600 // of the library
		likeness = 0.2 // width of the kernel, in standard deviations
	)
	mapped := s.MappedCells()
	sample := Thin(mapped, statCells)
	rows := Thin(everyIndex(len(spectra)), maxRows)
	depth := depthLayer(s, mapped, sample)
	var image, library [][]float32
	for _, band := range s.Prior {
		nm := s.Spectral.Wavelengths
		first, _ := slices.BinarySearch(nm, band.Wavelength-halfBand)
		end, _ := slices.BinarySearch(nm, band.Wavelength+halfBand)
		if first == end {
			continue
		}
		seen := make([]float32, len(spectra))
		for _, row := range rows {
			for _, v := range spectra[row][first:end] {
				seen[row] += v
			}
		}
		seen, layer := seabedLayer(seen, nil, rows, rows), seabedLayer(band.Values, depth, mapped, sample)
		if seen != nil && layer != nil {
			fillGaps(layer, mapped)
			image, library = append(image, layer), append(library, seen)
		}
	}
	if len(image) < 2 {
		return nil
	}

	// In each component: the cells' values, and the rows' side by side.
	var cells, known [][]float32
	for _, axis := range principalAxes(image, sample) {
		vec.Affine(axis.loadings, axis.loadings, float32(math.Pow(axis.share, 0.25)/likeness/math.Sqrt2), 0)
		cells, known = append(cells, axis.project(image, mapped)), append(known, pick(axis.project(library, rows), rows))
	}
	guess, shares := make([][]float32, len(s.Classes)), make([][]float32, len(s.Classes))
	for c := range guess {
		guess[c] = make([]float32, s.Grid.Cells())
		for _, row := range rows {
			shares[c] = append(shares[c], cover[row][c])
		}
	}
	weights, diff := make([]float32, len(rows)), make([]float32, len(rows))
	for _, cell := range mapped {
		clear(weights)
		for i, values := range known {
			vec.Affine(diff, values, 1, -cells[i][cell])
			vec.MulAdd(weights, diff, diff)
		}
		nearest := weights[0]
		for _, square := range weights {
			if square < nearest {
				nearest = square
			}
		}
		vec.Affine(weights, weights, -1, nearest)
		vec.Exp(weights, weights)
		var total float32
		for c := range guess {
			guess[c][cell] = vec.Dot(weights, shares[c])
			total += guess[c][cell]
		}
		for c := range guess {
			// Rounded, as more digits would only swell the site file.
			guess[c][cell] = float32(math.Round(float64(guess[c][cell]/total)*256) / 256)
		}
	}
	return guess
}

func everyIndex(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func pick(values []float32, indices []int) []float32 {
	picked := make([]float32, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// weighGuess sets the guess's weight by generalised least squares under the
// current kernel. Beforehand it is as likely to be 0 as to be near 0.2, give or
// take 0.3; the result is the mean over both cases.
func (c *channel) weighGuess(rows [][]int) {
	const mean, variance = 0.2, 0.3 * 0.3
	if c.guess == nil || rows == nil {
		return
	}
	c.fit.GuessWeight = 0
	n := c.layout.Outputs
	batches := c.batches(rows)
	for _, both := range batches {
		for i, o := range both {
			both[i].Values = slices.Grow(slices.Clip(o.Values), n)
			for j := range n {
				both[i].Values = append(both[i].Values, c.output(j, c.guess[j][o.Point]))
			}
		}
	}
	gram := gp.Gram(c.inputs(), c.kernel(), batches)
	precision, pull := 1/variance, mean/variance
	for j := range n {
		precision += float64(gram[(n+j)*2*n+n+j]) * c.prior.Freedom / float64(n)
		pull += float64(gram[(n+j)*2*n+j]) * c.prior.Freedom / float64(n)
	}
	oddsOfZero := math.Sqrt(precision*variance) * math.Exp((mean*mean/variance-pull*pull/precision)/2)
	c.fit.GuessWeight = float32(max(0, pull/precision) / (1 + oddsOfZero))
}
