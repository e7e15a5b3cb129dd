package main

import (
	"github.com/spf13/pflag"

	"reefnode/models/card"
	"reefnode/models/photo"
)

// imageFlags name a classifier of photos, and say what a plain export does not.
func imageFlags(f *pflag.FlagSet, s *photo.Source) {
	f.StringVar(&s.Path, "image-model", "", "ONNX `file` that gives cover from a photo: train photos' model, or a classifier")
	stated(f, &s.Stated, "image-classes", card.Classes, "A,B", "a name for each of a classifier's outputs")
	stated(f, &s.Stated, "image-output", photo.OutputKey, "", "what a classifier gives (default: shares if they sum to 1)", "logits", "shares")
	stated(f, &s.Stated, "image-balance", photo.BalanceKey, "", "colour balance before a classifier (default none)", "white", "none")
	pixelFlags(f, s)
}

// pixelFlags say how a network is fed.
func pixelFlags(f *pflag.FlagSet, s *photo.Source) {
	stated(f, &s.Stated, "image-scaling", card.Scaling, "", "the network's pixels: 0 to 1, ImageNet's, -1 to 1, or 0 to 255", photo.Scalings...)
	stated(f, &s.Stated, "image-mean", card.Mean, "R,G,B", "taken from the scaled pixels")
	stated(f, &s.Stated, "image-sd", card.SD, "R,G,B", "what they are then divided by")
	stated(f, &s.Stated, "image-channels", photo.ChannelsKey, "", "the order of the colours (default rgb)", "rgb", "bgr")
	stated(f, &s.Stated, "image-size", photo.SizeKey, "WIDTH,HEIGHT", "in pixels, if the input's shape does not say")
	stated(f, &s.Stated, "image-layout", photo.LayoutKey, "", "if the input's shape does not say", "nchw", "nhwc")
	f.StringSliceVar(&s.Reference, "image-reference", nil, "an input, and the output that the exporting program gave for it, as `IN.npy,OUT.npy`")
}

// stated declares a flag that stands for a key of the model's metadata.
func stated(f *pflag.FlagSet, c *card.Card, name, key, kind, usage string, among ...string) {
	if *c == nil {
		*c = card.Card{}
	}
	check := &value{kind: kind, set: func(string) error { return nil }}
	if among != nil {
		check = choice(new(string), among...)
	}
	f.Var(&value{kind: check.kind, set: func(text string) error {
		(*c)[key] = text
		return check.set(text)
	}}, name, usage)
}
