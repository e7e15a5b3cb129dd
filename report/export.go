package report

import (
	"context"

	"reefnode/node/survey"
)

// Output says where a result goes.
type Output struct {
	Dir string
	Extras
}

// Export writes the outputs of survey files. A classifier with a path maps their
// kept photos afresh.
func Export(ctx context.Context, paths []string, c Classifier, out Output) (*Summary, error) {
	var files []*survey.File
	for _, path := range paths {
		f, err := survey.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		files = append(files, f)
	}
	r, err := c.fromSurveys(ctx, files)
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, out, paths...)
}

// Map writes the outputs of tables of samples.
func Map(ctx context.Context, t Tables, out Output) (*Summary, error) {
	r, err := FromTables(ctx, t)
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, out, append(t.Tracks, t.Spectra, t.Labels, t.Pretrain, t.Photos.Positions)...)
}

func (r *Result) publish(ctx context.Context, out Output, inputs ...string) (*Summary, error) {
	r.Extras = out.Extras
	return &r.Summary, Publish(out.Dir, inputs, func(scratch string) error { return r.WriteUntil(ctx, scratch) })
}
