package patch

import (
	"math"
	"slices"
	"strings"
	"testing"

	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/site/geo"
)

var nan = float32(math.NaN())

// field is a layer whose bands are functions of the place.
func field(kind, file string, bands ...func(geo.XY) float32) Layer {
	return Layer{Kind: kind, File: file, Bands: len(bands), Read: func(g geo.Grid) (out [][]float32, _ error) {
		for _, band := range bands {
			values := make([]float32, g.Cells())
			for i := range values {
				values[i] = band(g.Centre(i))
			}
			out = append(out, values)
		}
		return out, nil
	}}
}

func east(p geo.XY) float32  { return float32(p.X) }
func north(p geo.XY) float32 { return float32(p.Y) }

// shore is east, with no data beyond 42 m.
func shore(p geo.XY) float32 {
	if p.X > 42 {
		return nan
	}
	return east(p)
}

var grid = geo.Grid{EPSG: 32755, North: 100, Cell: 4, Width: 15, Height: 11}

func TestCut(t *testing.T) {
	moved := field(Prior, "b", east)
	moved.Shift.X = 3
	s, err := Read([]Layer{field(Prior, "a", north), moved, field(Depth, "d", shore), field(Relative, "d", shore)}, Shape{8, 4}, grid)
	if err != nil {
		t.Fatal(err)
	}
	s.Mean[2], s.SD[2] = 30, 2
	p := s.NewPatch()
	for _, c := range []struct {
		column       int
		firstRows    []float32
		known, share []float32
	}{
		{2, []float32{97, 97, 97, 97, 4, 6, 8, 10, -11.5, -10.5, -9.5, -8.5, -3, -1, 1, 3}, []float32{1, 1, 1, 1}, []float32{1, 1, 1, 1}},
		{10, []float32{97, 97, 97, 97, 36, 38, 40, 42, 4.5, 5.5, 5, 5, -1, 1, 0, 0}, []float32{1, 1, 0, 0}, []float32{1, 1, 0.5, 0.5}},
		{14, []float32{97, 97, 97, 97, 52, 54, 56, 58, 0, 0, 0, 0, 0, 0, 0, 0}, []float32{0, 0, 0, 0}, []float32{1, 1, 0, 0}},
	} {
		s.Cut(p, grid.Width+c.column)
		got := slices.Concat(p.Values[:4], p.Values[16:20], p.Values[32:36], p.Values[48:52])
		if !slices.Equal(got, c.firstRows) || !slices.Equal(p.Known[32:36], c.known) || !slices.Equal(p.Share, c.share) {
			t.Errorf("column %d: %v, known %v, shares %v", c.column, got, p.Known[32:36], p.Share)
		}
	}
	common, each := s.Overlap([]int{2, 10, 11, 14})
	if !slices.Equal(common, []int{2, 10}) || each[0] != (Coverage{"a", 4}) || each[3] != (Coverage{Relative, 2}) {
		t.Errorf("overlap: %v, %v", common, each)
	}
}

func TestPropose(t *testing.T) {
	for _, c := range []struct{ fine, coarse, offset, habitat, want float64 }{
		{0.2, 1, 10, 0, 10}, {10, 10, 10, 0, 80}, {10, 30, 10, 0, 120}, {10, 30, 10, 70, 70}, {10, 30, 10, 50, 0}, {0.2, 1, 10, 8, 0},
	} {
		side, _, err := Propose([]Layer{{Pixel: c.fine}, {Pixel: c.coarse}}, c.offset, c.habitat)
		if side != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%+v: %g, %v", c, side, err)
		}
	}
}

// averaging returns an export with no card that gives the mean of each channel.
func averaging(channelsLast bool, stated card.Card) (*Encoder, error) {
	g, axes := onnx.NewGraph("mean", 3, 4, 4), []int{2, 3}
	if channelsLast {
		g, axes = onnx.NewGraph("mean", 4, 4, 3), []int{1, 2}
	}
	m, _, err := card.Seal(g.Encode(g.Node("ReduceMean", onnx.Attributes{"axes": axes, "keepdims": 0}, onnx.Input), []int{3}, nil), stated)
	if err != nil {
		return nil, err
	}
	return NewEncoder(m)
}

func plainCard() card.Card {
	return card.Card{SideKey: "8", LayersKey: "depth,prior", card.Mean: "0,0,0", card.SD: "1., 1, +2"}
}

func TestEncodeInStripsOfAnySize(t *testing.T) {
	defer func(values int) { stripValues = values }(stripValues)
	marked := slices.Repeat([]bool{true}, grid.Cells())
	marked[20] = false
	for i, values := range []int{1, 400, 3000, 1 << 20} {
		e, err := averaging(i%2 == 1, plainCard())
		if err != nil {
			t.Fatal(err)
		}
		layers, err := e.Arrange([]Layer{field(Prior, "a", east, north), field(Depth, "d", shore)})
		if err != nil {
			t.Fatal(err)
		}
		stripValues = values
		got, err := e.Encode(t.Context(), layers, grid, marked, func(float64) {})
		if err != nil {
			t.Fatal(err)
		}
		for cell := range marked {
			x, y, at := got.Features[1].Values[cell], got.Features[2].Values[cell], grid.Centre(cell)
			if marked[cell] && (x != east(at) || y != north(at)/2) || !marked[cell] && finite(x) {
				t.Fatalf("strips of %d: the cell at %v has %g, %g", values, at, x, y)
			}
		}
		if text := strings.Join(got.Warnings, "\n"); !strings.Contains(text, "depth has no data in 44 of 164") || !strings.Contains(text, "a lies 37 deviations") {
			t.Errorf("warnings: %s", text)
		}
	}
}

func TestNothingIsGuessedOfAPlainExport(t *testing.T) {
	for _, c := range [][3]string{
		{SideKey, "", "--patch-side"}, {SideKey, "-1", "--patch-side"}, {LayersKey, "", "--patch-layers"}, {LayersKey, "slope", "not prior"},
		{card.Mean, "0", "--patch-mean"}, {card.SD, "1,0,1", "--patch-sd"}, {LayoutKey, "nhwc", "not a square patch"}, {card.Role, "unmixer", "not patch-encoder"},
	} {
		stated := plainCard()
		stated[c[0]] = c[1]
		if _, err := averaging(false, stated); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s = %q: %v", c[0], c[1], err)
		}
	}
}

func TestArrange(t *testing.T) {
	a, b, d := field(Prior, "a", east), field(Prior, "b", north), field(Relative, "d", east)
	s, err := Read([]Layer{a, b, d}, Shape{8, 4}, grid)
	if err != nil {
		t.Fatal(err)
	}
	e, err := averaging(false, s.Card())
	if err != nil {
		t.Fatal(err)
	}
	x, y := field(Prior, "x", east), field(Prior, "y", east)
	for want, have := range map[string][]Layer{
		"a b d": {b, x, a, d}, "y x d": {y, x, d}, "x b d": {b, x, d}, "takes 2 --prior rasters": {a, d}, "needs a --depth": {a, b},
		"has 1 bands, and b has 2": {a, field(Prior, "b", east, east), d},
	} {
		layers, err := e.Arrange(have)
		var got []string
		for _, l := range layers {
			got = append(got, l.File)
		}
		if strings.Join(got, " ") != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}

func FuzzCard(f *testing.F) {
	f.Add("8", "depth,prior", "", "", "1,1,2")
	f.Add("8", "depth,prior", "d,a", "1,2", "1,1,2")
	f.Fuzz(func(t *testing.T, side, kinds, files, bands, sd string) {
		e, err := averaging(false, card.Card{SideKey: side, LayersKey: kinds, filesKey: files, bandsKey: bands, card.Mean: "0,0,0", card.SD: sd})
		if err != nil {
			return
		}
		if layers, err := e.Arrange([]Layer{field(Prior, "a", east, north), field(Depth, "d", shore)}); err == nil && len(layers) != len(e.kinds) {
			t.Errorf("%d layers for %v", len(layers), e.kinds)
		}
	})
}
