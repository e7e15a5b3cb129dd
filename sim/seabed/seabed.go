package seabed

import (
	"bytes"
	"cmp"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// The size of a photo, in pixels.
const (
	Width  = 256
	Height = 192
)

// side is that of the square fields, which wrap, that photos are cut from.
const side = 512

// Painter draws photos of some classes. It is safe for concurrent use.
type Painter struct {
	classes []string
	looks   []look
	patches []float32 // evenly spread from 0 to 1
	grains  [3][]float32
}

type look struct {
	colour   [3]float32
	grain    int
	contrast float32
}

// The first three suit algae, coral and sand.
var palette = []look{{[3]float32{0.33, 0.45, 0.25}, 1, 0.2}, {[3]float32{0.52, 0.42, 0.3}, 2, 0.28}, {[3]float32{0.72, 0.68, 0.56}, 0, 0.07}}

// New gives each class a look by its place in the alphabet, so that the order
// of a site's classes does not matter.
func New(classes []string) *Painter {
	rng := rand.New(rand.NewPCG(1, 0x73656162))
	p := &Painter{classes: classes, patches: field(rng, 12)}
	for i := range p.grains {
		p.grains[i] = field(rng, i)
	}
	for i, v := range p.patches {
		p.patches[i] = float32(math.Erfc(float64(v)/math.Sqrt2) / 2)
	}
	sorted := slices.SortedFunc(slices.Values(classes), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	looks := slices.Clone(palette)
	for i := len(looks); i < len(classes); i++ {
		l := look{grain: i % len(p.grains), contrast: 0.1 + 0.2*rng.Float32()}
		for c := range l.colour {
			l.colour[c] = float32(0.3 + 0.1*float64(i%4) + 0.12*math.Cos(2*math.Pi*(float64(i)*math.Phi+float64(c)/3)))
		}
		looks = append(looks, l)
	}
	for _, class := range classes {
		p.looks = append(p.looks, looks[slices.Index(sorted, class)])
	}
	return p
}

// field returns normal noise of variance 1, smoothed over a radius.
func field(rng *rand.Rand, radius int) []float32 {
	values, turned := make([]float32, side*side), make([]float32, side*side)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	for range 4 {
		for y := range side {
			row, sum := values[y*side:][:side], float32(0)
			for x := -radius; x <= radius; x++ {
				sum += row[x&(side-1)]
			}
			for x := range side {
				turned[x*side+y] = sum
				sum += row[(x+radius+1)&(side-1)] - row[(x-radius)&(side-1)]
			}
		}
		values, turned = turned, values
	}
	var squares float64
	for _, v := range values {
		squares += float64(v) * float64(v) / (side * side)
	}
	for i := range values {
		values[i] /= float32(math.Sqrt(squares))
	}
	return values
}

// Photo is a picture and its truth.
type Photo struct {
	*image.RGBA
	Class []uint8 // of each pixel
}

// Draw returns a photo whose classes have these shares on average, through
// some metres of water.
func (p *Painter) Draw(cover []float32, water float64, rng *rand.Rand) Photo {
	// Classes take turns along the patches' values, in any order.
	var classAt [256]uint8
	var sum float32
	for _, class := range rng.Perm(len(cover)) {
		for level := int(sum*256 + 0.5); level < len(classAt); level++ {
			classAt[level] = uint8(class)
		}
		sum += max(0, cover[class])
	}
	var light [3]float32
	exposure := 255 * (0.8 + 0.3*rng.Float64())
	for c, loss := range [3]float64{0.06, 0.01, 0} { // a metre, after the camera's own correction
		light[c] = float32(exposure * math.Exp(-loss*min(water, 20)+0.02*rng.NormFloat64()))
	}
	out := Photo{image.NewRGBA(image.Rect(0, 0, Width, Height)), make([]uint8, Width*Height)}
	patchX, patchY, grainX, grainY := rng.IntN(side), rng.IntN(side), rng.IntN(side), rng.IntN(side)
	for i := range out.Class {
		x, y := i%Width, i/Width
		at := func(dx, dy int) int { return (y+dy)&(side-1)*side + (x+dx)&(side-1) }
		out.Class[i] = classAt[uint8(255.9*p.patches[at(patchX, patchY)])]
		l, r := &p.looks[out.Class[i]], float32((x-Width/2)*(x-Width/2)+(y-Height/2)*(y-Height/2))/(Width*Width)
		shade := (1 + l.contrast*p.grains[l.grain][at(grainX, grainY)] + 0.04*p.grains[0][at(grainY, patchX)]) * (1 - 0.6*r)
		for c, v := range l.colour {
			out.Pix[4*i+c] = uint8(max(0, min(v*light[c]*shade, 255)))
		}
		out.Pix[4*i+3] = 255
	}
	return out
}

// Smear blurs a picture as moving sideways by some pixels would.
func Smear(p *image.RGBA, pixels int) {
	for row := range slices.Chunk(p.Pix, p.Stride) {
		sharp := slices.Clone(row)
		for i := range row {
			sum := 0
			for k := range pixels {
				sum += int(sharp[(i+4*k)%len(row)])
			}
			row[i] = uint8(sum / pixels)
		}
	}
}

// Dim darkens a picture as a flash that did not fire would.
func Dim(p *image.RGBA) {
	for i := range p.Pix {
		if i%4 < 3 {
			p.Pix[i] /= 16
		}
	}
}

// JPEG encodes a picture as a camera would.
func JPEG(p *image.RGBA) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, p, &jpeg.Options{Quality: 85}) // it is neither too large nor bound for a disk
	return file.Bytes()
}
