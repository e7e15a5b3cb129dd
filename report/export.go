package report

import (
	"context"
	"errors"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Output says where a result goes.
type Output struct {
	Dir       string
	SpectraAt []geo.LatLon
}

// Export writes the outputs of survey files.
func Export(ctx context.Context, paths []string, out Output) (*Summary, error) {
	var files []*survey.File
	for _, path := range paths {
		f, err := survey.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		files = append(files, f)
	}
	r, err := FromSurveys(files...)
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, out, paths...)
}

// Map writes the outputs of tables of samples.
func Map(ctx context.Context, t Tables, out Output) (*Summary, error) {
	r, err := FromTables(t)
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, out, t.Spectra, t.Labels, t.Pretrain)
}

func (r *Result) publish(ctx context.Context, out Output, inputs ...string) (*Summary, error) {
	r.SpectraAt = out.SpectraAt
	return &r.Summary, Publish(out.Dir, inputs, func(scratch string) error { return errors.Join(r.Write(scratch), ctx.Err()) })
}
