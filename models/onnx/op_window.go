package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
)

// image returns the node's first input, which must be images with channels.
func (c *call) image() value {
	x := c.real(0)
	require(x.rank() >= 3 && x.rank() <= 5, "shape %v is not of images with 1 to 3 axes", x)
	tail(x, 1)
	require(!x.constant, "input %q must not be a constant", c.inputs[0])
	return x
}

// perAxis returns an attribute of n numbers of at least some size, which is their default.
func (c *call) perAxis(name string, n, least int) []int {
	list := c.ints(name)
	if list == nil {
		return slices.Repeat([]int{least}, n)
	}
	require(len(list) == n && slices.Min(list) >= least && slices.Max(list) <= maxWidth, "%s %v do not fit %d axes", name, list, c.in[0].rank()-2)
	return list
}

// geometry reads the attributes that convolution and pooling share, and returns
// the automatic padding that is still to be applied.
func (c *call) geometry(x value, kernel []int) (compute.Geometry, string) {
	n := x.rank() - 2
	pads := c.perAxis("pads", 2*n, 0)
	stated := c.ints("kernel_shape")
	require(len(kernel) == n && (stated == nil || slices.Equal(stated, kernel)), "a kernel of %v does not fit shape %v", kernel, x)
	bounded(maxWidth, kernel...)
	return compute.Geometry{
		Channels: x.axes[1].size, Input: x.sizes()[2:], Kernel: kernel,
		Stride: c.perAxis("strides", n, 1), Dilation: c.perAxis("dilations", n, 1), Before: pads[:n], After: pads[n:],
	}, c.choice("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
}

func (c *call) sliding(x value, kernel []int) compute.Geometry {
	g, auto := c.geometry(x, kernel)
	for i, size := range g.Input {
		if auto != "NOTSET" {
			total := max(0, (size-1)/g.Stride[i]*g.Stride[i]+g.Reach(i)-size) * int(truth(auto != "VALID"))
			g.Before[i] = (total + int(truth(auto == "SAME_LOWER"))) / 2
			g.After[i] = total - g.Before[i]
		}
	}
	return g
}

// windowed returns the value that a window gives, with its channels last.
func (c *call) windowed(x value, g compute.Geometry, channels int) value {
	axes := slices.Concat(x.axes[:1], plainAxes(channels), plainAxes(g.Output()...))
	require(slices.Min(g.Output()) > 0, "a kernel of %v does not fit shape %v", g.Kernel, x)
	dst := c.fresh(float32Type, axes, movedLast(x.rank(), 1), false)
	// For the lists of places and taps: an axis has at most twice its kernel's kinds of edge.
	kinds := 1
	for i, n := range g.Output() {
		kinds *= min(n, g.Before[i]+g.After[i]+1)
	}
	taps := compute.Product(g.Kernel)
	c.spend(4*compute.Product(g.Output()) + 2*kinds*taps + min(kinds, taps)*g.Channels)
	return dst
}

// eachImage repeats a step over the images of a row, which it takes for rows.
func eachImage(s compute.Step, images int) compute.Step {
	if run := s.Run; images > 1 {
		s.Work, s.Run = min(s.Work, maxWork)*images, func(f *compute.Frame) {
			f.Rows *= images
			run(f)
		}
	}
	return s
}

func pool(kind compute.Pooling) operator {
	return operator{1, 1, func(c *call) value {
		x, kind := c.image(), kind
		if kind == compute.Largest {
			c.ignore("storage_order")
		} else if c.int("count_include_pad", 0) != 0 {
			kind = compute.MeanWithPadding
		}
		require(c.ints("kernel_shape") != nil, "has no kernel_shape")
		g := c.sliding(x, c.perAxis("kernel_shape", x.rank()-2, 1))
		extra := make([]int, len(g.Input))
		if c.int("ceil_mode", 0) != 0 {
			for i, n := range g.Output() {
				// One more window covers what is left over, if it starts before the image ends.
				end := g.Before[i] + g.Input[i]
				if short := n*g.Stride[i] + g.Reach(i) - end - g.After[i]; short < g.Stride[i] && n*g.Stride[i] < end {
					extra[i], g.After[i] = short, g.After[i]+short
				}
			}
		}
		dst := c.windowed(x, g, g.Channels)
		s, err := compute.Pool(g, kind, extra)
		require(err == nil, "%w", err)
		return c.emit(eachImage(s, x.axes[0].size), dst, c.arranged(x, movedLast(x.rank(), 1)))
	}}
}
