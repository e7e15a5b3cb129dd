package onnx

import (
	"math"
	"slices"
)

// resampling is how Resize weighs the places of an axis.
type resampling struct {
	mode, transform, rounding string
	cubic                     float64 // the kernel's coefficient
	antialias, onlyInside     bool
	outside                   float32 // the answer beyond a crop
}

func lowerResize(c *call) value {
	require(c.file.opset >= 11, "is supported from opset 11")
	r := resampling{
		mode: c.choice("mode", "nearest", "linear", "cubic"),
		transform: c.choice("coordinate_transformation_mode",
			"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "tf_half_pixel_for_nn", "align_corners", "asymmetric", "tf_crop_and_resize"),
		rounding:  c.choice("nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
		cubic:     float64(c.float("cubic_coeff_a", -0.75)),
		antialias: c.int("antialias", 0) != 0, onlyInside: c.int("exclude_outside", 0) != 0,
		outside: c.float("extrapolation_value", 0),
	}
	x, axes := c.real(0), c.ints("axes")
	if axes == nil {
		axes = upTo(x.rank())
	}
	axes = places(axes, x.rank())
	crop := slices.Concat(make([]float64, len(axes)), slices.Repeat([]float64{1}, len(axes)))
	if r.transform == "tf_crop_and_resize" {
		c.requireUntainted(c.known(1))
		crop = c.numbers(c.in[1])
		require(len(crop) == 2*len(axes), "the region does not fit shape %v", x)
	}
	scales, lengths := c.resized(x, axes)
	for k, i := range axes {
		if scales[k] != 1 || crop[k] != 0 || crop[len(axes)+k] != 1 {
			require(lengths[k] >= 1 && lengths[k] <= maxWidth && scales[k] > 1e-3, "axis %d of %v cannot become %g long", across(x, i), x, lengths[k])
			x = c.resample(x, i, &r, int(lengths[k]), scales[k], crop[k], crop[len(axes)+k])
		}
	}
	return x
}

// resized returns the axes' scales, and their new sizes before rounding down.
func (c *call) resized(x value, axes []int) (scales, lengths []float64) {
	given := c.numbers(c.known(2 + int(truth(c.has(3)))))
	require(len(given) == len(axes) && len(axes) > 0, "%d sizes or scales do not fit shape %v", len(given), x)
	size := func(k int) float64 { return float64(c.logical(x.axes[axes[k]])) }
	for k, v := range given {
		if c.has(3) {
			scales, lengths = append(scales, v/size(k)), append(lengths, v)
		} else {
			scales, lengths = append(scales, v), append(lengths, float64(float32(v*size(k))))
		}
	}
	if policy := c.choice("keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller"); policy != "stretch" && c.has(3) {
		scale := slices.Min(scales)
		if policy == "not_smaller" {
			scale = slices.Max(scales)
		}
		for k := range scales {
			scales[k], lengths[k] = scale, math.Round(scale*size(k))
		}
	}
	return scales, lengths
}

// resample gives an axis n places, each a weighted sum of some old ones.
func (c *compiler) resample(x value, i int, r *resampling, n int, scale, from, to float64) value {
	size, narrowing := x.axes[i].size, 1.0
	if r.antialias {
		narrowing = min(scale, 1)
	}
	reach := int(math.Ceil(map[string]float64{"linear": 1, "cubic": 2}[r.mode] / narrowing))
	taps := max(2*reach, 1)
	c.spend(3 * n * taps)
	picks, weights, beyond := make([]int, taps*n), make([]float32, taps*n), make([]float32, n)
	for p := range n {
		at := float64(r.origin(float32(p), float32(scale), float32(size), float32(n), float32(from), float32(to)))
		if r.transform == "tf_crop_and_resize" && !(at >= 0 && at <= float64(size-1)) {
			beyond[p] = r.outside
			continue
		}
		var total float32
		for t := range taps {
			place, weight := r.nearest(at), 1.0
			if reach > 0 {
				place = math.Floor(at) + float64(t+1-reach)
				weight = r.weight(math.Abs(place-at) * narrowing)
			}
			if picks[t*n+p] = min(max(int(place), 0), size-1); r.onlyInside && reach > 0 && picks[t*n+p] != int(place) {
				weight = 0
			}
			weights[t*n+p], total = float32(weight), total+float32(weight)
		}
		for t := range taps {
			weights[t*n+p] /= total
		}
	}
	if r.mode == "nearest" && r.transform != "tf_crop_and_resize" {
		return c.picked(x, i, picks)
	}
	along := func(list []float32) value { return realsOf(list[:n], n).inserted(1, x.rank()-1-i) }
	sum := along(beyond)
	for t := range taps {
		sum = c.add(c.multiply(c.picked(x, i, picks[t*n:][:n]), along(weights[t*n:])), sum)
	}
	return sum
}

// origin returns where on an axis of some size place p of n lies. It rounds as
// ONNX Runtime does, in float32, since a tie decides which pixel is the nearest.
func (r *resampling) origin(p, scale, size, n, from, to float32) float32 {
	length := float32(scale * size)
	switch r.transform {
	case "asymmetric":
		return p / scale
	case "tf_half_pixel_for_nn":
		return (p + 0.5) / scale
	case "align_corners", "tf_crop_and_resize":
		if n == 1 {
			return float32(truth(r.transform != "align_corners")) * (from + to) / 2 * (size - 1)
		}
		return float32(from*(size-1)) + p*(to-from)*(size-1)/(length-1)
	case "half_pixel_symmetric":
		return size/2*(1-n/length) + (p+0.5)/scale - 0.5
	}
	return float32(truth(n > 1 || r.transform == "half_pixel")) * ((p+0.5)/scale - 0.5)
}

func (r *resampling) nearest(at float64) float64 {
	switch r.rounding {
	case "floor":
		return math.Floor(at)
	case "ceil":
		return math.Ceil(at)
	case "round_prefer_ceil":
		return math.Floor(at + 0.5)
	}
	return math.Ceil(at - 0.5)
}

// weight is a triangle, or Keys's cubic, at a distance.
func (r *resampling) weight(d float64) float64 {
	switch {
	case r.mode == "linear" || d >= 2:
		return max(1-d, 0)
	case d <= 1:
		return ((r.cubic+2)*d-r.cubic-3)*d*d + 1
	}
	return r.cubic * (((d-5)*d+8)*d - 4)
}
