package kernel

import "unsafe"

// Tap is one place in a window: where its channels lie in the image, and where
// their weights do.
type Tap struct{ In, Weight int32 }

// Window slides along a line of pixels, each channel on its own:
//
//	Out[p,c] = clamp(Start[c] + Σ In[p·Step + tap.In + c]·Weights[tap.Weight + c]),
//
// or, with no weights, the largest of Start and those inputs. Taps ascend from
// 0 or more.
type Window struct {
	In, Out, Start, Weights []float32
	Taps                    []Tap
	Pixels, Step, Channels  int
	Low, High               float32

	// For the assembly: the pixels to do, and some distances in bytes.
	pixel, end, last, tapBytes int
}

// Run computes the line.
func (w *Window) Run() {
	final, first := w.Taps[len(w.Taps)-1], atLargest
	_ = w.In[(w.Pixels-1)*w.Step+int(final.In)+w.Channels-1]
	_, _ = w.Out[w.Pixels*w.Channels-1], w.Start[w.Channels-1]
	if w.Weights != nil {
		_, first = w.Weights[int(final.Weight)+w.Channels-1], atWeighted
	}
	s := For(w.Channels)
	if s.Lanes == 1 {
		w.plain()
		return
	}
	w.last, w.tapBytes = 4*(w.Channels-s.Lanes), 8*len(w.Taps)
	for w.pixel = 0; w.pixel < w.Pixels; {
		height, n := nextRows(w.Pixels - w.pixel)
		w.end = w.pixel + n
		s.call(first+height-1, unsafe.Pointer(w))
	}
}

func (w *Window) plain() {
	for p := range w.Pixels {
		for c, sum := range w.Start[:w.Channels] {
			for _, tap := range w.Taps {
				if x := w.In[p*w.Step+int(tap.In)+c]; w.Weights == nil {
					sum = max(sum, x)
				} else {
					sum += x * w.Weights[int(tap.Weight)+c]
				}
			}
			w.Out[p*w.Channels+c] = min(max(sum, w.Low), w.High)
		}
	}
}
