package patch

import (
	"fmt"
	"image"
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// maxValues bounds the samples that are held at once: 1 GB.
const maxValues = 1 << 28

// Stack holds layers on one lattice of samples, under the patches of some cells.
type Stack struct {
	Shape
	Cells   geo.Grid // a patch is centred on each, to the nearest sample
	Layers  []Layer
	LayerOf []int // for each channel
	// A channel is fed as (x − Mean)/SD. They start as 0 and 1.
	Mean, SD []float32

	window   image.Rectangle // of samples, from the corner of Cells
	channels [][]float32
	ones     []float32
}

// corner returns the first sample of the patch in a column and row of cells.
func (s Shape) corner(g geo.Grid, cell image.Point) image.Point {
	at := func(i int) int {
		// The hair keeps rounding from deciding a tie differently from cell to cell.
		return int(math.Floor((float64(i)+0.5)*g.Cell*float64(s.Size)/s.Side - float64(s.Size-1)/2 - 1e-6))
	}
	return image.Pt(at(cell.X), at(cell.Y))
}

// Read resamples the layers under the patches of every cell.
func Read(layers []Layer, shape Shape, cells geo.Grid) (*Stack, error) {
	return read(layers, shape, cells, image.Rect(0, 0, cells.Width, cells.Height))
}

func read(layers []Layer, shape Shape, cells geo.Grid, part image.Rectangle) (*Stack, error) {
	s := &Stack{Shape: shape, Cells: cells, Layers: layers, ones: slices.Repeat([]float32{1}, shape.Size*shape.Size)}
	s.window = image.Rectangle{shape.corner(cells, part.Min), shape.corner(cells, part.Max.Sub(image.Pt(1, 1))).Add(image.Pt(s.Size, s.Size))}
	for i, l := range layers {
		s.LayerOf = append(s.LayerOf, slices.Repeat([]int{i}, l.Bands)...)
	}
	s.Mean, s.SD = make([]float32, len(s.LayerOf)), slices.Repeat([]float32{1}, len(s.LayerOf))
	if n := float64(s.window.Dx()) * float64(s.window.Dy()) * float64(len(s.LayerOf)); n > maxValues {
		return nil, fmt.Errorf("the layers come to %.0f million samples, over the limit of %d million: give a --boundary, a larger --patch or a smaller --size", n/1e6, maxValues/1_000_000)
	}
	sample := shape.Side / float64(shape.Size)
	for i, l := range layers {
		if i > 0 && l.Kind != Prior && layers[i-1].Kind != Prior && l.Shift == layers[i-1].Shift {
			s.channels = append(s.channels, s.channels[len(s.channels)-1])
			continue
		}
		bands, err := l.Read(geo.Grid{
			EPSG: cells.EPSG, Cell: sample, Width: s.window.Dx(), Height: s.window.Dy(),
			West: cells.West + float64(s.window.Min.X)*sample - l.Shift.X, North: cells.North - float64(s.window.Min.Y)*sample - l.Shift.Y,
		})
		if err != nil {
			return nil, err
		}
		s.channels = append(s.channels, bands[:l.Bands]...)
	}
	return s, nil
}

// Patch is the samples around one cell, by channel, row and column.
type Patch struct {
	Values []float32
	Known  []float32 // for each value: 1, or 0 if it fills a gap
	Share  []float32 // for each layer: the share of it that is known
}

// NewPatch returns room for one patch.
func (s *Stack) NewPatch() *Patch {
	n := len(s.channels) * len(s.ones)
	return &Patch{make([]float32, n), make([]float32, n), make([]float32, len(s.Layers))}
}

// Cut fills p, scaled and with no gaps.
func (s *Stack) Cut(p *Patch, cell int) {
	at := s.corner(s.Cells, image.Pt(cell%s.Cells.Width, cell/s.Cells.Width)).Sub(s.window.Min)
	area, width := len(s.ones), s.window.Dx()
	clear(p.Share)
	for c, channel := range s.channels {
		values, known := p.Values[c*area:][:area], p.Known[c*area:][:area]
		for row := range s.Size {
			copy(values[row*s.Size:], channel[(at.Y+row)*width+at.X:][:s.Size])
		}
		copy(known, s.ones)
		mean, count := vec.Dot(values, s.ones)/float32(area), area
		if !finite(mean) {
			mean, count = fill(values, known)
		}
		layer := s.LayerOf[c]
		p.Share[layer] += float32(count) / float32(area*s.Layers[layer].Bands)
		switch {
		case count == 0:
			continue
		case s.Layers[layer].Kind == Relative:
			vec.Affine(values, values, 1, -mean)
		}
		vec.Affine(values, values, 1/s.SD[c], -s.Mean[c]/s.SD[c])
	}
}

func finite(v float32) bool { return math.Abs(float64(v)) <= math.MaxFloat32 }

// fill puts the mean of the other values in each gap, or 0 if there are none.
func fill(values, known []float32) (mean float32, count int) {
	sum := 0.0
	for _, v := range values {
		if finite(v) {
			sum, count = sum+float64(v), count+1
		}
	}
	mean = float32(sum / float64(max(count, 1)))
	for i, v := range values {
		if !finite(v) {
			values[i], known[i] = mean, 0
		}
	}
	return mean, count
}
