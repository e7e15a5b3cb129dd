package reef

import (
	"math"
	"math/rand/v2"

	"reefnode/site/geo"
)

const (
	pixel = 10.0 // metres, of the truth and the depth raster
	ratio = 3    // truth pixels along a satellite pixel
)

// Reef is one generated scene. Layers are NaN on land, except the satellite's.
type Reef struct {
	Fine    geo.Grid    // of Depth, Cover and Spectra
	Depth   []float32   // metres
	Cover   [][]float32 // a layer per class
	Spectra [][]float32 // a layer per wavelength

	Coarse    geo.Grid    // of Satellite
	Satellite [][]float32 // a layer per band

	// LibraryCover and LibrarySpectra are mixtures drawn apart from the scene.
	LibraryCover, LibrarySpectra [][]float32

	Start geo.LatLon // in the lagoon
}

// Generate makes a reef that is side satellite pixels of 30 m across.
func Generate(seed uint64, side int) *Reef {
	rng := rand.New(rand.NewPCG(seed, 0x7265656e))
	// Open ocean in the Coral Sea, so that nobody takes it for a real reef.
	coarse := geo.Grid{EPSG: 32756, West: 600000, North: 8500000, Cell: pixel * ratio, Width: side, Height: side}
	r := &Reef{Coarse: coarse, Fine: coarse.Subdivide(ratio)}
	var bands []pigments
	for _, nm := range Wavelengths() {
		bands = append(bands, pigmentsAt(nm))
	}
	draw := func(size float64) []float64 { return newField(rng, size).sample(r.Fine.Width, pixel) }
	relief := r.shape(rng, draw)
	r.grow(rng, draw, relief, bands)
	r.observe(rng, draw)
	r.collect(rng, bands)
	return r
}

func layers(count, cells int) [][]float32 {
	all := make([][]float32, count)
	for i := range all {
		all[i] = make([]float32, cells)
	}
	return all
}

// shape builds the seabed and picks the start. It returns how much of each
// pixel is raised reef rock, from 0 to 1.
func (r *Reef) shape(rng *rand.Rand, draw func(float64) []float64) []float64 {
	side := r.Fine.Width
	span := float64(side) * pixel
	outline, passes, patches, floor := draw(span/2), draw(span/4), draw(170), draw(400)
	islandY, islandX := math.Sincos(2 * math.Pi * rng.Float64())
	r.Depth = make([]float32, side*side)
	relief := make([]float64, side*side)
	best := math.Inf(-1)
	for i := range r.Depth {
		x, y := 2*float64(i%side)/float64(side)-1, 2*float64(i/side)/float64(side)-1
		radius := math.Hypot(x, y) + 0.06*outline[i]
		rim := bell(radius, 0.74, 0.09) / (1 + math.Exp(3*(passes[i]-0.9)))
		patch := 1 / (1 + math.Exp(4*(1.1-patches[i])))
		relief[i] = max(rim, 0.9*patch)
		base := 7.5 + 1.3*floor[i] + 14*max(0, radius-0.8)
		island := bell(math.Hypot(x-0.42*islandX, y-0.42*islandY)+0.04*passes[i], 0, 0.16)
		depth := (base*(1-relief[i])+0.9*relief[i])*(1-island) - 3*island
		r.Depth[i] = float32(depth)
		if depth <= 0.1 {
			r.Depth[i] = float32(math.NaN())
		}
		if score := min(depth, 6) - 3*math.Hypot(x, y) - 5*relief[i]; score > best {
			best, r.Start = score, r.Fine.Unproject(r.Fine.Centre(i))
		}
	}
	return relief
}

// grow covers the seabed. Coral favours reef rock, algae the shallows, sand
// the floor, and each also has patches that the seabed's shape does not explain.
func (r *Reef) grow(rng *rand.Rand, draw func(float64) []float64, relief []float64, bands []pigments) {
	coral, algae, fine := draw(250+300*rng.Float64()), draw(250+300*rng.Float64()), draw(70)
	pigment, red, film, bright := draw(500), draw(400), draw(600), draw(120)
	onRock, inShallows := 2+1.5*rng.Float64(), 0.8+1.2*rng.Float64()
	r.Cover, r.Spectra = layers(len(Classes), len(r.Depth)), layers(len(bands), len(r.Depth))
	spectrum := make([]float32, len(bands))
	for i, depth := range r.Depth {
		// On land the depth is NaN, and so is all that follows from it.
		cover := normalised([3]float64{
			math.Exp(-1.4 + onRock*relief[i] + 0.8*coral[i] + 0.35*fine[i] + 0.2*rng.NormFloat64()),
			math.Exp(-1.3 + inShallows*math.Exp(-float64(depth)/3) + 0.8*algae[i] + 0.2*rng.NormFloat64()),
			math.Exp(0.6 - 1.5*relief[i] - 0.3*fine[i]),
		})
		reflectance(spectrum, bands, cover, traits{pigment[i], red[i], film[i], bright[i]})
		for c, share := range cover {
			r.Cover[c][i] = float32(share)
		}
		for b, v := range spectrum {
			r.Spectra[b][i] = v
		}
	}
}

func normalised(w [3]float64) [3]float64 {
	sum := w[0] + w[1] + w[2]
	return [3]float64{w[0] / sum, w[1] / sum, w[2] / sum}
}

// observe images the reef from orbit, with uneven murk, glint and sensor noise.
func (r *Reef) observe(rng *rand.Rand, draw func(float64) []float64) {
	const land = 0.12 // reflectance
	murk := draw(900)
	nm := Wavelengths()
	r.Satellite = layers(len(satelliteBands), r.Coarse.Cells())
	for b, band := range satelliteBands {
		var within []int
		for w := range nm {
			if math.Abs(nm[w]-band.centre) <= band.width/2 {
				within = append(within, w)
			}
		}
		for i, depth := range r.Depth {
			seen := land
			if depth > 0 {
				bottom := 0.0
				for _, w := range within {
					bottom += float64(r.Spectra[w][i]) / float64(len(within))
				}
				seen = throughWater(bottom, band.centre, float64(depth), math.Exp(0.25*murk[i]))
			}
			cell, _ := r.Coarse.Index(r.Fine.Centre(i))
			r.Satellite[b][cell] += float32(seen / (ratio * ratio))
		}
	}
	for cell := range r.Coarse.Cells() {
		glint := 0.004 + 0.001*rng.ExpFloat64()
		for _, band := range r.Satellite {
			band[cell] += float32(glint + 0.0007*rng.NormFloat64())
		}
	}
}

// collect draws the library: mixtures spread over all proportions, with noise.
func (r *Reef) collect(rng *rand.Rand, bands []pigments) {
	const rows = 1000
	r.LibraryCover, r.LibrarySpectra = layers(rows, len(Classes)), layers(rows, len(bands))
	for row, spectrum := range r.LibrarySpectra {
		var weights [3]float64
		for c := range weights {
			weights[c] = math.Pow(rng.ExpFloat64(), 1.3)
		}
		cover := normalised(weights)
		reflectance(spectrum, bands, cover, traits{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()})
		for b := range spectrum {
			spectrum[b] += float32(0.002 * rng.NormFloat64())
		}
		for c, share := range cover {
			r.LibraryCover[row][c] = float32(share)
		}
	}
}
