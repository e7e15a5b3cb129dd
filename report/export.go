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
	return ExportOn(ctx, "", paths, c, out)
}

// ExportOn is [Export], with the path of a site for any damaged survey that has lost its own.
func ExportOn(ctx context.Context, site string, paths []string, c Classifier, out Output) (*Summary, error) {
	var files []*survey.File
	for _, path := range paths {
		f, err := survey.Salvage(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		files = append(files, f)
	}
	files, err := mend(files, site)
	if err != nil {
		return nil, err
	}
	r, err := c.fromSurveys(ctx, files)
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, out, append([]string{site}, paths...)...)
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
