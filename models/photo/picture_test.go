package photo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/draw"

	"reefnode/internal/need"
	"reefnode/sim/seabed"
)

var painter = seabed.New([]string{"algae", "coral", "sand"})

func scene(cover ...float32) *image.RGBA {
	return painter.Draw(cover, 2, rand.New(rand.NewPCG(1, 2))).RGBA
}

func lossless(p image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, p)
	return file.Bytes()
}

func decoded(tb testing.TB, file []byte) *Picture {
	tb.Helper()
	p, err := Decode(file, 0)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func enlarged(p image.Image, width, height int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.ApproxBiLinear.Scale(out, out.Rect, p, p.Bounds(), draw.Src, nil)
	return out
}

func changed(p *image.RGBA, change func(c int, v uint8) uint8) *image.RGBA {
	for i, v := range p.Pix {
		if i%4 < 3 {
			p.Pix[i] = change(i%4, v)
		}
	}
	return p
}

func TestGates(t *testing.T) {
	mixed := func() *image.RGBA { return scene(0.3, 0.3, 0.4) }
	dark, smeared, rng := mixed(), mixed(), rand.New(rand.NewPCG(3, 4))
	seabed.Dim(dark)
	seabed.Smear(smeared, 14)
	whole := seabed.JPEG(mixed())
	vast := slices.Clone(whole)
	binary.BigEndian.PutUint32(vast[bytes.Index(vast, []byte{0xFF, 0xC0})+5:], 9000<<16|9000)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"mixed":      {whole, nil},
		"png":        {lossless(mixed()), nil},
		"plain sand": {seabed.JPEG(scene(0, 0, 1)), nil},
		"dark":       {seabed.JPEG(dark), Dark},
		"smeared":    {seabed.JPEG(smeared), Blurred},
		"defocused":  {seabed.JPEG(enlarged(enlarged(mixed(), 24, 18), 256, 192)), Blurred},
		"glare":      {seabed.JPEG(changed(mixed(), func(_ int, v uint8) uint8 { return uint8(min(255, 5*int(v))) })), Burnt},
		"open water": {seabed.JPEG(changed(mixed(), func(c int, _ uint8) uint8 { return uint8(40 + 60*c + rng.IntN(3)) })), Featureless},
		"cut short":  {whole[:len(whole)*9/10], Corrupt},
		"text":       {[]byte("not a picture"), Corrupt},
		"vast":       {vast, TooLarge},
		"thumbnail":  {seabed.JPEG(enlarged(mixed(), 80, 60)), TooSmall},
	} {
		if _, err := (*Model)(nil).Examine(c.file, DefaultGates()); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestGatesOnRealPhotos(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(need.Data(t, "pulley-ridge-photos", "images"), "*.jpg"))
	passed := map[int]int{}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		p := decoded(t, file)
		sharp := slices.Clone(p.small.Pix)
		for _, pixels := range []int{1, 2, 4, 8} {
			copy(p.small.Pix, sharp)
			if seabed.Smear(p.small, pixels); DefaultGates().Check(p.Quality()) == nil {
				passed[pixels]++
			}
		}
	}
	t.Logf("passed, by pixels of smear: %v", passed)
	if passed[1] != 60 || passed[4]+passed[8] > 6 {
		t.Error("the gates should pass every photo as it is, and hardly any that is badly smeared")
	}
}

func TestScaledDecodingAgreesWithTheStandardDecoder(t *testing.T) {
	for _, size := range [][2]int{{256, 192}, {641, 479}, {1280, 800}, {1600, 1544}} {
		file := seabed.JPEG(enlarged(scene(0.3, 0.3, 0.4), size[0], size[1]))
		full, err := jpeg.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		got := decoded(t, file).small
		miss := 0.0
		for i, v := range (&Picture{decoded: full}).resized(got.Rect.Dx(), got.Rect.Dy()).Pix {
			miss += math.Abs(float64(v)-float64(got.Pix[i])) / float64(len(got.Pix)*3/4)
		}
		if t.Log(size, miss); miss > 3 {
			t.Errorf("%v: pixels differ by %.1f levels", size, miss)
		}
	}
}

func TestWhiteBalanceUndoesAColourCast(t *testing.T) {
	shallow := decoded(t, lossless(scene(0.3, 0.3, 0.4)))
	deep := decoded(t, lossless(changed(scene(0.3, 0.3, 0.4), func(c int, v uint8) uint8 { return uint8(float32(v)*[]float32{0.4, 0.8, 0.7}[c] + 0.5) })))
	change := func(b Balance) (sum float64) {
		x, y := texture(shallow, b), texture(deep, b)
		for i := range x.Across * x.Down {
			sum += math.Abs(float64(x.Row(i)[1] - y.Row(i)[1]))
		}
		return sum
	}
	if white, none := change(White), change(None); white > none/20 {
		t.Errorf("redness changes by %g balanced, and %g not", white, none)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(seabed.JPEG(enlarged(enlarged(scene(1, 0, 0), 4, 4), 96, 96)))
	f.Fuzz(func(t *testing.T, file []byte) {
		Position(file)
		if p, err := Decode(file, 0); err == nil && !finite(texture(p, White).Values) {
			t.Fatal("a feature is not finite")
		}
	})
}

// BenchmarkFrame takes a 1080p frame through the decoder, the gates and the encoder.
func BenchmarkFrame(b *testing.B) {
	file := seabed.JPEG(enlarged(scene(0.3, 0.3, 0.4), 1920, 1080))
	for b.Loop() {
		p := decoded(b, file)
		p.Quality()
		texture(p, White)
	}
}
