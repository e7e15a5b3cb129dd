package photo

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/site"
)

// firstPixels is a network of 2 × 2 pixels that gives three of its inputs.
func firstPixels(t *testing.T, inputs [3]int, metadata map[string]string) string {
	l := onnx.Layer{In: 12, Out: 3, Weights: make([]float32, 36)}
	for out, in := range inputs {
		l.Weights[3*in+out] = 1
	}
	path := filepath.Join(t.TempDir(), "net.onnx")
	if err := os.WriteFile(path, onnx.EncodeDense("", []onnx.Layer{l}, metadata), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestClassifierIsFedAsItsCardSays(t *testing.T) {
	p := decoded(t, lossless(changed(scene(1, 0, 0), func(c int, _ uint8) uint8 { return []uint8{51, 102, 204}[c] })))
	for _, c := range []struct {
		inputs [3]int
		stated card.Card
		logits [3]float64
	}{
		{[3]int{0, 4, 8}, card.Card{LayoutKey: "nchw", card.Scaling: "unit"}, [3]float64{0.2, 0.4, 0.8}},
		{[3]int{3, 4, 5}, card.Card{LayoutKey: "nhwc", card.Scaling: "signed"}, [3]float64{-0.6, -0.2, 0.6}},
		{[3]int{1, 5, 9}, card.Card{LayoutKey: "nchw", card.Scaling: "imagenet"}, [3]float64{-0.285 / 0.229, -0.056 / 0.224, 0.394 / 0.225}},
		{[3]int{0, 1, 2}, card.Card{LayoutKey: "nhwc", ChannelsKey: "bgr", card.Scaling: "byte", card.Mean: "200,100,50", card.SD: "2,4,1"}, [3]float64{2, 0.5, 1}},
	} {
		c.stated[SizeKey], c.stated[card.Classes] = "2,2", "a,b,c"
		s := &site.Site{Classes: []string{"C", "A", "B"}}
		if err := (Source{Path: firstPixels(t, c.inputs, nil), Stated: c.stated}).AddTo(s); err != nil {
			t.Fatal(err)
		}
		m, err := OfSite(s)
		if err != nil {
			t.Fatal(err)
		}
		cover, err := m.Cover(p)
		sum := math.Exp(c.logits[0]) + math.Exp(c.logits[1]) + math.Exp(c.logits[2])
		for class, output := range []int{2, 0, 1} {
			if want := math.Exp(c.logits[output]) / sum; err != nil || math.Abs(float64(cover[class])-want) > 1e-4 {
				t.Errorf("%v: got %v, %v; want %.4f for class %d", c.stated, cover, err, want, class)
			}
		}
	}
}

func TestOneModelServesManyGoroutines(t *testing.T) {
	s := &site.Site{}
	stated := card.Card{SizeKey: "2,2", LayoutKey: "nchw", card.Scaling: "unit", card.Classes: "a,b,c"}
	if err := (Source{Path: firstPixels(t, [3]int{0, 4, 8}, nil), Stated: stated}).AddTo(s); err != nil {
		t.Fatal(err)
	}
	m, err := OfSite(s)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, shares := range [][]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		p := decoded(t, lossless(scene(shares...)))
		want, _ := m.Cover(p)
		group.Go(func() {
			for range 20 {
				if got, err := m.Cover(p); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %v, %v; want %v", got, err, want)
				}
			}
		})
	}
	group.Wait()
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]card.Card{
		"--image-scaling":   {card.Scaling: ""},
		"--image-size":      {SizeKey: "3,3"},
		"--image-classes":   {card.Classes: ""},
		"3 outputs for 2":   {card.Classes: "a,b"},
		"named twice":       {card.Classes: "a,b,A"},
		"not the site's":    {card.Classes: "a,b,d"},
		"three numbers":     {card.SD: "1,0,1"},
		"reference check":   {card.ReferenceInput: card.Ramp, card.ReferenceOutput: "1,2,3"},
		"has its encoder":   {encoderKey: "colour-texture-99"},
		"takes 12 features": {encoderKey: builtIn},
	} {
		metadata := map[string]string{SizeKey: "2,2", LayoutKey: "nchw", card.Scaling: "unit", card.Classes: "a,b,c"}
		for key, value := range change {
			metadata[key] = value
		}
		err := Source{Path: firstPixels(t, [3]int{0, 1, 2}, metadata)}.AddTo(&site.Site{Classes: []string{"a", "b", "c"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
