package reef

import "math"

// Classes are the kinds of cover on a generated reef.
var Classes = []string{"coral", "algae", "sand"}

// Wavelengths returns the band centres of generated spectra, in nm.
func Wavelengths() []float64 {
	nm := make([]float64, 53)
	for i := range nm {
		nm[i] = 420 + 5*float64(i)
	}
	return nm
}

// satelliteBands are like Landsat 8's visible bands.
var satelliteBands = []struct {
	name          string
	centre, width float64
}{{"coastal", 443, 16}, {"blue", 482, 60}, {"green", 561, 57}, {"red", 655, 37}}

func bell(x, centre, width float64) float64 {
	d := (x - centre) / width
	return math.Exp(-d * d / 2)
}

// pigments holds relative absorption at one wavelength, as Gaussian bands.
type pigments struct {
	carbonate                                                    float64 // reflectance of the bare substrate
	chlorophyllA, chlorophyllB, symbiont, phycobilin, hostColour float64
}

func pigmentsAt(nm float64) pigments {
	return pigments{
		carbonate:    0.34 + 0.22*(1-math.Exp(-(nm-420)/130)),
		chlorophyllA: bell(nm, 437, 28) + 0.85*bell(nm, 674, 12) + 0.12*bell(nm, 622, 14),
		chlorophyllB: bell(nm, 475, 24) + 0.5*bell(nm, 650, 13),
		symbiont:     bell(nm, 490, 48) + 0.3*bell(nm, 540, 18) + 0.15*bell(nm, 586, 7) + 0.2*bell(nm, 634, 9),
		phycobilin:   0.6*bell(nm, 497, 14) + bell(nm, 562, 20) + 0.4*bell(nm, 620, 16),
		hostColour:   bell(nm, 580, 22),
	}
}

// traits vary the look of the same cover from place to place. Each is about 0
// on average, with a spread of 1.
type traits struct{ coralPigment, redAlgae, sandFilm, brightness float64 }

// reflectance is the seabed's spectrum: each class is substrate seen through
// its pigments (Beer–Lambert), and classes mix by area.
func reflectance(dst []float32, bands []pigments, cover [3]float64, t traits) {
	density := math.Exp(0.22 * t.coralPigment)
	red := 1 / (1 + math.Exp(0.6-t.redAlgae))
	film := 0.1 * math.Exp(0.6*t.sandFilm)
	gain := math.Exp(0.07 * t.brightness)
	for i, p := range bands {
		coral := 0.42 * math.Exp(-density*(0.7*p.chlorophyllA+0.8*p.symbiont)-0.15*p.hostColour)
		algae := 0.36 * math.Exp(-1.1*p.chlorophyllA-0.9*(1-red)*p.chlorophyllB-0.7*red*p.phycobilin)
		sand := math.Exp(-film * (p.chlorophyllA + 0.4*p.symbiont))
		dst[i] = float32(gain * p.carbonate * (cover[0]*coral + cover[1]*algae + cover[2]*sand))
	}
}

// throughWater is the reflectance at the surface over a seabed of reflectance
// bottom, in the two-flow shallow-water model:
//
//	R = R∞ + (bottom − R∞)·exp(−2·K·depth)
//
// murk scales the absorption by dissolved matter, and the backscatter.
func throughWater(bottom, nm, depth, murk float64) float64 {
	water := 0.008 + 0.055*bell(nm, 570, 42) + 0.22/(1+math.Exp((594-nm)/9)) + 0.2/(1+math.Exp((660-nm)/14))
	absorption := water + 0.035*murk*math.Exp(-0.015*(nm-440))
	backscatter := 0.0015*math.Pow(500/nm, 4.3) + 0.003*murk*550/nm
	deep := 0.33 * backscatter / (absorption + backscatter)
	return deep + (bottom-deep)*math.Exp(-2*1.15*(absorption+backscatter)*depth)
}
