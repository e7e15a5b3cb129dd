package raster

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
)

// openPart opens what follows the colon in a path: band numbers, or a variable.
func (f *File) openPart(path, part string) (*File, error) {
	if strings.Trim(part, "0123456789,") != "" {
		f.dataPath = path
		return f.opened(f.openNamed(part))
	}
	all, err := OpenContext(f.ctx, path)
	if err != nil {
		return nil, err
	}
	f.owned = append(f.owned, all)
	var bands []int
	for text := range strings.SplitSeq(part, ",") {
		n, _ := strconv.Atoi(text)
		if n < 1 || n > len(all.Bands) || slices.Contains(bands, n-1) {
			return f.opened(fmt.Errorf("choose among its bands 1 to %d, each once", len(all.Bands)))
		}
		bands = append(bands, n-1)
	}
	some := all.Select(bands)
	some.Path, some.owned, some.Product = f.Path, f.owned, false
	return some, nil
}

// view returns a copy of f that has nothing to close.
func (f *File) view() *File {
	v := *f
	v.data, v.owned = nil, nil
	return &v
}

// Select returns some of f's bands, each at most once and counted from 0, as a
// raster that lasts as long as f. The others are not read.
func (f *File) Select(bands []int) *File {
	v := f.view()
	v.pixels, v.Bands = selection{f.pixels, bands}, nil
	for _, i := range bands {
		v.Bands = append(v.Bands, f.Bands[i])
	}
	return v
}

type selection struct {
	source
	bands []int
}

func (s selection) read(w window) error {
	all := make([][]float32, slices.Max(s.bands)+1)
	for i, values := range w.bands {
		all[s.bands[i]] = values
	}
	return s.source.read(window{w.Rectangle, w.stride, all})
}

// placed returns the raster that is resampled in f's stead: a swath on a regular
// lattice, or a world-wide raster continued past its seam.
func (f *File) placed() *File {
	if f.swath != nil {
		return f.swath.rectify(f)
	}
	t := f.Transform
	turn := math.Abs(f.period() / t[1]) // in pixels
	columns := math.Round(turn)
	if !(columns >= 2 && columns <= float64(f.Width) && math.Abs(turn-columns) < 0.01) || t[2] != 0 || t[4] != 0 {
		return f
	}
	v, w := f.view(), wrapped{f.pixels, int(columns), min(int(columns), maxSide-f.Width) / 2}
	v.pixels, v.Width = w, f.Width+2*w.extra
	v.Transform[0] -= float64(w.extra) * t[1]
	return v
}

// wrapped repeats a raster that goes round the Earth, from some columns before it.
type wrapped struct {
	source
	columns, extra int
}

func (s wrapped) read(w window) error {
	for x := w.Min.X; x < w.Max.X; {
		from := (x - s.extra + s.columns) % s.columns
		part := window{Rectangle: image.Rect(from, w.Min.Y, min(from+w.Max.X-x, s.columns), w.Max.Y), stride: w.stride}
		for _, values := range w.bands {
			part.bands = append(part.bands, values[x-w.Min.X:])
		}
		if err := s.source.read(part); err != nil {
			return err
		}
		x += part.Dx()
	}
	return nil
}
