package library

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reefnode/site"
	"reefnode/site/table"
)

// ParseWavelengths reads nanometres between commas, or FIRST:LAST:COUNT for
// evenly spaced ones.
func ParseWavelengths(text string) ([]float64, error) {
	separator := ","
	if strings.Contains(text, ":") {
		separator = ":"
	}
	var nm []float64
	for item := range strings.SplitSeq(text, separator) {
		v, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a number", item)
		}
		nm = append(nm, v)
	}
	if separator == "," {
		return nm, nil
	}
	if len(nm) != 3 || nm[2] != math.Trunc(nm[2]) || nm[2] < 2 || nm[2] > MaxBands {
		return nil, fmt.Errorf("expected FIRST:LAST:COUNT, with from 2 to %d bands", MaxBands)
	}
	even := make([]float64, int(nm[2]))
	for i := range even {
		even[i] = math.Round(1e3*(nm[0]+(nm[1]-nm[0])*float64(i)/(nm[2]-1))) / 1e3
	}
	return even, nil
}

// CheckWavelengths refuses what cannot be a site's wavelengths.
func CheckWavelengths(nm []float64) error {
	for i, v := range nm {
		if !(v >= 100 && v <= 1e5) || i > 0 && v <= nm[i-1] {
			return errors.New("wavelengths must be in nm, and ascend")
		}
	}
	if len(nm) < 2 || len(nm) > MaxBands {
		return fmt.Errorf("there must be from 2 to %d wavelengths", MaxBands)
	}
	return nil
}

// CheckFlag is [CheckWavelengths] for --wavelengths, which may be absent.
func CheckFlag(nm []float64) error {
	if err := CheckWavelengths(nm); nm != nil && err != nil {
		return fmt.Errorf("--wavelengths: %w", err)
	}
	return nil
}

// sortBands puts the wavelengths in ascending order, as a cube's may not be.
func sortBands(l *table.Library) error {
	nm := l.Wavelengths
	if !slices.IsSorted(nm) {
		order := make([]int, len(nm))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(nm[a], nm[b]) })
		for _, spectrum := range l.Spectra {
			was := slices.Clone(spectrum)
			for i, from := range order {
				spectrum[i] = was[from]
			}
		}
		l.Wavelengths = slices.Sorted(slices.Values(nm))
	}
	if len(slices.Compact(slices.Clone(l.Wavelengths))) < max(2, len(nm)) {
		return errors.New("it needs two or more wavelengths, with none repeated")
	}
	return nil
}

func resample(l *table.Library, to []float64) error {
	interpolate, err := (&site.Spectral{Wavelengths: to}).Resampler(l.Wavelengths)
	if errors.Is(err, site.ErrShort) {
		return fmt.Errorf("its wavelengths, %g to %g nm, do not cover the %g to %g nm that are needed",
			l.Wavelengths[0], l.Wavelengths[len(l.Wavelengths)-1], to[0], to[len(to)-1])
	} else if err != nil {
		return err
	}
	for i, spectrum := range l.Spectra {
		l.Spectra[i] = interpolate(spectrum)
	}
	l.Wavelengths = to
	return nil
}
