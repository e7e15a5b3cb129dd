package radiometry

import "math"

// ClearWater is K(490) in 1/m for clear reef water.
const ClearWater = 0.07

// The wavelengths for which the water is modelled, in nm.
const (
	bluest, reddest = 350, 800
	tableStep       = 5
)

// pureAbsorption is in 1/m. The measurements are by Pope and Fry (1997) from
// 387.5 to 710 nm, Lu (2006) below and Kou et al. (1993) above, as compiled in
// Gege's WASI 6.
var pureAbsorption = [(reddest-bluest)/tableStep + 1]float64{
	0.015, 0.0146, 0.0141, 0.014, 0.0138, 0.0132, 0.0115, 0.0101, 0.00862, 0.00808,
	0.0067, 0.00536, 0.00475, 0.00445, 0.00456, 0.00478, 0.00494, 0.00536, 0.00636, 0.00757,
	0.00911, 0.00962, 0.0098, 0.0101, 0.0106, 0.0115, 0.0126, 0.0137, 0.0152, 0.0175,
	0.0207, 0.0255, 0.0326, 0.0391, 0.0408, 0.042, 0.0436, 0.0454, 0.0476, 0.0512,
	0.0565, 0.0598, 0.0621, 0.0649, 0.0699, 0.0778, 0.0904, 0.11, 0.136, 0.17,
	0.221, 0.256, 0.265, 0.268, 0.276, 0.285, 0.293, 0.302, 0.313, 0.327,
	0.343, 0.373, 0.409, 0.429, 0.441, 0.451, 0.467, 0.488, 0.518, 0.562,
	0.626, 0.707, 0.831, 1.04, 1.27, 1.55, 1.97, 2.51, 2.78, 2.83,
	2.85, 2.88, 2.86, 2.86, 2.82, 2.76, 2.69, 2.59, 2.46, 2.35,
	2.25,
}

// PureAbsorption returns that of pure water, in 1/m. Outside 350 to 800 nm it
// returns the value at the nearer end.
func PureAbsorption(nm float64) float64 {
	x := (min(max(nm, bluest), reddest) - bluest) / tableStep
	i := min(int(x), len(pureAbsorption)-2)
	return pureAbsorption[i] + (x-float64(i))*(pureAbsorption[i+1]-pureAbsorption[i])
}

// slant is how much longer than the vertical daylight's path is, under water.
const slant = 1.15

// pureBackscatter is Morel's power law for sea water, in 1/m.
func pureBackscatter(nm float64) float64 { return 0.00144 * math.Pow(nm/500, -4.32) }

func pureAttenuation(nm float64) float64 { return slant * (PureAbsorption(nm) + pureBackscatter(nm)) }

// attenuation spreads K(490) over the spectrum. What pure water does not
// explain is put down to matter that absorbs most in the blue:
//
//	K(λ) = Kw(λ) + (K(490) − Kw(490))·exp(−0.011·(λ − 490))
func attenuation(nm, at490 float64) float64 {
	return pureAttenuation(nm) + max(at490-pureAttenuation(490), 0)*math.Exp(-0.011*(nm-490))
}

// wayUp returns what follows from K for light that rises from the seabed, which
// lacks the sun's slant. With u = bb/(a + bb), its attenuation is
// (a + bb)·1.04·√(1 + 5.4u), as in Lee et al. (1999), and bottomless water
// reflects 0.33u. Particles are taken to backscatter 0.002/m at 550 nm.
func wayUp(nm, k float64) (attenuation, deep float64) {
	total := k / slant
	u := (pureBackscatter(nm) + 0.002*550/nm) / total
	return total * 1.04 * math.Sqrt(1+5.4*u), 0.33 * u
}
