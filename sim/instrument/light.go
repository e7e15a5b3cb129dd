package instrument

import (
	"math"
	"sort"

	"reefnode/drivers/spectrometer/radiometry"
)

// panel is the white reference's reflectance.
const panel = 0.99

// Scene is what lies under the sensor.
type Scene struct {
	// Reflectance is the seabed's, at the wavelengths given to [New]. Where it
	// is nil, the sensor sees nothing.
	Reflectance     []float32
	Altitude, Depth float64 // m
}

// daylight is the irradiance just under the surface at noon, in mW/m²/nm: a
// black body at 5500 K, less the blue that the air scatters.
func daylight(nm float64) float64 {
	const hcOverK = 1.4388e7 // nm·K
	planck := func(nm float64) float64 { return math.Pow(nm, -5) / math.Expm1(hcOverK/nm/5500) }
	return 1400 * planck(nm) / planck(520) * math.Exp(-0.1*math.Pow(nm/500, -4))
}

func hump(x float64) float64 { return math.Exp(-x * x) }

// water is the optics at one wavelength.
type water struct {
	down, up float64 // attenuation of light on its way to the seabed, and back; 1/m
	glow     float64 // the reflectance of bottomless water
}

// waterAt mixes pure water, particles, and as much dissolved matter and
// plankton as gives a downward attenuation of at490.
func waterAt(nm, at490 float64) water {
	const slant = 1.2
	backscatter := func(nm float64) float64 { return 0.0014*math.Pow(500/nm, 4.3) + 0.03*at490*math.Sqrt(550/nm) }
	matter := func(nm float64) float64 { return math.Exp(-0.014*(nm-490)) + 0.25*hump((nm-675)/20) }
	amount := max(at490/slant-radiometry.PureAbsorption(490)-backscatter(490), 0)
	total := radiometry.PureAbsorption(nm) + amount*matter(nm) + backscatter(nm)
	return water{down: slant * total, up: 1.1 * total, glow: 0.3 * backscatter(nm) / total}
}

// pixel is what one pixel has that does not change.
type pixel struct {
	nm, daylight float64
	water
	sensitivity    float64 // counts a second for a unit of light
	dark, darkRate float64 // counts, and counts a second
}

// light returns what reaches a pixel: irradiance if it looks up, else radiance.
func (i *Instrument) light(p pixel, s Scene) float64 {
	if i.Show == ShowWhite {
		s.Depth = i.PanelDepth
	}
	irradiance := i.Light * p.daylight * math.Exp(-p.down*max(s.Depth, 0))
	switch {
	case i.Show == ShowDark:
		return 0
	case i.up:
		return irradiance
	case i.Show == ShowWhite:
		return irradiance * panel / math.Pi
	case s.Reflectance == nil:
		return 0
	}
	seabed := interpolate(i.wavelengths, s.Reflectance, p.nm)
	return irradiance / math.Pi * (p.glow + (seabed-p.glow)*math.Exp(-(p.down+p.up)*max(s.Altitude, 0)))
}

// interpolate holds the end values beyond the ends.
func interpolate(nm []float64, values []float32, at float64) float64 {
	j := sort.SearchFloat64s(nm, at)
	if j == 0 || j == len(nm) {
		return float64(values[max(j-1, 0)])
	}
	share := (at - nm[j-1]) / (nm[j] - nm[j-1])
	return float64(values[j-1])*(1-share) + float64(values[j])*share
}
