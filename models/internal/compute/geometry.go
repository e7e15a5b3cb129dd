package compute

// Geometry is how a window moves over an image of any number of axes. Each list
// has an entry for each of them.
type Geometry struct {
	Channels                        int
	Input, Kernel, Stride, Dilation []int
	Before, After                   []int // padding
}

// Reach returns how many pixels of an axis the window spans.
func (g *Geometry) Reach(axis int) int { return (g.Kernel[axis]-1)*g.Dilation[axis] + 1 }

// Output returns the number of the window's places along each axis.
func (g *Geometry) Output() []int {
	sizes := make([]int, len(g.Input))
	for i, n := range g.Input {
		sizes[i] = max(0, n+g.Before[i]+g.After[i]-g.Reach(i)+g.Stride[i]) / g.Stride[i]
	}
	return sizes
}

// offsets returns where in the image each point of a lattice lies.
func (g *Geometry) offsets(counts, steps []int) []int32 {
	list := make([]int32, 0, Product(counts))
	Count(counts, func(index []int) {
		at := 0
		for i, n := range index {
			at = at*g.Input[i] + n*steps[i]
		}
		list = append(list, int32(at*g.Channels))
	})
	return list
}

// ChannelsLast copies a filter that has its channels first.
func ChannelsLast(dst, filter []float32, channels int) {
	taps := len(filter) / channels
	for tap := range taps {
		for c, line := 0, dst[tap*channels:][:channels]; c < len(line); c++ {
			line[c] = filter[c*taps+tap]
		}
	}
}

// Count visits every index below sizes, the last axis fastest.
func Count(sizes []int, visit func(index []int)) {
	index := make([]int, len(sizes))
	for range Product(sizes) {
		visit(index)
		for i := len(index) - 1; i >= 0; i-- {
			if index[i]++; index[i] < sizes[i] {
				break
			}
			index[i] = 0
		}
	}
}

// Product multiplies sizes together.
func Product(sizes []int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}
