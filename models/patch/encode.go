package patch

import (
	"context"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"reefnode/models/internal/layer"
	"reefnode/site"
	"reefnode/site/geo"
)

// stripValues is how many samples are held while a site is encoded: 32 MB.
var stripValues = 8 << 20

// batchValues is about how many the network is given at once.
const batchValues = 1 << 15

// Encoded is a site's features, and what the user should know of them.
type Encoded struct {
	Features []site.Band // NaN outside the cells that were asked for
	Warnings []string
}

// Encode gives each marked cell the features of its patch. It reads the layers,
// which Arrange has picked, a strip at a time, and calls progress after each.
func (e *Encoder) Encode(ctx context.Context, layers []Layer, g geo.Grid, marked []bool, progress func(share float64)) (*Encoded, error) {
	out := &Encoded{Features: make([]site.Band, e.Outputs())}
	for i := range out.Features {
		out.Features[i] = site.Band{Name: fmt.Sprint("patch", i+1), Values: slices.Repeat([]float32{float32(math.NaN())}, g.Cells())}
	}
	done, total := 0, 0
	for _, wanted := range marked {
		if wanted {
			total++
		}
	}
	tallies := make([]tally, runtime.GOMAXPROCS(0))
	for i := range tallies {
		tallies[i] = tally{make([]int, len(layers)), make([]float64, len(layers))}
	}
	for _, part := range e.strips(g) {
		var cells []int
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for cell := y*g.Width + part.Min.X; cell < y*g.Width+part.Max.X; cell++ {
				if marked[cell] {
					cells = append(cells, cell)
				}
			}
		}
		if cells == nil {
			continue
		}
		s, err := read(layers, e.Shape, g, part)
		if err != nil {
			return nil, err
		}
		s.Mean, s.SD = e.mean, e.sd
		var group errgroup.Group
		for i, t := range tallies {
			group.Go(func() error {
				return e.encode(ctx, s, cells[len(cells)*i/len(tallies):len(cells)*(i+1)/len(tallies)], out.Features, t)
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		done += len(cells)
		progress(float64(done) / float64(total))
	}
	// A deviation of 1 throughout says that the network does its own scaling.
	out.judge(layers, tallies, total, slices.ContainsFunc(e.sd, func(sd float32) bool { return sd != 1 }))
	return out, nil
}

// strips cuts a grid into parts whose samples fit the budget. They are as wide as
// the grid if they can be, since most files are stored in rows.
func (e *Encoder) strips(g geo.Grid) (parts []image.Rectangle) {
	perCell, samples := g.Cell*float64(e.Size)/e.Side, float64(stripValues/e.channels)
	cells := func(samples float64) int { return int(max(1, min((samples-float64(e.Size))/perCell, 1<<30))) }
	width := min(g.Width, cells(max(samples/float64(8*e.Size), math.Sqrt(samples))))
	height := cells(samples / (float64(width-1)*perCell + float64(e.Size)))
	for y := 0; y < g.Height; y += height {
		for x := 0; x < g.Width; x += width {
			parts = append(parts, image.Rect(x, y, min(x+width, g.Width), min(y+height, g.Height)))
		}
	}
	return parts
}

func (e *Encoder) encode(ctx context.Context, s *Stack, cells []int, features []site.Band, t tally) error {
	rows, session, p := max(1, batchValues/e.Inputs()), e.NewSession(), s.NewPatch()
	in, out := make([]float32, rows*e.Inputs()), make([]float32, rows*len(features))
	for batch := range slices.Chunk(cells, rows) {
		for i, cell := range batch {
			s.Cut(p, cell)
			t.add(s, p)
			if e.interleaved {
				layer.Transpose(in[i*e.Inputs():], p.Values, e.Size*e.Size)
			} else {
				copy(in[i*e.Inputs():], p.Values)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := session.Run(in[:len(batch)*e.Inputs()], out[:len(batch)*len(features)]); err != nil {
			return err
		}
		for i, v := range out[:len(batch)*len(features)] {
			cell := batch[i/len(features)]
			if features[i%len(features)].Values[cell] = v; !finite(v) {
				at := s.Cells.Unproject(s.Cells.Centre(cell))
				return fmt.Errorf("its features of the patch at %.6f,%.6f are not finite", at.Lat, at.Lon)
			}
		}
	}
	return nil
}
