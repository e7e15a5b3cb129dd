package sim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"reefnode/internal/whole"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/report"
)

// SurveyPath names a vehicle's survey in an output folder: survey.db, survey-2.db and so on.
func SurveyPath(dir string, vehicle int) string {
	if vehicle == 1 {
		return filepath.Join(dir, report.SurveyFile)
	}
	return filepath.Join(dir, fmt.Sprintf("survey-%d.db", vehicle))
}

// eachSurvey visits the surveys in an output folder, from one vehicle's on.
func eachSurvey(dir string, first int, visit func(path string, h survey.Header) error) error {
	for vehicle := first; vehicle <= planner.MostMembers; vehicle++ {
		path := SurveyPath(dir, vehicle)
		f, err := survey.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if err := errors.Join(f.Close(), visit(path, f.Header)); err != nil {
			return err
		}
	}
	return nil
}

// CheckOut refuses a folder in which a survey would be lost.
func CheckOut(dir string, overwrite bool, inputs ...string) error {
	return eachSurvey(dir, 1, func(path string, h survey.Header) error {
		switch {
		case !h.Simulated:
			return fmt.Errorf("%s: it is a real survey, and is never replaced: choose another --out", path)
		case slices.ContainsFunc(inputs, func(input string) bool { return whole.Same(input, path) }):
			return fmt.Errorf("%s: it is an input, and is never replaced: choose another --out", path)
		case !overwrite:
			return fmt.Errorf("%s: it holds an earlier simulation: choose another --out, or give --overwrite", path)
		}
		return nil
	})
}

// discardBeyond removes what is left of a larger fleet that [CheckOut] has let be replaced.
func discardBeyond(dir string, vehicles int) error {
	return eachSurvey(dir, vehicles+1, func(path string, h survey.Header) error {
		album, err := survey.OpenAlbum(survey.AlbumDir(path), h.Origin)
		if err != nil || !h.Simulated {
			return err
		}
		return errors.Join(album.Discard(), os.Remove(path))
	})
}
