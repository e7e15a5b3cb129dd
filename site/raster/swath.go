package raster

import (
	"errors"
	"image"
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

const (
	// maxSwath is in pixels. A long CORAL flight line has 10 million.
	maxSwath = 1 << 25
	// swathTile is the side, in pixels, of the blocks by which a swath is searched.
	swathTile = 32
)

// swath places an image whose pixels each have a position. It lays a north-up
// lattice of half their size over them, so that none is missed, and each point of
// that takes the nearest pixel.
type swath struct {
	width  int
	x, y   []float32 // of each pixel, in the lattice's columns and rows; NaN if unknown
	centre geo.LatLon
	pixel  float64 // m
	grid   geo.Grid
	reach  float32 // how far a pixel may be from a point that takes it
	tiles  []tile
}

// tile is a block of pixels, with the part of the lattice that they reach.
type tile struct{ pixels, reached image.Rectangle }

// newSwath takes over the arrays of longitude and latitude.
func newSwath(width int, lon, lat []float32) (*swath, error) {
	s := &swath{width: width, x: lon, y: lat}
	at := func(i int) (geo.LatLon, bool) {
		p := geo.LatLon{Lat: float64(lat[i]), Lon: math.Remainder(float64(lon[i]), 360)}
		// The fill value may be undeclared, and longitudes may run to 360.
		return p, math.Abs(p.Lat) <= 90 && lon[i] >= -180 && lon[i] <= 360 && p != geo.LatLon{}
	}
	found := false
	for i := 0; i < len(lon) && !found; i++ {
		s.centre, found = at((i + len(lon)/2/width*width + width/2) % len(lon))
	}
	if !found {
		return nil, errors.New("none of its pixels has a position")
	}
	s.grid.EPSG = geo.UTMZone(s.centre)
	zone, _ := geo.ByEPSG(s.grid.EPSG)
	origin := zone.Forward(s.centre)
	var lo, hi geo.XY
	for i := range lon {
		p, ok := at(i)
		if s.x[i], s.y[i] = nan, nan; ok {
			q := zone.Forward(p)
			q = geo.XY{X: q.X - origin.X, Y: origin.Y - q.Y}
			s.x[i], s.y[i] = float32(q.X), float32(q.Y)
			lo, hi = geo.XY{X: min(lo.X, q.X), Y: min(lo.Y, q.Y)}, geo.XY{X: max(hi.X, q.X), Y: max(hi.Y, q.Y)}
		}
	}
	across, widest := s.spacing(1)
	along, longest := s.spacing(width)
	cell, reach := min(across, along)/2, 0.6*math.Hypot(widest, longest)
	if !(cell > 0 && reach < 40*cell && max(hi.X-lo.X, hi.Y-lo.Y)+2*reach < maxSide*cell) {
		return nil, errors.New("the positions of its pixels do not form a swath")
	}
	s.pixel, s.reach = math.Sqrt(across*along), float32(reach/cell)
	s.grid.Cell, s.grid.West, s.grid.North = cell, origin.X+lo.X-reach, origin.Y-lo.Y+reach
	s.grid.Width, s.grid.Height = int((hi.X-lo.X+2*reach)/cell)+1, int((hi.Y-lo.Y+2*reach)/cell)+1
	for i := range s.x {
		s.x[i], s.y[i] = float32((float64(s.x[i])-lo.X+reach)/cell), float32((float64(s.y[i])-lo.Y+reach)/cell)
	}
	s.index()
	return s, nil
}

// spacing returns the usual and the wide distance between pixels that are step
// apart. The usual one is measured over several, as float32 degrees err by a metre.
func (s *swath) spacing(step int) (usual, wide float64) {
	quantile := func(run int, share float64) float64 {
		var gaps []float64
		for i := 0; i+run*step < len(s.x); i += 1 + len(s.x)/20011 {
			j := i + run*step
			if gap := math.Hypot(float64(s.x[j]-s.x[i]), float64(s.y[j]-s.y[i])); gap >= 0 && (step > 1 || j%s.width > i%s.width) {
				gaps = append(gaps, gap/float64(run))
			}
		}
		if slices.Sort(gaps); gaps == nil {
			return math.NaN()
		}
		return gaps[int(share*float64(len(gaps)))]
	}
	return quantile(max(1, min(16, s.width/2, len(s.x)/s.width/2)), 0.5), quantile(1, 0.99)
}

func (s *swath) index() {
	all := image.Rect(0, 0, s.width, len(s.x)/s.width)
	for top := 0; top < all.Max.Y; top += swathTile {
		for left := 0; left < all.Max.X; left += swathTile {
			t := tile{pixels: image.Rect(left, top, left+swathTile, top+swathTile).Intersect(all)}
			s.each(t.pixels, func(_ int, reached image.Rectangle) { t.reached = t.reached.Union(reached) })
			s.tiles = append(s.tiles, t)
		}
	}
}

// each visits the pixels of a block that have positions.
func (s *swath) each(pixels image.Rectangle, visit func(i int, reached image.Rectangle)) {
	for row := pixels.Min.Y; row < pixels.Max.Y; row++ {
		for i := row*s.width + pixels.Min.X; i < row*s.width+pixels.Max.X; i++ {
			if x, y := s.x[i], s.y[i]; !vec.IsNaN(x) {
				visit(i, image.Rect(int(x-s.reach+0.5), int(y-s.reach+0.5), int(x+s.reach+0.5), int(y+s.reach+0.5)))
			}
		}
	}
}

// nearest returns the pixel that each point of r takes, or -1, and the block that holds them.
func (s *swath) nearest(r image.Rectangle) (taken []int32, block image.Rectangle) {
	taken = slices.Repeat([]int32{-1}, r.Dx()*r.Dy())
	squares := slices.Repeat([]float32{s.reach * s.reach}, len(taken))
	for _, t := range s.tiles {
		if !t.reached.Overlaps(r) {
			continue
		}
		s.each(t.pixels, func(i int, reached image.Rectangle) {
			reached = reached.Intersect(r)
			for y := reached.Min.Y; y < reached.Max.Y; y++ {
				for x := reached.Min.X; x < reached.Max.X; x++ {
					dx, dy, at := float32(x)+0.5-s.x[i], float32(y)+0.5-s.y[i], (y-r.Min.Y)*r.Dx()+x-r.Min.X
					if square := dx*dx + dy*dy; square < squares[at] {
						taken[at], squares[at] = int32(i), square
					}
				}
			}
		})
	}
	for at, i := range taken {
		if i < 0 {
			continue
		}
		if s.beyond(int(i), float32(r.Min.X+at%r.Dx())+0.5, float32(r.Min.Y+at/r.Dx())+0.5) {
			taken[at] = -1
		} else if p := image.Pt(int(i)%s.width, int(i)/s.width); !p.In(block) {
			block = block.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		}
	}
	return taken, block
}

// beyond reports whether a point is over half a pixel past i, on a side where i has no neighbour.
func (s *swath) beyond(i int, x, y float32) bool {
	placed := func(step int) bool {
		j := i + step
		return j >= 0 && j < len(s.x) && (step*step > 1 || j/s.width == i/s.width) && !vec.IsNaN(s.x[j])
	}
	for _, step := range [4]int{1, -1, s.width, -s.width} {
		if !placed(step) && placed(-step) {
			ux, uy := s.x[i]-s.x[i-step], s.y[i]-s.y[i-step]
			if (x-s.x[i])*ux+(y-s.y[i])*uy > (ux*ux+uy*uy)/2 {
				return true
			}
		}
	}
	return false
}
