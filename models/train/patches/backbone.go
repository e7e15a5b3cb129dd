package patches

import (
	"slices"

	"reefnode/models/internal/net"
)

// large is the side, in samples, from which a backbone starts as the original
// does. A smaller patch would not survive those strides.
const large = 64

var (
	same  = net.Window{Kernel: 3, Stride: 1, Pad: 1}
	halve = net.Window{Kernel: 3, Stride: 2, Pad: 1}
	dense = net.Window{Kernel: 1, Stride: 1}
)

// network is an encoder, with a projection head or a decoder.
type network struct {
	*net.Net
	input, features, output *net.Tensor

	layerOf []int
	x       *net.Tensor // the top so far
	mirrors []func()    // each undoes a layer of the encoder
}

func newNetwork(o Options, size int, layerOf []int, threads int) *network {
	rows := o.Batch
	if o.contrastive() {
		rows *= 2
	}
	n := &network{layerOf: layerOf}
	n.Net, n.input = net.New(rows, size, len(layerOf), threads)
	if n.x = n.input; o.Backbone == AlexNet {
		n.alexNet(o.Width)
	} else {
		n.resNet(o.Width, o.Stages, o.Blocks)
	}
	n.conv(dense, o.Features, false)
	n.features = n.x
	if o.contrastive() {
		n.conv(dense, 4*o.Width, true)
		n.conv(dense, 2*o.Width, false)
	} else {
		for _, mirror := range slices.Backward(n.mirrors) {
			mirror()
		}
	}
	n.output = n.x
	return n
}

// conv adds a convolution and its norm; the first one also fuses the layers.
func (n *network) conv(w net.Window, filters int, relu bool) {
	n.mirror(w)
	if n.x == n.input {
		n.x = n.Norm(n.Fuse(n.x, n.layerOf, w, filters), nil, relu)
	} else {
		n.x = n.Norm(n.Conv(n.x, w, filters), nil, relu)
	}
}

// mirror notes how a decoder gets back to the present shape.
func (n *network) mirror(w net.Window) {
	like := n.x
	n.mirrors = append(n.mirrors, func() { n.x = n.Norm(n.Transposed(n.x, w, like), nil, like != n.input) })
}

func (n *network) pool(w net.Window) {
	var p *net.Pool
	n.x, p = n.Pool(n.x, w)
	n.mirrors = append(n.mirrors, func() { n.x = n.Unpool(n.x, p) })
}

// whole is the window that makes a convolution of the top a dense layer.
func (n *network) whole() net.Window { return net.Window{Kernel: n.x.Side, Stride: 1} }

// alexNet at a width of 64 has the original's 64, 192, 384, 256 and 256 filters,
// and its two dense layers of 4,096.
func (n *network) alexNet(width int) {
	first, second, original := halve, same, n.x.Side >= large
	if original {
		first, second = net.Window{Kernel: 11, Stride: 4, Pad: 2}, net.Window{Kernel: 5, Stride: 1, Pad: 2}
	}
	shrink := func() {
		switch {
		case original:
			n.pool(net.Window{Kernel: 3, Stride: 2})
		case n.x.Side%2 == 0:
			n.pool(net.Window{Kernel: 2, Stride: 2})
		case n.x.Side > 1:
			n.pool(halve)
		}
	}
	n.conv(first, width, true)
	shrink()
	n.conv(second, 3*width, true)
	shrink()
	for _, filters := range []int{6 * width, 4 * width, 4 * width} {
		n.conv(same, filters, true)
	}
	shrink()
	n.conv(n.whole(), width*width, true)
	n.conv(dense, width*width, true)
}

// resNet at a width of 64, with 4 stages of 2 blocks, is ResNet-18.
func (n *network) resNet(width, stages, blocks int) {
	if n.x.Side >= large {
		n.conv(net.Window{Kernel: 7, Stride: 2, Pad: 3}, width, true)
		n.pool(halve)
	} else {
		n.conv(halve, width, true)
	}
	for i := range stages * blocks {
		filters, skip, first := width<<(i/blocks), n.x, same
		if filters != skip.Channels {
			skip, first = n.Norm(n.Conv(skip, net.Window{Kernel: 1, Stride: 2}, filters), nil, false), halve
		}
		n.conv(first, filters, true)
		n.x = n.Norm(n.Conv(n.x, same, filters), skip, true)
	}
	n.mirror(n.whole())
	n.x = n.Mean(n.x)
}
