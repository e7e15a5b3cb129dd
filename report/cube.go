package report

import (
	"context"
	"errors"
	"os"
	"slices"

	"reefnode/internal/whole"
	"reefnode/site/raster"
)

const cubeFile = "spectra.tif"

// maxCube is the most values that are sure to fit a GeoTIFF's 4 GB.
const maxCube = 1_000_000_000

func (r *Result) checkCube() error {
	switch {
	case !r.Cube:
	case !r.Map.HasSpectra():
		return errors.New("--cube: no spectra are mapped")
	case len(r.Map.Cells()) > maxCube/len(r.Map.Site().Spectral.Wavelengths):
		return errors.New("--cube: beyond the limit of a billion values (mapped cells × wavelengths): prepare the site with a larger --cell")
	}
	return nil
}

// writeCube predicts each tile's spectra as it is written.
func (r *Result) writeCube(ctx context.Context, path string) error {
	file, err := os.Create(path) // in a scratch folder, so it is not seen unfinished
	if err != nil {
		return whole.Blame(path, err)
	}
	s := r.Map.Site()
	bands, done := len(s.Spectral.Wavelengths), 0
	err = raster.WriteCube(file, s.Grid, s.Spectral.Wavelengths, func(cells []int) ([]float32, error) {
		values := blanks(len(cells) * bands)
		if mapped := slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return !s.Mapped[cell] }); len(mapped) > 0 {
			spectra := r.Map.MeanSpectra(r.Map.Features(mapped).Mean)
			for i, cell := range cells {
				if s.Mapped[cell] {
					spectra = spectra[copy(values[i*bands:][:bands], spectra):]
				}
			}
		}
		if done += len(cells); r.CubeProgress != nil {
			r.CubeProgress(done, max(done, s.Grid.Cells()*4/3)) // overviews add up to a third
		}
		return values, ctx.Err()
	})
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return whole.Blame(path, err)
	}
	return nil
}
