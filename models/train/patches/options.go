package patches

import (
	"errors"
	"fmt"
	"slices"

	"reefnode/models/patch"
)

// The learners and the backbones.
const (
	Autoencoder = "autoencoder"
	LGA         = "lga"
	SimCLR      = "simclr"
	GeoCLR      = "geoclr"

	AlexNet = "alexnet"
	ResNet  = "resnet"
)

// Learners lists them with each plain one before its guided one.
var Learners = []string{Autoencoder, LGA, SimCLR, GeoCLR}

// Options decide an encoder, given its patches.
type Options struct {
	Learner string
	// Backbone may be empty for the paper's: AlexNet for autoencoders, else ResNet.
	Backbone string
	Width    int // channels of the first convolution
	// A ResNet's stages, each twice as wide as the last, and the blocks of each.
	Stages, Blocks int
	Features       int

	Steps  int
	Epochs int // if above 0, it sets Steps
	Batch  int // patches; the contrastive learners see two views for each
	Rate   float64
	// Radius is r_loc in metres. Below 0 it is 0.8 of a patch's side, which
	// reaches the eight adjacent patches.
	Radius      float64
	Lambda      float64 // weight of the LGA's location term
	Temperature float64
	Seed        uint64
}

// Defaults returns a compact GeoCLR.
func Defaults() Options {
	return Options{
		Learner: GeoCLR, Width: 16, Stages: 3, Blocks: 1, Features: 16,
		Steps: 2000, Batch: 128, Rate: 3e-3, Radius: -1, Lambda: 0.1, Temperature: 0.2, Seed: 1,
	}
}

// Validate names the first option that is out of range, by its flag.
func (o Options) Validate() error {
	for _, r := range []struct {
		flag               string
		value, least, most float64
	}{
		{"width", float64(o.Width), 2, 128}, {"stages", float64(o.Stages), 1, 5}, {"blocks", float64(o.Blocks), 1, 8},
		{"features", float64(o.Features), 1, patch.MaxFeatures}, {"steps", float64(o.Steps), 1, 1e8}, {"epochs", float64(o.Epochs), 0, 1e4},
		{"batch", float64(o.Batch), 8, 2048}, {"rate", o.Rate, 1e-8, 1}, {"lambda", o.Lambda, 0, 1e6}, {"temperature", o.Temperature, 0.02, 10},
	} {
		if !(r.value >= r.least && r.value <= r.most) {
			return fmt.Errorf("--%s must be from %g to %g", r.flag, r.least, r.most)
		}
	}
	switch {
	case !(o.Radius <= 1e6):
		return errors.New("--r-loc must be a length in metres")
	case !slices.Contains(Learners, o.Learner) || !slices.Contains([]string{"", AlexNet, ResNet}, o.Backbone):
		return fmt.Errorf("there is no learner %q with backbone %q", o.Learner, o.Backbone)
	}
	return nil
}

func (o Options) contrastive() bool { return o.Learner == SimCLR || o.Learner == GeoCLR }

// Settled fills in what depends on the learner and on the patches.
func (o Options) Settled(shape patch.Shape, patches int) Options {
	if o.Backbone == "" {
		if o.Backbone = AlexNet; o.contrastive() {
			o.Backbone = ResNet
		}
	}
	if o.Learner == Autoencoder || o.Learner == SimCLR {
		o.Radius = 0
	} else if o.Radius < 0 {
		o.Radius = 0.8 * shape.Side
	}
	if o.Epochs > 0 {
		o.Steps, o.Epochs = int(min(1e8, (int64(o.Epochs)*int64(patches)-1)/int64(o.Batch)+1)), 0
	}
	return o
}
