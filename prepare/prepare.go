package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/prepare/library"
	"reefnode/report/picture"
	"reefnode/site"
	"reefnode/site/table"
)

// Run writes the site file and a preview beside it, whose name it returns.
func Run(ctx context.Context, o Options) (s *site.Site, preview string, err error) {
	preview = strings.TrimSuffix(o.Out, ".site") + ".preview.png"
	if err := checkOutputs(o, preview); err != nil {
		return nil, "", err
	}
	if s, err = build(ctx, o); err != nil {
		// Ctrl-C also ends GDAL's programs, whose failure is then no news.
		return nil, "", cmp.Or(ctx.Err(), err)
	}
	o.report("Writing "+filepath.Base(o.Out), 0)
	return s, preview, whole.Folder(filepath.Dir(o.Out), func(scratch string) error {
		var drawing errgroup.Group
		drawing.Go(func() error {
			return whole.File(filepath.Join(scratch, filepath.Base(preview)), func(w io.Writer) error { return picture.WritePNG(w, picture.Preview(s)) })
		})
		err := whole.File(filepath.Join(scratch, filepath.Base(o.Out)), func(w io.Writer) error { return s.Write(untilDone{ctx, w}) })
		if err = cmp.Or(err, drawing.Wait(), ctx.Err()); err != nil {
			return whole.Blame(o.Out, cmp.Or(errors.Unwrap(err), err)) // without the scratch file's name
		}
		return nil
	})
}

// untilDone is a writer that fails once its context has ended.
type untilDone struct {
	ctx context.Context
	io.Writer
}

func (w untilDone) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// checkOutputs keeps a slip of --out from destroying an input or a survey.
func checkOutputs(o Options, preview string) error {
	if f, err := os.Open(o.Out); err == nil {
		defer f.Close()
		if info, err := f.Stat(); err != nil || info.Size() > 0 && !site.Sniff(f) {
			return fmt.Errorf("%s: it exists and is not a site file, so it will not be replaced", o.Out)
		}
	}
	for _, input := range o.inputs() {
		if whole.Same(input, preview) {
			return fmt.Errorf("%s: the preview would replace this input: choose another --out", input)
		}
	}
	return nil
}

// Build makes the site in memory.
func Build(o Options) (*site.Site, error) { return build(context.Background(), o) }

func build(ctx context.Context, o Options) (*site.Site, error) {
	name := filepath.Base(o.Out)
	s := &site.Site{Name: strings.TrimSuffix(name, filepath.Ext(name)), Synthetic: o.Synthetic, Command: o.Command}
	for _, input := range o.inputs() {
		s.Inputs = append(s.Inputs, filepath.Base(input))
	}
	if err := o.openEncoder(ctx); err != nil {
		return nil, err
	}
	in := new(sources)
	defer in.close()
	err := in.open(ctx, s, o)
	if err == nil {
		o, err = in.label(o)
	}
	if err = cmp.Or(err, library.CheckFlag(o.Wavelengths)); err == nil {
		err = chooseGrid(s, in, o)
	}
	if err != nil {
		return nil, err
	}

	// The two halves fill different fields. Training cannot be stopped, only left.
	var known *table.Library
	trained := make(chan error, 1)
	go func() {
		var err error
		known, err = addModels(s, o)
		trained <- err
	}()
	if err := addLayers(ctx, s, in, o); err != nil {
		return nil, err
	}
	if err := noteOverlap(s, in); err != nil {
		return nil, err
	}
	if o.Library != "" {
		o.report("Fitting the models", 0)
	}
	select {
	case err = <-trained:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err == nil && o.Image.Path != "" {
		err = o.Image.AddTo(s)
	}
	if err == nil {
		err = addPatches(s, in, o)
	}
	if err == nil && known != nil && site.CheckSize(s.Grid, len(s.Prior)+len(s.Learned)+len(s.Classes)) == nil {
		s.Spectral.Guess = estimator.Guess(s, known.Spectra, known.Cover)
		s.Spectral.Guessed = s.Spectral.Guess != nil
	}
	return s, err
}
