package node

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// Basis is what surveys must have in common for their samples to share a map.
type Basis struct {
	Path     string // of the file that the others are held against
	SiteFile []byte
	Model    string
}

// Check refuses a survey of another site or model, naming both.
func (b Basis) Check(f *survey.File) error {
	theirs, err := f.Site()
	if err != nil {
		return err
	}
	if !bytes.Equal(theirs, b.SiteFile) {
		names := "it was prepared anew"
		if one, other := siteName(theirs), siteName(b.SiteFile); one != other {
			names = fmt.Sprintf("%.80q, not %.80q", one, other)
		}
		return fmt.Errorf("%s: it is a survey of another site than %s is (%s)", f.Path(), b.Path, names)
	}
	if f.Mission.Model != b.Model {
		return fmt.Errorf("%s: it was mapped with another --model (%s, not %s)", f.Path(), f.Mission.Model, b.Model)
	}
	return nil
}

func siteName(file []byte) string {
	if s, err := site.Decode(file); err == nil {
		return s.Name
	}
	return "unreadable"
}

// fromDamaged is the kind of [survey.Skipped] by which a survey's outputs tell of its start.
const fromDamaged = "--from: damaged surveys, of which only what could be read was taken"

// Inherit starts a new survey's map from all that some earlier surveys know. It
// returns the records that the new file must begin with, so as not to need the
// old ones again, and the loop's memory after them. A survey that is really afloat
// may not inherit from a simulated one.
func (w *Worker) Inherit(paths []string, b Basis, afloat bool) (records []survey.Record, memory loop.Memory, err error) {
	if len(paths) == 0 {
		return nil, memory, nil
	}
	s, damaged := w.Map.Site(), map[string]int{}
	for _, path := range paths {
		if err := w.inherit(s, path, b, afloat, damaged); err != nil {
			return nil, memory, err
		}
	}
	for _, heard := range w.Heard() {
		records = append(records, survey.Record{Body: heard})
	}
	records = append(records, survey.Record{Body: &survey.Refit{Tuning: w.Map.Refit()}})
	if len(damaged) > 0 {
		records = append(records, survey.Record{Body: &survey.Skipped{Counts: damaged}})
	}
	for _, r := range records {
		memory.Apply(r)
	}
	return records, memory, nil
}

func (w *Worker) inherit(s *site.Site, path string, b Basis, afloat bool, damaged map[string]int) error {
	f, err := survey.Salvage(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if d := f.Damage; d != nil {
		if d.SiteLost {
			f.UseSite(b.SiteFile)
		}
		if d.SettingsLost || d.SiteUnproven {
			return fmt.Errorf("%s: %w, and no longer shows that it is a real survey of this site: %s", path, survey.ErrDamaged, d.Cause)
		}
		fmt.Fprintln(os.Stderr, "reefnode: warning:", f.Loss(nil))
		damaged[fromDamaged]++
	}
	if err := b.Check(f); err != nil {
		return err
	}
	if afloat && f.Simulated {
		return fmt.Errorf("%s: it is simulated, and made-up samples must not join real ones", path)
	}
	earlier, _, err := Restore(s, f)
	if err != nil {
		return err
	}
	for _, heard := range earlier.AsHeard() {
		if err := w.pool.Name(heard.Origin, heard.Classes); err != nil {
			return whole.Blame(path, err)
		}
		w.learn(heard)
	}
	return nil
}

// inherit gives a survey with no records those of --from. One that is resumed
// does not read those files again: a restart in the water must not depend on them.
func (s *session) inherit(o Options) (err error) {
	if s.memory.Records == 0 {
		s.inherited, s.memory, err = s.worker.Inherit(o.From, Basis{o.Site, s.siteFile, s.worker.mission.Model}, true)
		return err
	}
	if len(o.From) == 0 {
		return nil
	}
	first, err := s.file.At(0)
	switch first.Body.(type) {
	case *survey.Heard, *survey.Refit:
		if !slices.ContainsFunc(o.From, func(path string) bool { return whole.Same(path, o.Survey) }) {
			return nil
		}
	}
	return cmp.Or(err, fmt.Errorf("%s: it has already begun, and cannot take that --from: leave it out to resume, or name a new --survey", o.Survey))
}

// ForgetPhotos takes the survey's own photos out of the map, for another
// classifier's view of them to be added.
func (w *Worker) ForgetPhotos() error {
	own := w.Own()
	own[estimator.OfPhotos], own[estimator.OfVisits] = estimator.Summaries{}, estimator.Summaries{}
	return w.remake(nil, own)
}
