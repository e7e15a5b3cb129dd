package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/models/card"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
	"reefnode/prepare"
	"reefnode/prepare/learn"
)

func trainPatchesCommand() *cobra.Command {
	o := learn.Defaults()
	t := &o.Training
	c := &cobra.Command{
		Use:   "patches [--prior FILE...] [--depth FILE] --out MODEL.onnx",
		Short: "Learn features of sonar and imagery without labels",
		Long: `Fuse the rasters into patches, and train an encoder of them for prepare's
--patch-encoder. If it is stopped, the same command carries on.`,
		Example: `  reefnode train patches --prior backscatter.tif --depth depth.tif --out patches.onnx
  reefnode prepare --prior backscatter.tif --depth depth.tif --patch-encoder patches.onnx --out reef.site`,
		Args: cobra.ArbitraryArgs,
		PreRunE: func(c *cobra.Command, more []string) error {
			o.Site.Priors = append(o.Site.Priors, more...) // as from --prior band_*.tif
			if f := c.Flags(); f.Changed("r-loc") && (t.Radius < 0 || t.Learner != patches.LGA && t.Learner != patches.GeoCLR) {
				return errors.New("--r-loc is metres, and goes with --learner lga or geoclr")
			}
			return o.Validate()
		},
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			var finish func()
			o.Site.Progress, finish = stages()
			r, err := learn.Train(ctx, o)
			if finish(); err != nil {
				return outcome{}, err
			}
			text := fmt.Sprintf("%v%s on %s, r_loc %.4g m: %d weights, %d features\n%d steps", r.Scene, r.Learner, r.Backbone, r.Radius, r.Weights, r.Features, r.Steps)
			if r.Resumed > 0 {
				text += fmt.Sprintf(" (%d from before)", r.Resumed)
			}
			return outcome{r, text + fmt.Sprintf("; the loss went from %.3f to %.3f\nEncoder: %s\n", r.Losses[0], r.Losses[len(r.Losses)-1], o.Out)}, nil
		}),
	}
	f := c.Flags()
	f.Var(choice(&t.Learner, patches.Learners...), "learner", "lga and geoclr are the other two, guided by location")
	learningFlags(c, &o)
	f.Func("r-loc", "`metres` within which patches are taken to be alike (default: the adjacent ones)", func(s string) (err error) {
		t.Radius, err = strconv.ParseFloat(s, 64)
		return err
	})
	f.StringVar(&o.Out, "out", "", "model `file` to write")
	require(c, "out")
	c.AddCommand(patchGridCommand())
	return c
}

// learningFlags are the rasters, the patches and the network.
func learningFlags(c *cobra.Command, o *learn.Options) {
	f, s, t := c.Flags(), &o.Site, &o.Training
	f.SortFlags = false
	f.StringArrayVar(&s.Priors, "prior", nil, "a layer: a satellite, aerial or sonar `raster`; repeats")
	f.StringVar(&s.Depth, "depth", "", "depth `raster`, which gives the layers depth and relative")
	f.Var(choice(&s.DepthPositive, "down", "up"), "depth-positive", "up if the depth raster holds elevations")
	f.Var(choice(&s.DepthUnit, prepare.DepthUnits...), "depth-unit", "unit of the depths, as in prepare")
	f.StringVar(&s.Boundary, "boundary", "", "`file` of an area to cut large rasters down to")
	f.Float64Var(&s.MaxDepth, "max-depth", 0, "deepest water to learn from, in `metres` (default: no limit)")
	f.Float64Var(&s.Cell, "cell", 0, "side of a map cell in `metres`, as in prepare")
	f.StringSliceVar(&o.Layers, "layers", nil, "`names` of those to fuse: depth, relative, prior, or a prior's file or number (default: all)")
	f.Float64Var(&o.Shape.Side, "patch", 0, "side of a patch in `metres` (default: proposed from the pixels and the next two)")
	f.Float64Var(&o.Offset, "offset", o.Offset, "`metres` by which the layers may be out of line")
	f.Float64Var(&o.Habitat, "habitat-size", 0, "`metres` across the smallest habitat to be mapped")
	f.IntVar(&o.Shape.Size, "size", o.Shape.Size, "samples along a side of a patch")
	f.Var(choice(&t.Backbone, patches.AlexNet, patches.ResNet), "backbone", "the network (default: alexnet for the autoencoders, else resnet)")
	f.IntVar(&t.Width, "width", t.Width, "channels of the first convolution; the originals have 64")
	f.IntVar(&t.Stages, "stages", t.Stages, "stages of a resnet; ResNet-18 has 4")
	f.IntVar(&t.Blocks, "blocks", t.Blocks, "blocks in each stage; ResNet-18 has 2")
	f.IntVar(&t.Features, "features", t.Features, "features of a patch")
	f.IntVar(&t.Steps, "steps", t.Steps, "batches to train on")
	f.IntVar(&t.Epochs, "epochs", 0, "in place of --steps, `N` times as many patches as there are")
	f.IntVar(&t.Batch, "batch", t.Batch, "patches in a batch")
	f.Float64Var(&t.Rate, "rate", t.Rate, "highest learning rate")
	f.Float64Var(&t.Lambda, "lambda", t.Lambda, "weight of lga's location term")
	f.Float64Var(&t.Temperature, "temperature", t.Temperature, "of the contrastive loss")
	f.Uint64Var(&t.Seed, "seed", t.Seed, "seed of everything random")
	f.IntVar(&o.Threads, "threads", 0, "threads to train on (default: every core); the result is the same")
	c.MarkFlagsMutuallyExclusive("steps", "epochs")
}

// patchEncoderFlags name an encoder of patches, and say what a plain export does not.
func patchEncoderFlags(f *pflag.FlagSet, s *card.Source) {
	f.StringVar(&s.Path, "patch-encoder", "", "ONNX `file` that gives each cell features, from train patches or elsewhere")
	stated(f, &s.Stated, "patch-side", patch.SideKey, "metres", "how much ground the encoder's input spans")
	stated(f, &s.Stated, "patch-layers", patch.LayersKey, "A,B", "its channels, in order: prior (each in turn), depth, relative")
	stated(f, &s.Stated, "patch-mean", card.Mean, "A,B", "taken from each channel")
	stated(f, &s.Stated, "patch-sd", card.SD, "A,B", "what each is then divided by")
	stated(f, &s.Stated, "patch-layout", patch.LayoutKey, "", "if the input's shape does not say", "nchw", "nhwc")
	f.StringSliceVar(&s.Reference, "patch-reference", nil, "an input, and the output that the exporting program gave for it, as `IN.npy,OUT.npy`")
}
