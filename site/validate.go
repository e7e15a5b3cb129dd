package site

import (
	"errors"
	"fmt"

	"reefnode/site/geo"
)

// validate checks the manifest's fields, before any array is sized from them.
func (s *Site) validate() error {
	if err := CheckSize(s.Grid, len(s.Prior)+len(s.Learned)); err != nil {
		return err
	}
	if len(s.Prior) == 0 {
		return errors.New("no prior bands")
	}
	if len(s.Learned) > MaxLearned {
		return fmt.Errorf("%d learned features, over the limit of %d", len(s.Learned), MaxLearned)
	}
	if len(s.Classes) > MaxClasses {
		return fmt.Errorf("%d classes, over the limit of %d", len(s.Classes), MaxClasses)
	}
	if c := s.Chart; c != nil {
		if err := CheckSize(c.Grid, 1); err != nil {
			return err
		}
		if !(c.MinDepth > 0 && c.Margin >= MinMargin) {
			return errors.New("the chart has no minimum depth or margin")
		}
	}
	if s.Image != nil && len(s.Image.CoverRMSE) != len(s.Classes) {
		return errors.New("the image model does not match the classes")
	}
	if m := s.Spectral; m != nil {
		fits := len(s.Classes) > 0 && len(m.CoverRMSE) == len(s.Classes) &&
			(len(m.Endmembers) == len(s.Classes) || m.Endmembers == nil && m.Linear == "") &&
			(len(m.Paper.CoverRMSE) == len(s.Classes) || m.Paper.Features == 0)
		for _, e := range m.Endmembers {
			fits = fits && len(e) == len(m.Wavelengths)
		}
		if !fits {
			return errors.New("the spectral models do not match the classes and wavelengths")
		}
		if m.Guessed {
			return CheckSize(s.Grid, len(s.Prior)+len(s.Learned)+len(s.Classes))
		}
	}
	return nil
}

// CheckSize refuses a grid that a site cannot hold with this many bands.
func CheckSize(g geo.Grid, bands int) error {
	if !geo.IsUTM(g.EPSG) || !(g.Cell > 0) || g.Width < 1 || g.Height < 1 {
		return errors.New("the grid is empty or not metric")
	}
	cells := float64(g.Width) * float64(g.Height)
	if cells > MaxCells {
		return fmt.Errorf("%d x %d cells of %g m, over the limit of %d cells", g.Width, g.Height, g.Cell, MaxCells)
	}
	if cells*float64(bands) > MaxValues {
		return fmt.Errorf("%.0f cells of %d bands, over the limit of %d values", cells, bands, MaxValues)
	}
	return nil
}
