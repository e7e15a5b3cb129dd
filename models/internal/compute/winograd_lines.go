package compute

import "reefnode/models/internal/kernel"

// scratch is what spread and collect need.
func (w *Winograd) scratch() int {
	if w.square {
		return max(w.products()*w.in+w.padded*w.g.Channels, (kernel.Points+1)*w.side*w.out)
	}
	return max(kernel.Points*w.in, w.side*w.out)
}

// pad copies line y of an image, which may lie outside it, amid zeros.
func (w *Winograd) pad(dst, image []float32, y int) {
	left, width := w.g.Before[1]*w.g.Channels, w.g.Input[1]*w.g.Channels
	if y < 0 || y >= w.g.Input[0] {
		clear(dst)
		return
	}
	clear(dst[:left])
	clear(dst[left+copy(dst[left:], image[y*width:][:width]):])
}

// spread transforms one line of tiles of an image into v.
func (w *Winograd) spread(v []float32, plane int, image []float32, line int, scratch []float32) {
	channels, stride := w.g.Channels, w.g.Stride[0]
	top, padded := w.side*stride*line-w.g.Before[0], w.padded*channels
	sets := w.products() / kernel.Points
	for i := range kernel.Points * stride {
		if !w.square {
			w.pad(scratch[i/stride*w.in+i%stride*padded:][:padded], image, top+i)
			continue
		}
		t := kernel.Transform{
			Src: scratch[w.products()*w.in:][:padded], SrcStride: channels, SrcStep: w.side * channels,
			Dst: scratch[i*sets*w.in:], DstStride: w.in, DstStep: channels, Width: channels, Count: w.across,
		}
		w.pad(t.Src, image, top+i)
		t.Spread()
	}
	t := kernel.Transform{Src: scratch, SrcStride: sets * w.in, SrcStep: w.in, Dst: v, DstStride: sets * plane, DstStep: plane, Width: w.in, Count: sets}
	t.Spread()
}

// collect turns one line of tiles in m into finished lines of a row's output.
func (w *Winograd) collect(f *Frame, row, line int, m []float32, plane int, finish *Finish, limits *kernel.Curve) {
	n, sets := w.filters, w.products()/kernel.Points
	t := kernel.Transform{Src: m, SrcStride: sets * plane, SrcStep: plane, Dst: f.Scratch, DstStride: sets * w.out, DstStep: w.out, Width: w.out, Count: sets}
	t.Collect(w.side)
	for i := range min(w.side, w.height-w.side*line) {
		pixels := f.Scratch[i*sets*w.out:]
		if w.square {
			t = kernel.Transform{Src: pixels, SrcStride: w.out, SrcStep: n, Dst: f.Scratch[w.side*sets*w.out:], DstStride: n, DstStep: w.side * n, Width: n, Count: w.across}
			t.Collect(w.side)
			pixels = t.Dst
		}
		at := (row*w.height + w.side*line + i) * w.width * n
		dst := f.Dst[at:][:w.width*n]
		if kernel.Add.Rows(dst, pixels[:len(dst)], finish.Bias); finish.Residual {
			kernel.Add.Rows(dst, dst, f.In[1][at:][:len(dst)])
		}
		for _, c := range [...]*kernel.Curve{limits, finish.Curve} {
			if c != nil {
				c.Run(dst, dst)
			}
		}
	}
}
