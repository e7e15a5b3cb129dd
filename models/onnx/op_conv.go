package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

func (c *call) filters(x value) (w value, groups int) {
	c.known(1)
	w, groups = c.real(1), c.int("group", 1)
	require(w.rank() == x.rank() && groups > 0 && w.axes[0].size%groups == 0, "weights of shape %v in %d groups do not fit shape %v", w, groups, x)
	return w, groups
}

func lowerConv(c *call) value {
	x := c.image()
	w, groups := c.filters(x)
	return c.convolve(x, w, c.sliding(x, w.sizes()[2:]), groups)
}

// convolve chooses an algorithm, and adds the node's bias.
func (c *call) convolve(x, w value, g compute.Geometry, groups int) value {
	require(w.axes[1].size*groups == g.Channels, "weights of shape %v in %d groups do not fit shape %v", w, groups, x)
	filters, order := w.axes[0].size, movedLast(x.rank(), 1)
	dst := c.windowed(x, g, filters)
	depthwise := groups > 1 && groups == filters && groups == g.Channels
	for i := range g.Input {
		depthwise = depthwise && g.Dilation[i] == 1 && max(g.Before[i], g.After[i]) < g.Kernel[i]
	}
	var pack func(w value, g compute.Geometry, l *layer) ([]compute.Step, []int)
	switch fast := compute.PlanWinograd(g, filters); {
	case depthwise:
		x, pack = c.arranged(x, order), c.packDepthwise
	case groups == 1 && fast != nil:
		x = c.arranged(x, order)
		pack = func(w value, _ compute.Geometry, l *layer) ([]compute.Step, []int) {
			c.packing(4*w.count()/filters, filters)
			c.eachFilter(w, l, fast.SetFilter)
			return fast.Steps(l.Finish)
		}
	default:
		x, pack = c.padded(x, append([]int{0, 0}, g.Before...), append([]int{0, 0}, g.After...), order, scalar(0)), c.packDirect
		g.Input, g.Before, g.After = x.sizes()[2:], make([]int, len(g.Input)), make([]int, len(g.Input))
	}
	l := c.emitLayer(dst, x, filters)
	l.noResiduals, dst.sole = depthwise, true
	l.pack = func() ([]compute.Step, []int) {
		steps, between := pack(w, g, l)
		for i := range steps {
			steps[i] = eachImage(steps[i], x.axes[0].size)
		}
		for i := range between {
			between[i] *= x.axes[0].size
		}
		return steps, between
	}
	if c.has(2) {
		return c.fused(kernel.Add, dst, c.channelwise(2, dst))
	}
	return dst
}

func (c *compiler) packDepthwise(w value, g compute.Geometry, l *layer) ([]compute.Step, []int) {
	c.spend(w.count())
	weights := compute.Allocate(w.count())
	c.eachFilter(w, l, func(channel int, taps []float32) {
		for i, v := range taps {
			weights[i*g.Channels+channel] = v
		}
	})
	s, err := compute.Depthwise(g, weights, l.Finish)
	require(err == nil, "%w", err)
	return []compute.Step{s}, nil
}

func (c *compiler) packDirect(w value, g compute.Geometry, l *layer) ([]compute.Step, []int) {
	channels, taps := w.axes[1].size, count(w.axes[2:])
	groups := g.Channels / channels
	each := len(l.scale) / groups
	c.packing(groups*channels*taps, each)
	c.spend(20 * groups)
	matrices, column := compute.NewMatrices(groups, channels*taps, each), make([]float32, channels*taps)
	c.eachFilter(w, l, func(filter int, weights []float32) {
		compute.ChannelsLast(column, weights, channels)
		matrices[filter/each].SetColumn(filter%each, column)
	})
	return []compute.Step{compute.Convolution(g, matrices, l.Finish)}, nil
}

// lowerConvTranspose spaces the input out with zeros, and convolves that with the
// filters turned round.
func lowerConvTranspose(c *call) value {
	x := c.image()
	w, groups := c.filters(x)
	g, auto := c.geometry(x, w.sizes()[2:])
	n := len(g.Input)
	extra, wanted := c.perAxis("output_padding", n, 0), c.perAxis("output_shape", n, 0)
	axes := slices.Clone(x.axes)
	for i, size := range g.Input {
		axes[2+i].size = (size-1)*g.Stride[i] + 1
		if wanted[i] == 0 && auto != "NOTSET" && auto != "VALID" {
			wanted[i] = size * g.Stride[i]
		}
		if total := axes[2+i].size + extra[i] + g.Reach(i) - 1 - wanted[i]; wanted[i] > 0 {
			g.Before[i] = max(total+int(truth(auto != "SAME_UPPER")), 0) / 2
			g.After[i] = total - g.Before[i]
		}
	}
	spaced := c.fresh(float32Type, axes, movedLast(x.rank(), 1), false)
	places := c.assign(spaced, c.stretched(scalar(0), axes))
	for i, size := range g.Input {
		places, w = places.sliced(2+i, 0, size, g.Stride[i]), w.sliced(2+i, g.Kernel[i]-1, g.Kernel[i], -1)
		before, after := g.Reach(i)-1-g.Before[i], g.Reach(i)-1-g.After[i]+extra[i]
		kept := axes[2+i].size + min(before, 0) + min(after, 0)
		require(kept > 0 && max(before, after) <= maxWidth, "the pads do not fit shape %v", x)
		spaced = spaced.sliced(2+i, max(-before, 0), kept, 1)
		g.Input[i], g.Stride[i], g.Before[i], g.After[i] = kept, 1, max(before, 0), max(after, 0)
	}
	c.assign(places, x)
	in, out := w.axes[0].size/groups, w.axes[1].size
	w = c.reshaped(w, []int{groups, in, out, count(w.axes[2:])}).permuted(0, 2, 1, 3)
	return c.convolve(spaced, c.reshaped(w, append([]int{groups * out, in}, g.Kernel...)), g, groups)
}
