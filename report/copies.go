package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"reefnode/node"
	"reefnode/node/survey"
)

// distinct keeps, of several copies of one survey, the longest. It refuses files
// that cannot share a map.
func distinct(files []*survey.File, siteFile []byte) (kept []*survey.File, err error) {
	first := files[0]
	basis := node.Basis{Path: first.Path(), SiteFile: siteFile, Model: first.Mission.Model}
	kept = append(kept, first)
	for _, f := range files[1:] {
		if err := basis.Check(f); err != nil {
			return nil, err
		}
		if f.Simulated != first.Simulated {
			return nil, fmt.Errorf("%s: only one of it and %s is simulated, and made-up samples must not join real ones", f.Path(), first.Path())
		}
		i := slices.IndexFunc(kept, func(k *survey.File) bool { return k.Origin == f.Origin })
		if i < 0 {
			kept = append(kept, f)
			continue
		}
		if f.Len() > kept[i].Len() {
			kept[i], f = f, kept[i]
		}
		if err := isCopy(f, kept[i]); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// isCopy checks that a survey's last record is in its place in a longer one.
func isCopy(shorter, longer *survey.File) error {
	if shorter.Len() == 0 {
		return nil
	}
	last, err := shorter.At(shorter.Len() - 1)
	same, other := longer.At(shorter.Len() - 1)
	if err = cmp.Or(err, other); err != nil {
		return err
	}
	if !reflect.DeepEqual(last, same) {
		return fmt.Errorf("%s: it and %s began as one survey and went on apart, so neither holds the other: export each alone", shorter.Path(), longer.Path())
	}
	return nil
}
