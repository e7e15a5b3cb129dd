package gp

import (
	"slices"

	"reefnode/internal/vec"
)

// Inputs is the set of points that a process is defined on. A point is its
// position, then any number of features that say how it looks; everything else
// refers to it by its index.
type Inputs struct {
	Dims   int       // 2 for the position, plus the features
	Values []float32 // Dims for each point
	// Coarse holds more features, a layer of points each, in units of Step. Only
	// the additive kernel takes them, and gives them one relevance.
	Coarse [][]int8
	Step   float32

	lo, hi [2]float32 // of the positions, once measured
}

// Measured returns the inputs with their extent, which saves each new process
// a pass over them.
func (in Inputs) Measured() Inputs {
	for point := range len(in.Values) / in.Dims {
		x, y := in.place(point)
		in.lo = [2]float32{min(in.lo[0], x), min(in.lo[1], y)}
		in.hi = [2]float32{max(in.hi[0], x+1), max(in.hi[1], y+1)}
	}
	return in
}

func (in Inputs) place(point int) (x, y float32) {
	return in.Values[point*in.Dims], in.Values[point*in.Dims+1]
}

func (in Inputs) look(point int) []float32 { return in.Values[point*in.Dims+2 : (point+1)*in.Dims] }

// Features counts a point's features, the coarse ones too.
func (in Inputs) Features() int { return in.Dims - 2 + len(in.Coarse) }

// Relevances is how many an [Additive] kernel on these inputs has.
func (in Inputs) Relevances() int { return in.Dims - 2 + min(1, len(in.Coarse)) }

// Look appends all of a point's features to dst.
func (in Inputs) Look(dst []float32, point int) []float32 {
	dst = append(dst, in.look(point)...)
	for _, layer := range in.Coarse {
		dst = append(dst, in.Step*float32(layer[point]))
	}
	return dst
}

// Kernel is a covariance function, with the noise of an observation. It is an
// *Additive or a *Product.
type Kernel interface {
	// global sets dst to the part of k(a, b) that inducing points can carry.
	global(w *pairs, dst *matrix)
	// addLocal adds the rest of k(a, b).
	addLocal(w *pairs, dst *matrix)
	variance(look []float32) float32
	// noise is the parameter for the standard deviation of an observation.
	noise() *float64
	// slopes returns Σ pull∘∂K by the logarithm of each parameter but the noise,
	// for the points and the K that the evidence has loaded.
	slopes(e *evidence) []float64
	// free returns a copy, and its parameters, all of which are positive.
	free() (Kernel, []*float64)
}

// Additive lets what is learnt in one place carry to any that looks alike:
//
//	k = Offset² + Linear²·u·u′ + Look²·M(|u−u′|/LookLength) + Place²·M(|p−p′|/PlaceLength)
//
// where p is position, u the features each times its Relevance, and M the
// Matérn 3/2 function, M(r) = (1 + √3r)·exp(−√3r).
type Additive struct {
	Offset      float64   `json:"offset"`
	Linear      float64   `json:"linear"`
	Look        float64   `json:"look"`
	LookLength  float64   `json:"look_length"`
	Place       float64   `json:"place"`
	PlaceLength float64   `json:"place_length"`
	Noise       float64   `json:"noise"` // standard deviation
	Relevance   []float64 `json:"relevance"`
}

func (k *Additive) global(w *pairs, dst *matrix) {
	dst.zero(len(w.a), len(w.b))
	w.weigh(k.Relevance)
	w.addDots(dst, k.Offset*k.Offset, k.Linear*k.Linear)
	w.lookDistances(3 / (k.LookLength * k.LookLength))
	w.addMatern(dst, k.Look*k.Look)
}

func (k *Additive) addLocal(w *pairs, dst *matrix) {
	w.squares.zero(len(w.a), len(w.b))
	w.addPlaceDistances(3 / (k.PlaceLength * k.PlaceLength))
	w.addMatern(dst, k.Place*k.Place)
}

func (k *Additive) variance(look []float32) float32 {
	dot := 0.0
	for d, v := range look {
		u := float64(v) * k.Relevance[min(d, len(k.Relevance)-1)]
		dot += u * u
	}
	return float32(k.Offset*k.Offset + k.Linear*k.Linear*dot + k.Look*k.Look + k.Place*k.Place)
}

func (k *Additive) noise() *float64 { return &k.Noise }

func (k *Additive) free() (Kernel, []*float64) {
	c := *k
	c.Relevance = slices.Clone(k.Relevance)
	params := []*float64{&c.Offset, &c.Linear, &c.Look, &c.LookLength, &c.Place, &c.PlaceLength, &c.Noise}
	for d := range c.Relevance {
		params = append(params, &c.Relevance[d])
	}
	return &c, params
}

// Product is the kernel of Candela et al., under which two points are alike
// only if they are both near and look the same:
//
//	k = Signal²·exp(−|p−p′|²/2PlaceLength² − |u−u′|²/2LookLength²)
type Product struct {
	Signal      float64 `json:"signal"`
	PlaceLength float64 `json:"place_length"`
	LookLength  float64 `json:"look_length"`
	Noise       float64 `json:"noise"` // standard deviation
}

func (k *Product) global(w *pairs, dst *matrix) { dst.zero(len(w.a), len(w.b)) }

func (k *Product) addLocal(w *pairs, dst *matrix) {
	w.weigh(nil)
	w.lookDistances(0.5 / (k.LookLength * k.LookLength))
	w.addPlaceDistances(0.5 / (k.PlaceLength * k.PlaceLength))
	t := w.squares.data
	vec.Affine(t, t, -1, 0)
	vec.Exp(t, t)
	signal := float32(k.Signal * k.Signal)
	vec.Affine(t, t, signal, signal*faintest)
	vec.Axpy(1, t, dst.data)
}

// faintest is the correlation left between the most distant points. Without
// it, their products would be denormal, which is very slow.
const faintest = 1e-9

func (k *Product) variance([]float32) float32 { return float32(k.Signal * k.Signal) }

func (k *Product) noise() *float64 { return &k.Noise }

func (k *Product) free() (Kernel, []*float64) {
	c := *k
	return &c, []*float64{&c.Signal, &c.PlaceLength, &c.LookLength, &c.Noise}
}

// noiseFloor is added to every observation's variance. It keeps the
// covariance well enough conditioned for float32.
const noiseFloor = 1e-3

// NoiseVariance returns the variance of an observation of the given relative
// noise.
func NoiseVariance(k Kernel, relative float32) float32 {
	sd := *k.noise()
	return float32(sd*sd)*relative + noiseFloor
}
