package photo

import "image"

// Balance is a way of undoing the colour of the water and the lamps.
type Balance string

// White scales each colour so that the brightest twentieth of the picture is
// neutral. It cannot tell a green seabed from green water, so where the light
// is steady, None may serve better.
const (
	White Balance = "white"
	None  Balance = "none"
)

func histograms(p *image.RGBA) (counts [3][256]int) {
	for i := 0; i < len(p.Pix); i += 4 {
		counts[0][p.Pix[i]]++
		counts[1][p.Pix[i+1]]++
		counts[2][p.Pix[i+2]]++
	}
	return counts
}

// levels gives each colour's 256 levels as balanced values from 0 to 1.
func (b Balance) levels(p *Picture) (levels [3][256]float32) {
	const (
		white = 0.8
		// A colour that the water has taken is only noise, and is not raised further.
		faintest = 24
	)
	gains := [3]float32{1. / 255, 1. / 255, 1. / 255}
	if b == White {
		for c, counts := range histograms(p.small) {
			level := 255
			for left := len(p.small.Pix) / 4 / 20; level > faintest && left >= counts[level]; level-- {
				left -= counts[level]
			}
			gains[c] = white / float32(level)
		}
	}
	for c, gain := range gains {
		for level := range 256 {
			levels[c][level] = min(1, gain*float32(level))
		}
	}
	return levels
}
