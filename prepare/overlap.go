package prepare

import (
	"path/filepath"
	"slices"

	"reefnode/site"
	"reefnode/site/raster"
)

func (b box) hectares() float64 { return (b.hi.X - b.lo.X) * (b.hi.Y - b.lo.Y) / 1e4 }

// noteOverlap warns of rasters that barely overlap. A small one within a large one
// is usual, so it takes two that each lie mostly outside the other.
func noteOverlap(s *site.Site, in *sources) error {
	files := slices.DeleteFunc(append(slices.Clone(in.priors), in.depth), func(f *raster.File) bool { return f == nil })
	var extents []box
	for _, f := range files {
		lo, hi, _, err := f.Footprint(s.Grid.EPSG)
		if err != nil {
			return err
		}
		b := box{lo, hi}
		for i, a := range extents {
			if both := a.meet(b); !both.empty() && 2*both.hectares() < min(a.hectares(), b.hectares()) {
				note(s, "Warning: %s (%.1f ha) and %s (%.1f ha) barely overlap: only the %.1f ha that they share can be mapped.",
					filepath.Base(files[i].Path), a.hectares(), filepath.Base(f.Path), b.hectares(), both.hectares())
			}
		}
		extents = append(extents, b)
	}
	first, mapped := 0, site.Count(s.Mapped)
	for _, f := range in.priors {
		covered := 0
		for cell, v := range s.Prior[first].Values {
			if s.Mapped[cell] && known(v) {
				covered++
			}
		}
		if first += len(f.Bands); 2*covered < mapped {
			note(s, "Warning: %s has data in only %d of the %d mapped cells.", filepath.Base(f.Path), covered, mapped)
		}
	}
	return nil
}
