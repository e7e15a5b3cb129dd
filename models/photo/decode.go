package photo

import (
	"bytes"
	"errors"
	"image"
	"image/png"

	"github.com/gen2brain/jpegn"
	"golang.org/x/image/draw"

	"reefnode/internal/still"
	"reefnode/site/geo"
)

// Rejection is why a picture cannot be used. Its text is stored and counted.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// The reasons that a file gives no picture.
const (
	Corrupt  Rejection = "corrupt photo"
	TooLarge Rejection = "photo over 32 MB or 50 megapixels"
	TooSmall Rejection = "photo under 96 pixels, or over 4 times as long as wide"
)

// Unreadable reports whether an error is one of the three above.
func Unreadable(err error) bool {
	return errors.Is(err, Corrupt) || errors.Is(err, TooLarge) || errors.Is(err, TooSmall)
}

// Side is the shorter side, in pixels, at which pictures are gated and the
// built-in encoder sees them.
const Side = 192

// Picture is a decoded photo.
type Picture struct {
	// Width and Height are the file's own, in pixels.
	Width, Height int
	decoded       image.Image
	small         *image.RGBA // at Side
}

// Decode reads a JPEG or PNG file, or returns a [Rejection]. A JPEG is decoded
// at the smallest of its scales whose sides are at least Side and least. EXIF's
// rotation is ignored, as it is by CPCe and CoralNet.
func Decode(file []byte, least int) (p *Picture, err error) {
	// A decoder's slip on a damaged frame must not end a dive.
	defer func() {
		if recover() != nil {
			p, err = nil, Corrupt
		}
	}()
	if len(file) > still.MaxBytes {
		return nil, TooLarge
	}
	isPNG, measure := bytes.HasPrefix(file, []byte("\x89PNG")), jpegn.DecodeConfig
	if isPNG {
		measure = png.DecodeConfig
	}
	size, err := measure(bytes.NewReader(file))
	short, long := min(size.Width, size.Height), max(size.Width, size.Height)
	switch {
	case err != nil || !still.Complete(file):
		return nil, Corrupt
	case int64(short)*int64(long) > 50e6:
		return nil, TooLarge
	case short < Side/2 || long > 4*short:
		return nil, TooSmall
	}
	p = &Picture{Width: size.Width, Height: size.Height}
	if isPNG {
		p.decoded, err = png.Decode(bytes.NewReader(file))
	} else {
		p.decoded, err = jpegn.Decode(bytes.NewReader(file), &jpegn.Options{ToRGBA: true, ScaleDenom: shrinkage(short, max(Side, least))})
	}
	if err != nil {
		return nil, Corrupt
	}
	p.small = p.resized(size.Width*Side/short/tile*tile, size.Height*Side/short/tile*tile)
	return p, nil
}

func shrinkage(side, least int) int {
	by := 1
	for by < 8 && side/(2*by) >= least {
		by *= 2
	}
	return by
}

// resized stretches the whole picture, with a filter as wide as the step, as
// Pillow's and torchvision's bilinear resizing does.
func (p *Picture) resized(width, height int) *image.RGBA {
	bounds := image.Rect(0, 0, width, height)
	if same, ok := p.decoded.(*image.RGBA); ok && same.Rect == bounds && same.Stride == 4*width {
		return same
	}
	out := image.NewRGBA(bounds)
	draw.BiLinear.Scale(out, bounds, p.decoded, p.decoded.Bounds(), draw.Src, nil)
	return out
}

// MeanColour returns red, green and blue, from 0 to 1.
func (p *Picture) MeanColour() (mean [3]float64) {
	for c, counts := range histograms(p.small) {
		for level, count := range counts {
			mean[c] += float64(level*count) / 255 / float64(len(p.small.Pix)/4)
		}
	}
	return mean
}

// Position returns where a JPEG's EXIF says that it was taken.
func Position(file []byte) (at geo.LatLon, known bool) {
	defer func() { known = recover() == nil && known }()
	exif, err := jpegn.DecodeExif(bytes.NewReader(file))
	if err != nil {
		return at, false
	}
	at = geo.LatLon{Lat: exif.GPSLatitude, Lon: exif.GPSLongitude}
	return at, at != geo.LatLon{} && at.Check() == nil
}
