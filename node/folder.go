package node

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

func thisBoot() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // elsewhere, all boots are one
	return fmt.Sprintf("%.6s", string(boot)+"000000")
}

// openFolder restores the folder's newest survey if that should go on, and sets
// o.Survey to its name, or else to that of the next. Surveys are numbered, as a
// vehicle's clock may be anything, and named for the boot that began them.
func (s *session) openFolder(o *Options, boot string) error {
	dir := o.SurveyDir
	entries, err := os.ReadDir(dir)
	if err != nil {
		return whole.Blame(dir, err)
	}
	name := func(number int, boot string) string { return fmt.Sprintf("survey-%04d-%s.db", number, boot) }
	number, begunIn := 0, ""
	for _, e := range entries {
		var n int
		var b string
		if _, err := fmt.Sscanf(e.Name(), "survey-%d-%6s", &n, &b); err == nil && n > number && e.Name() == name(n, b) {
			number, begunIn = n, b
		}
	}
	if o.Survey = filepath.Join(dir, name(number, begunIn)); number > 0 {
		err = s.open(*o)
	}
	if errors.Is(err, survey.ErrNotSurvey) {
		s.wreck = &wreck{error: err} // it has a survey's name, so it was one
	}
	if _, other := errors.AsType[another](err); err != nil && !other && s.wreck == nil {
		return err
	}
	if err == nil && s.file != nil && s.goesOn(o.From, begunIn == boot) {
		o.From = nil // it has what it is going to have, and must not be refused for that
	} else {
		if s.file != nil {
			s.file.Close()
		}
		*s = session{site: s.site, siteFile: s.siteFile, wreck: s.wreck}
		number++
		o.Survey = filepath.Join(dir, name(number, boot))
	}
	o.FreshArming = number > 1
	return nil
}

// goesOn reports whether a restored survey should be continued.
func (s *session) goesOn(from []string, sameBoot bool) bool {
	m := &s.memory
	switch {
	case s.memory.Commanding():
		return true
	case m.Phase == survey.Finished, m.Alerts[loop.Forgot] > 0 && s.amends == nil, slices.ContainsFunc(from, s.worker.lacks):
		return false
	}
	// What another day's fleet said, or an older --from held, is no part of today's map.
	return sameBoot || m.Phase == survey.Standby && m.Samples == 0 && m.Summaries == 0
}

// lacks reports that the map has nothing of the survey in a file. A restart must not
// depend on that file, so one that has gone is missed only by a map with nothing of any.
func (w *Worker) lacks(path string) bool {
	f, err := survey.Salvage(path)
	if err != nil {
		return w.Heard() == nil
	}
	defer f.Close()
	return !slices.ContainsFunc(w.Heard(), func(h *survey.Heard) bool { return h.Origin == f.Origin })
}
