package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reefnode/node/survey"
	"reefnode/site"
)

// Losses says what the surveys have lost, if anything.
func (p Parts) Losses() string {
	var losses []string
	for _, s := range p.Surveys {
		if s.Loss != "" {
			losses = append(losses, s.Loss)
		}
	}
	return strings.Join(losses, " ")
}

// mend gives a site to each survey that has lost its own, and keeps only the
// fuller of two copies where damage has made them differ.
func mend(files []*survey.File, sitePath string) (kept []*survey.File, err error) {
	for _, f := range files {
		if f.Damage != nil && f.Damage.SiteLost && sitePath != "" {
			if err := standIn(f, sitePath); err != nil {
				return nil, err
			}
		}
		i := slices.IndexFunc(kept, func(k *survey.File) bool { return k.Origin == f.Origin && (k.Damage != nil || f.Damage != nil) })
		if i < 0 {
			kept = append(kept, f)
		} else if f.Len() > kept[i].Len() || f.Len() == kept[i].Len() && f.Damage == nil {
			kept[i] = f
		}
	}
	return kept, nil
}

// standIn gives a survey a site that is proved its own, or that its samples fit.
func standIn(f *survey.File, path string) error {
	s, file, err := site.Open(path)
	if err != nil {
		return err
	}
	if f.UseSite(file); !f.Damage.SiteUnproven {
		return nil
	}
	balance, bands := 0, len(wavelengthNames(s))
	err = f.Replay(0, func(r survey.Record) error {
		if sample, ok := r.Body.(*survey.Sample); ok {
			if _, mapped := s.MappedCell(s.Grid.Project(sample.At)); mapped && (sample.Photo != nil || len(sample.Spectrum) == bands) {
				balance++
			} else {
				balance -= 9
			}
		}
		return nil
	})
	if balance < 0 {
		err = errors.Join(err, fmt.Errorf("%s: it is not the site of %s, whose samples lie off its map or have other bands", path, f.Path()))
	}
	return err
}
