package photo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"reefnode/models/card"
)

// The keys of an image model's card, besides those that all models have.
const (
	SizeKey     = "reefnode.image_size"     // width, height
	LayoutKey   = "reefnode.image_layout"   // nchw or nhwc
	ChannelsKey = "reefnode.image_channels" // rgb or bgr
	BalanceKey  = "reefnode.image_balance"  // a [Balance]
	OutputKey   = "reefnode.image_output"   // logits or shares
	// encoderKey marks a head: it holds builtIn or attached.
	encoderKey = "reefnode.image_encoder"
)

// Scalings name the usual ranges of a network's input.
var Scalings = []string{"unit", "imagenet", "signed", "byte"}

// scalings give the mean and the deviation that are taken from values of 0 to 1.
var scalings = map[string][2][3]float32{
	"unit":     {{}, {1, 1, 1}},
	"imagenet": {{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}},
	"signed":   {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}},
	"byte":     {{}, {1. / 255, 1. / 255, 1. / 255}},
}

// network is an ONNX model that takes pixels.
type network struct {
	*card.Model
	sessions      *sessions
	width, height int
	planar        bool
	order         [3]int     // the picture's colour for each channel
	mean, sd      [3]float32 // by channel, of values from 0 to 1
}

func newNetwork(m *card.Model) (*network, error) {
	n := &network{Model: m, sessions: newSessions(m.Model), order: [3]int{0, 1, 2}}
	for key, among := range map[string][]string{
		LayoutKey: {"nchw", "nhwc"}, ChannelsKey: {"rgb", "bgr"}, OutputKey: {"logits", "shares"}, card.Scaling: Scalings,
	} {
		if v := m.Card[key]; v != "" && !slices.Contains(among, v) {
			return nil, fmt.Errorf("its %s is %.40q, and not one of %v", key, v, among)
		}
	}
	if m.Card[ChannelsKey] == "bgr" {
		n.order = [3]int{2, 1, 0}
	}
	return n, cmp.Or(n.readShape(), n.readScaling())
}

// readShape goes by the input's axes, and by the card where they do not say.
func (n *network) readShape() error {
	shape := n.InputShape()
	layout := n.Card[LayoutKey]
	size, err := card.Numbers[float64](n.Card, SizeKey)
	if err != nil {
		return err
	}
	if len(size) > 0 {
		n.width, n.height = int(size[0]), int(size[len(size)-1])
	}
	if len(shape) == 3 {
		found, height, width := "nchw", shape[1], shape[2]
		if shape[0] != 3 {
			found, height, width = "nhwc", shape[0], shape[1]
		}
		if layout == "" {
			layout = found
		}
		if len(size) == 0 {
			n.width, n.height = width, height
		}
		if layout != found || width != n.width || height != n.height {
			return fmt.Errorf("its input, of shape %v, is not %s of %d x %d pixels", shape, layout, n.width, n.height)
		}
	}
	if layout == "" || n.width < 1 || n.height < 1 || 3*n.width*n.height != n.Inputs() {
		return fmt.Errorf("its input, of shape %v, is not a colour picture; if it is a flattened one, give --image-size and --image-layout", shape)
	}
	n.planar = layout == "nchw"
	return nil
}

func (n *network) readScaling() error {
	mean, meanErr := card.Numbers[float32](n.Card, card.Mean)
	sd, sdErr := card.Numbers[float32](n.Card, card.SD)
	switch {
	case meanErr != nil || sdErr != nil:
		return cmp.Or(meanErr, sdErr)
	case n.Card[card.Scaling] == "" && mean == nil && sd == nil:
		// A guess would give a confident, wrong map.
		return fmt.Errorf("it does not say how its pixels are scaled: give --image-scaling, one of %v", Scalings)
	case mean != nil && len(mean) != 3, sd != nil && (len(sd) != 3 || slices.Min(sd) <= 0):
		return errors.New("its mean and its deviation must each be three numbers, and the deviation above 0")
	}
	named := scalings[cmp.Or(n.Card[card.Scaling], "unit")]
	for c, colour := range n.order {
		n.mean[c], n.sd[c] = named[0][colour], named[1][colour]
		if mean != nil {
			n.mean[c] += mean[c] * n.sd[c]
		}
		if sd != nil {
			n.sd[c] *= sd[c]
		}
	}
	return nil
}

func (n *network) encode(p *Picture, b Balance) (Tiles, error) {
	pix, levels, pixels := p.resized(n.width, n.height).Pix, b.levels(p), n.width*n.height
	in := make([]float32, 3*pixels)
	for c, colour := range n.order {
		first, step := c, 3
		if n.planar {
			first, step = c*pixels, 1
		}
		for i := range pixels {
			in[first+i*step] = (levels[colour][pix[4*i+colour]] - n.mean[c]) / n.sd[c]
		}
	}
	out := make([]float32, n.Outputs())
	return Tiles{1, 1, len(out), out}, n.sessions.run(in, out)
}
