package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reefnode/models/card"
)

// The role on a patch encoder's card, and its keys besides those that all models have.
const (
	Role = "patch-encoder"

	SideKey   = "reefnode.patch_m"
	LayersKey = "reefnode.patch_layers" // the kind of each, in order
	LayoutKey = "reefnode.patch_layout" // nchw or nhwc
	filesKey  = "reefnode.patch_files"  // the file of each layer
	bandsKey  = "reefnode.patch_bands"  // the channels of each layer
)

// Limits on a patch and its features.
const (
	MaxSize     = 512
	MaxFeatures = 256
)

// Card describes an encoder of this stack's patches.
func (s *Stack) Card() card.Card {
	var kinds, files []string
	var bands []float64
	for _, l := range s.Layers {
		kinds, files, bands = append(kinds, l.Kind), append(files, l.File), append(bands, float64(l.Bands))
	}
	return card.Card{
		card.Role: Role, SideKey: strconv.FormatFloat(s.Side, 'g', -1, 64), LayoutKey: "nchw",
		LayersKey: card.List(kinds), filesKey: card.List(files), bandsKey: card.List(bands),
		card.Mean: card.List(s.Mean), card.SD: card.List(s.SD),
	}
}

// Encoder is a network that turns a patch into features.
type Encoder struct {
	*card.Model
	Shape
	channels     int
	interleaved  bool
	kinds, files []string // files may be nil
	bands        []float64
	mean, sd     []float32
}

// NewEncoder reads from a model's card how it is fed.
func NewEncoder(m *card.Model) (*Encoder, error) {
	e, c := &Encoder{Model: m}, m.Card
	var side []float64
	var faults [6]error
	side, faults[0] = card.Numbers[float64](c, SideKey)
	e.kinds, faults[1] = c.Names(LayersKey)
	e.files, faults[2] = c.Names(filesKey)
	e.bands, faults[3] = card.Numbers[float64](c, bandsKey)
	e.mean, faults[4] = card.Numbers[float32](c, card.Mean)
	e.sd, faults[5] = card.Numbers[float32](c, card.SD)
	if role := cmp.Or(c[card.Role], Role); role != Role {
		return nil, fmt.Errorf("its %s is %.40q, not %s", card.Role, role, Role)
	}
	switch err := cmp.Or(cmp.Or(faults[:]...), e.readShape()); {
	case err != nil:
		return nil, err
	case e.Outputs() > MaxFeatures:
		return nil, fmt.Errorf("it gives %d features, over the limit of %d", e.Outputs(), MaxFeatures)
	// A guess at any of these would give a confident, wrong map.
	case len(side) != 1 || !(side[0] >= 0.01 && side[0] <= 1e5):
		return nil, errors.New("it does not say how many metres its patches span: give --patch-side")
	case e.kinds == nil:
		return nil, errors.New("it does not say what its channels are: give --patch-layers, such as prior,depth,relative")
	case len(e.mean) != e.channels || len(e.sd) != e.channels || slices.Min(e.sd) <= 0:
		return nil, fmt.Errorf("it does not say how its %d channels are scaled: give that many numbers as --patch-mean, and as --patch-sd, above 0", e.channels)
	case e.files != nil && len(e.files) != len(e.kinds), e.bands != nil && len(e.bands) != len(e.kinds):
		return nil, fmt.Errorf("its %s and %s must have an entry for each of its %d layers", filesKey, bandsKey, len(e.kinds))
	}
	for _, kind := range e.kinds {
		if kind != Prior && kind != Depth && kind != Relative {
			return nil, fmt.Errorf("its layer %.40q is not %s, %s or %s", kind, Prior, Depth, Relative)
		}
	}
	e.Side = side[0]
	return e, nil
}

func (e *Encoder) readShape() error {
	shape, layout := e.InputShape(), e.Card[LayoutKey]
	if len(shape) == 3 {
		planar, interleaved := shape[1] == shape[2] && layout != "nhwc", shape[0] == shape[1] && layout != "nchw"
		switch {
		case layout != "" && layout != "nchw" && layout != "nhwc":
			return fmt.Errorf("its %s is %.40q, not nchw or nhwc", LayoutKey, layout)
		case planar && interleaved:
			return fmt.Errorf("its input, of shape %v, could have its channels first or last: give --patch-layout", shape)
		case (planar || interleaved) && shape[1] <= MaxSize:
			e.Size, e.channels, e.interleaved = shape[1], e.Inputs()/shape[1]/shape[1], interleaved
			return nil
		}
	}
	return fmt.Errorf("its input, of shape %v, is not a square patch of at most %d samples a side %s", shape, MaxSize, layout)
}

// priors returns one for each that the encoder takes: the one of its file's name,
// or else the next of those that no name claims.
func (e *Encoder) priors(have []Layer) ([]Layer, error) {
	others := slices.DeleteFunc(slices.Clone(have), func(l Layer) bool { return l.Kind != Prior })
	var priors []Layer
	var unnamed []int
	given := len(others)
	for i, kind := range e.kinds {
		if kind != Prior {
			continue
		}
		if at := slices.IndexFunc(others, func(l Layer) bool { return e.files != nil && l.File == e.files[i] }); at >= 0 {
			priors = append(priors, others[at])
			others = slices.Delete(others, at, at+1)
		} else {
			priors, unnamed = append(priors, Layer{}), append(unnamed, len(priors))
		}
	}
	if unnamed != nil && len(unnamed) != len(others) {
		return nil, fmt.Errorf("it takes %d --prior rasters, and there are %d; its layers are %s", len(priors), given, e.describe())
	}
	for i, at := range unnamed {
		priors[at] = others[i]
	}
	return priors, nil
}

// Arrange picks the encoder's layers from those at hand.
func (e *Encoder) Arrange(have []Layer) ([]Layer, error) {
	priors, err := e.priors(have)
	if err != nil {
		return nil, err
	}
	var layers []Layer
	channels := 0
	for i, kind := range e.kinds {
		switch at := slices.IndexFunc(have, func(l Layer) bool { return l.Kind == kind }); {
		case kind == Prior:
			layers, priors = append(layers, priors[0]), priors[1:]
		case at < 0:
			return nil, fmt.Errorf("it needs a --depth raster: its layers are %s", e.describe())
		default:
			layers = append(layers, have[at])
		}
		l := layers[i]
		if channels += l.Bands; e.bands != nil && e.bands[i] != float64(l.Bands) {
			return nil, fmt.Errorf("its layer %d has %g bands, and %s has %d", i+1, e.bands[i], l.File, l.Bands)
		}
	}
	if channels != e.channels {
		return nil, fmt.Errorf("it takes %d channels, and its layers (%s) have %d here", e.channels, e.describe(), channels)
	}
	return layers, nil
}

func (e *Encoder) describe() string {
	names := slices.Clone(e.kinds)
	for i, file := range e.files {
		names[i] = Layer{Kind: e.kinds[i], File: file}.Name()
	}
	return strings.Join(names, ", ")
}
