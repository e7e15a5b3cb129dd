package photos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"reefnode/internal/still"
	"reefnode/internal/whole"
	"reefnode/models/photo"
)

// folderTiles is how many tiles stand for a photo that has one label.
const folderTiles = 24

// heldWhole is how many photos keep every tile in memory, at a third of a megabyte each.
const heldWhole = 200

// example is a labelled photo.
type example struct {
	stratum string        // its folder's class, if it has no points
	views   []photo.Tiles // one for each balance that is being tried
	colour  [3]float64
	marks   []mark
	cover   []float64 // the share of its marks in each class
	gist    []float32 // of the last view
	// again encodes the photo, once views has only the marked tiles.
	again func(view int) (photo.Tiles, error)
}

// lighten drops the tiles that have no mark. Fits do not read them, and
// validation does once.
func (x *example) lighten(s *shot, e photo.Encoder, balances []photo.Balance) {
	var kept []int
	for i, m := range x.marks {
		if x.marks[i].tile = slices.Index(kept, m.tile); x.marks[i].tile < 0 {
			x.marks[i].tile, kept = len(kept), append(kept, m.tile)
		}
	}
	for view, all := range x.views {
		few := photo.Tiles{Across: len(kept), Down: 1, Width: all.Width, Values: make([]float32, len(kept)*all.Width)}
		for i, tile := range kept {
			copy(few.Row(i), all.Row(tile))
		}
		x.views[view] = few
	}
	x.again = func(view int) (photo.Tiles, error) {
		p, err := s.decode(e)
		if err != nil {
			return photo.Tiles{}, whole.Blame(s.path, err)
		}
		return e.Encode(p, balances[view])
	}
}

// allTiles returns the whole of a view.
func (x *example) allTiles(view int) (photo.Tiles, error) {
	if x.again != nil {
		return x.again(view)
	}
	return x.views[view], nil
}

func (s *shot) decode(e photo.Encoder) (*photo.Picture, error) {
	file, err := still.Read(s.path)
	if err != nil {
		return nil, err
	}
	return photo.Decode(file, e.Least())
}

// mark is one label in one tile.
type mark struct{ tile, class int }

// each decodes photos side by side. It returns those that visit, or the decoder,
// refused with a [photo.Rejection].
func each(ctx context.Context, shots []*shot, e photo.Encoder, visit func(int, *photo.Picture) error) (skipped []string, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	reasons := make([]photo.Rejection, len(shots))
	for i, s := range shots {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			p, err := s.decode(e)
			if err == nil {
				err = visit(i, p)
			}
			var rejected bool
			if reasons[i], rejected = errors.AsType[photo.Rejection](err); rejected {
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	for i, reason := range reasons {
		if reason != "" {
			skipped = append(skipped, fmt.Sprintf("%s: %s", shots[i].path, reason))
		}
	}
	return skipped, err
}

// newExample returns nil if all of a photo's labels are ignored.
func newExample(s *shot, p *photo.Picture, e photo.Encoder, balances []photo.Balance, l legend) (*example, error) {
	x := &example{stratum: fold(s.folder), colour: p.MeanColour(), cover: make([]float64, len(l.classes))}
	for _, b := range balances {
		tiles, err := e.Encode(p, b)
		if err != nil {
			return nil, err
		}
		x.views = append(x.views, tiles)
	}
	tiles := x.views[0]
	x.gist = gist(x.views[len(balances)-1])
	if s.folder != "" {
		all := rand.New(rand.NewPCG(1, 1)).Perm(tiles.Across * tiles.Down)
		for _, tile := range all[:min(folderTiles, len(all))] {
			x.marks = append(x.marks, mark{tile, l.of[x.stratum]})
		}
	}
	for _, point := range s.points {
		if point.Pixels {
			if point.X, point.Y = point.X/float64(p.Width), point.Y/float64(p.Height); max(point.X, point.Y) > 1 {
				return nil, fmt.Errorf("%s: line %d: the point is outside %s, of %d x %d pixels: give the photos at the size that they were labelled",
					s.source, point.Line, filepath.Base(s.path), p.Width, p.Height)
			}
		}
		x.marks = append(x.marks, mark{tiles.At(point.X, point.Y), l.of[fold(point.Label)]})
	}
	if x.marks = slices.DeleteFunc(x.marks, func(m mark) bool { return m.class < 0 }); len(x.marks) == 0 {
		return nil, nil
	}
	for _, m := range x.marks {
		x.cover[m.class] += 1 / float64(len(x.marks))
	}
	return x, nil
}
