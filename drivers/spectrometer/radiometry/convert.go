package radiometry

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"reefnode/drivers/spectrometer/device"
	"reefnode/site"
)

const (
	// maxNoise is the greatest RMS noise of a usable spectrum, in reflectance.
	// Coral and algae differ by a few times as much.
	maxNoise = 0.02
	// leastSNR is how far a reference must stand above its noise in a band.
	leastSNR = 20
	// minDepth is where a sensor may break the surface, in metres.
	minDepth = 0.1
)

// View is where a sensor was in the middle of an exposure.
type View struct {
	Altitude float64 // m above the seabed; NaN if unknown
	Depth    float64 // m
	Tilt     float64 // degrees from straight down; NaN counts as 0
}

// Converter gives reflectance at a library's wavelengths. Its slices have a
// value for each of those.
type Converter struct {
	*Calibration
	bands []*bands
	noise [][]float32 // for each sensor, as from [bands.noise]

	// white is the signal over a perfect reflector: at WhiteDepth, or with a
	// downwelling sensor, for each unit of that sensor's signal.
	white       []float64
	attenuation []float64 // K, 1/m
	upward      []float64 // Ku, 1/m
	deep        []float64 // the reflectance of bottomless water
}

// NewConverter refuses a calibration that cannot serve the library. at490 is
// the water's attenuation; with 0 it is as measured, or else the default.
func NewConverter(cal *Calibration, library *site.Spectral, at490 float64) (*Converter, error) {
	nm := library.Wavelengths
	switch {
	case !cal.Ready():
		return nil, errors.New("it has no white reference: take one with reefnode calibrate white")
	case nm[0] < bluest || nm[len(nm)-1] > reddest:
		return nil, fmt.Errorf("water is corrected for from %d to %d nm: prepare the site with a library cut to that range", bluest, reddest)
	case library.Peak > 2:
		return nil, fmt.Errorf("it gives reflectance from 0 to 1, and the site's library reaches %.3g: prepare the site with a library in fractions", library.Peak)
	}
	c := &Converter{Calibration: cal, white: make([]float64, len(nm))}
	var whites [][]float32
	for i, s := range cal.Sensors {
		b, err := newBands(s, library, s.White == nil)
		if err != nil {
			return nil, err
		}
		c.bands, c.noise = append(c.bands, b), append(c.noise, b.noise())
		if s.White == nil {
			continue
		}
		whites = append(whites, b.of(s.White.Signal))
		for j, w := range whites[i] {
			if !c.strong(i, j, w, s.White) {
				return nil, fmt.Errorf("its white reference has too little light at %g nm: take it again, shallower or in brighter light", nm[j])
			}
		}
	}
	for j := range nm {
		switch len(whites) {
		case 0: // the radiance of a perfect diffuser is the irradiance over π
			c.white[j] = 1 / math.Pi
		case 1:
			c.white[j] = float64(whites[0][j]) / cal.Panel
		default:
			c.white[j] = float64(whites[0][j]/whites[1][j]) / cal.Panel
		}
		c.attenuation = append(c.attenuation, attenuation(nm[j], cmp.Or(at490, ClearWater)))
	}
	if at490 == 0 && cal.Sensors[0].Deep != nil {
		c.measureWater(nm, whites[0])
	}
	for j, k := range c.attenuation {
		up, deep := wayUp(nm[j], k)
		c.upward, c.deep = append(c.upward, up), append(c.deep, deep)
	}
	return c, nil
}

func (c *Converter) strong(sensor, band int, signal float32, r *Reference) bool {
	return float64(signal) > max(leastSNR*r.Noise*float64(c.noise[sensor][band]), 0)
}

// measureWater sets K = ln(white/deep)/Δz. Where the deeper panel was too dim
// to measure, K exceeds pure water's by as much as in the band before.
func (c *Converter) measureWater(nm []float64, white []float32) {
	reference := c.Sensors[0].Deep
	excess := c.attenuation[0] - pureAttenuation(nm[0])
	for j, deep := range c.bands[0].of(reference.Signal) {
		if c.strong(0, j, deep, reference) {
			excess = math.Log(float64(white[j]/deep))/(c.DeepDepth-c.WhiteDepth) - pureAttenuation(nm[j])
		}
		// No water is clearer than pure water under a sun straight overhead.
		c.attenuation[j] = max(pureAttenuation(nm[j])+excess, pureAttenuation(nm[j])/slant)
	}
}

// Reflectance returns the seabed's, or a [Rejection]. light is the downwelling
// sensor's frame, if there is such a sensor. With A the signal over that of a
// perfect reflector at the sensor's depth, and h the altitude,
//
//	ρ = ρ∞ + (A − ρ∞)·exp(h·(K + Ku/cos tilt))
//
// undoes the light's way down to the seabed and back, and the water's own glow.
func (c *Converter) Reflectance(seabed, light device.Frame, v View) ([]float32, error) {
	s := c.Sensors[0]
	if !(v.Depth >= minDepth) {
		return nil, Surfaced
	} else if err := s.Exposed(seabed); err != nil {
		return nil, err
	}
	h, stretch := max(v.Altitude, 0), 1.0
	if v.Tilt > 0 {
		stretch /= math.Cos(v.Tilt * math.Pi / 180)
	}
	var down []float32
	if len(c.Sensors) > 1 {
		down = c.bands[1].of(c.Sensors[1].Signal(light))
	}
	out, variance := c.bands[0].of(s.Signal(seabed)), 0.0
	for j, signal := range out {
		k := c.attenuation[j]
		white, lightError := c.white[j]*math.Exp(-k*(v.Depth-c.WhiteDepth)), 0.0
		if down != nil {
			white = c.white[j] * float64(down[j])
			lightError = c.Sensors[1].Noise / Seconds(light) * float64(c.noise[1][j]/down[j])
		}
		if !(white > 0) {
			return nil, Noisy
		}
		apparent, gain := float64(signal)/white, math.Exp(h*(k+c.upward[j]*stretch))
		out[j] = float32(c.deep[j] + (apparent-c.deep[j])*gain)
		sd := gain * math.Hypot(s.Noise/Seconds(seabed)*float64(c.noise[0][j])/white, apparent*lightError)
		variance += sd * sd / float64(len(out))
	}
	if !(variance <= maxNoise*maxNoise) {
		return nil, Noisy
	}
	return out, nil
}
