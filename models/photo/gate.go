package photo

import "errors"

// The reasons that the gates give.
const (
	Dark        Rejection = "photo too dark"
	Burnt       Rejection = "photo overexposed"
	Featureless Rejection = "photo shows nothing"
	Blurred     Rejection = "photo blurred"
)

// Gates are the least that a picture must measure. Zero opens a gate.
type Gates struct{ Brightness, Sharpness float64 }

// DefaultGates refuse a blur of about a fiftieth of the height, or more.
func DefaultGates() Gates { return Gates{Brightness: 0.08, Sharpness: 0.32} }

// Validate names a setting that is out of range, by its flag.
func (g Gates) Validate() error {
	if !(g.Brightness >= 0 && g.Brightness < 1 && g.Sharpness >= 0 && g.Sharpness < 1) {
		return errors.New("--min-brightness and --min-sharpness must be from 0 to under 1")
	}
	return nil
}

// Quality is what the gates judge.
type Quality struct {
	Brightness float64 // the mean of each pixel's brightest colour, from 0 to 1
	Burnt      float64 // the share of pixels that are white
	// Contrast is the mean difference of pixels 4 apart, over their mean level.
	Contrast float64
	// Sharpness is the mean difference of neighbours over that of pixels 4 apart,
	// in the worst of four directions, as motion smears only one. It is 0.25 for
	// a smooth ramp and 1 for noise, whatever the contrast, so that plain sand
	// passes as coral does.
	Sharpness float64
}

// Quality measures a picture.
func (p *Picture) Quality() (q Quality) {
	width, height, pix := p.small.Rect.Dx(), p.small.Rect.Dy(), p.small.Pix
	grey := make([]int32, width*height)
	var level, bright, burnt int
	for i := range grey {
		r, g, b := pix[4*i], pix[4*i+1], pix[4*i+2]
		grey[i] = int32(r) + int32(g) + int32(b)
		level, bright = level+int(grey[i]), bright+int(max(r, g, b))
		if min(r, g, b) >= 250 {
			burnt++
		}
	}
	n := float64(len(grey))
	q = Quality{Brightness: float64(bright) / 255 / n, Burnt: float64(burnt) / n, Sharpness: 1}
	for _, step := range []int{1, width, width + 1, width - 1} {
		var near, far, count int32
		for y := 0; y < height-4; y += 3 {
			for i := y*width + 4; i < (y+1)*width-4; i++ {
				a, b := grey[i+step]-grey[i], grey[i+4*step]-grey[i]
				near, far, count = near+max(a, -a), far+max(b, -b), count+1
			}
		}
		q.Sharpness = min(q.Sharpness, float64(near)/float64(max(far, 1)))
		q.Contrast += float64(far) / float64(count) / (float64(max(level, 1)) / n) / 4
	}
	return q
}

// Check returns a [Rejection], or nil.
func (g Gates) Check(q Quality) error {
	switch {
	case q.Brightness < g.Brightness:
		return Dark
	case g.Brightness > 0 && q.Burnt > 0.5:
		return Burnt
	case g.Sharpness > 0 && q.Contrast < 0.008: // open water, whose noise would pass for sharp
		return Featureless
	case q.Sharpness < g.Sharpness:
		return Blurred
	}
	return nil
}
