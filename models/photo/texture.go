package photo

import "math"

// builtIn names the encoder below in a model's card. A change to the features
// needs a new name, with the old code kept for the models that bear the old.
const builtIn = "colour-texture-1"

const (
	tile     = 8  // pixels
	measures = 12 // of a tile alone
	// A tile's features are its measures, their means over the 3×3 tiles about
	// it, and the products in pairs of its colour and its surroundings' roughness.
	textureFeatures = 2*measures + 10
)

// Tiles are a picture's features: a row of Width for each tile, from the top left.
type Tiles struct {
	Across, Down, Width int
	Values              []float32
}

// At returns the tile under a point, given as shares of the picture's sides.
func (t Tiles) At(x, y float64) int {
	return min(int(y*float64(t.Down)), t.Down-1)*t.Across + min(int(x*float64(t.Across)), t.Across-1)
}

// Row returns one tile's features.
func (t Tiles) Row(i int) []float32 { return t.Values[i*t.Width : (i+1)*t.Width] }

// opponents returns lightness, red against green and yellow against blue. They
// are logarithms, so that shade moves only the first, and no difference.
func opponents(p *Picture, b Balance) (light, red, yellow []float32) {
	logs := b.levels(p)
	for c := range logs {
		for level, v := range logs[c] {
			logs[c][level] = logOf(v + 0.04)
		}
	}
	pix := p.small.Pix
	n := len(pix) / 4
	light, red, yellow = make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range light {
		r, g, b := logs[0][pix[4*i]], logs[1][pix[4*i+1]], logs[2][pix[4*i+2]]
		light[i], red[i], yellow[i] = (r+g+b)/3, r-g, (r+g)/2-b
	}
	return light, red, yellow
}

func logOf(v float32) float32  { return float32(math.Log(float64(v))) }
func rootOf(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// measure describes the tile whose first pixel is at corner: its mean colour,
// the spread of each opponent, whether its lightness is skewed and goes with its
// colour, and its roughness at 1, 2 and 4 pixels.
func measure(out, light, red, yellow []float32, corner, width int) {
	const (
		n     = tile * tile
		floor = 1e-4 // a variance that is only noise
	)
	var l, r, y, ll, rr, yy, lr, ly, lll float32
	for row := range tile {
		for i := corner + row*width; i < corner+row*width+tile; i++ {
			l, r, y = l+light[i]/n, r+red[i]/n, y+yellow[i]/n
		}
	}
	for row := range tile {
		for i := corner + row*width; i < corner+row*width+tile; i++ {
			a, b, c := light[i]-l, red[i]-r, yellow[i]-y
			ll, rr, yy, lr, ly, lll = ll+a*a, rr+b*b, yy+c*c, lr+a*b, ly+a*c, lll+a*a*a
		}
	}
	ll, rr, yy = ll/n+floor, rr/n+floor, yy/n+floor
	copy(out, []float32{l, r, y, logOf(ll), logOf(rr), logOf(yy), lll / n / (ll * rootOf(ll)), lr / n / rootOf(ll*rr), ly / n / rootOf(ll*yy)})
	for k, step := range []int{1, 2, 4} {
		var sum float32
		for a := range tile {
			for b := range tile - step {
				along, down := corner+a*width+b, corner+b*width+a
				dx, dy := light[along+step]-light[along], light[down+step*width]-light[down]
				sum += dx*dx + dy*dy
			}
		}
		out[9+k] = logOf(sum/float32(2*tile*(tile-step)) + floor)
	}
}

func texture(p *Picture, b Balance) Tiles {
	light, red, yellow := opponents(p, b)
	width := p.small.Rect.Dx()
	t := Tiles{Across: width / tile, Down: p.small.Rect.Dy() / tile, Width: textureFeatures}
	t.Values = make([]float32, t.Across*t.Down*t.Width)
	for i := range t.Across * t.Down {
		measure(t.Row(i), light, red, yellow, (i/t.Across*width+i%t.Across)*tile, width)
	}
	for i := range t.Across * t.Down {
		row := t.Row(i)
		around := row[measures : 2*measures]
		for k := range 9 {
			x, y := max(0, min(i%t.Across+k%3-1, t.Across-1)), max(0, min(i/t.Across+k/3-1, t.Down-1))
			for j, v := range t.Row(y*t.Across + x)[:measures] {
				around[j] += v / 9
			}
		}
		// About a usual seabed's values, so that a product is not just its factors again.
		factors, products := [4]float32{row[0] + 0.8, row[1], row[2], around[10] + 4}, row[:2*measures]
		for j, u := range factors {
			for _, v := range factors[j:] {
				products = append(products, u*v)
			}
		}
	}
	return t
}
