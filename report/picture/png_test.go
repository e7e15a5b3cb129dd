package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"reefnode/site/geo"
)

func TestTheLibraryReadsBackEveryPixel(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(1, 2)), geo.Grid{Cell: 1, Width: 37, Height: 21}
	keyed := Keyed(g, MaskKeys, func(cell int) uint8 { return uint8(min(cell/g.Width, 1) * rng.IntN(5)) })
	enlarged := image.NewRGBA(image.Rect(0, 0, 90, 70))
	copy(enlarged.Pix, bytes.Repeat([]byte{255}, len(enlarged.Pix)-40))
	enlarge(enlarged, image.Rect(0, 0, 90, 60), keyed)
	for _, img := range []image.Image{keyed, enlarged} {
		var file bytes.Buffer
		if err := WritePNG(&file, img); err != nil {
			t.Fatal(err)
		}
		got, err := png.Decode(&file)
		if err != nil || got.Bounds() != img.Bounds() {
			t.Fatalf("%T: %v", img, err)
		}
		for i := range img.Bounds().Dx() * img.Bounds().Dy() {
			x, y := i%img.Bounds().Dx(), i/img.Bounds().Dx()
			if a, b := color.RGBAModel.Convert(got.At(x, y)), img.At(x, y); a != b {
				t.Fatalf("%T: pixel %d,%d is %v, not %v", img, x, y, a, b)
			}
		}
	}
}
