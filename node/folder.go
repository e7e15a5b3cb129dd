package node

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"reefnode/internal/whole"
	"reefnode/node/survey"
	"reefnode/site"
)

// UseFolder sets o.Survey to the newest survey in dir if that should go on, or
// else to the name of the next. It writes nothing. Surveys are numbered, as a
// vehicle's clock may be anything, and named for the boot that began them.
func (o *Options) UseFolder(dir string) error {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // elsewhere, all boots are one
	return o.useFolder(dir, fmt.Sprintf("%.6s", string(boot)+"000000"))
}

func (o *Options) useFolder(dir, boot string) error {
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
	resume := false
	if o.Survey = filepath.Join(dir, name(number, begunIn)); number > 0 {
		if resume, err = o.goesOn(begunIn == boot); err != nil {
			return err
		}
	}
	if resume {
		o.From = nil // it has what it is going to have, and must not be refused for that
	} else {
		number++
		o.Survey = filepath.Join(dir, name(number, boot))
	}
	o.FreshArming = number > 1
	return nil
}

// goesOn reports whether o.Survey is the one that these settings continue. One
// that cannot be read is an error: the vehicle may be down, and a node that
// stood by would keep the autopilot's failsafe from bringing it up.
func (o *Options) goesOn(sameBoot bool) (bool, error) {
	s, siteFile, err := site.Open(o.Site)
	if err != nil {
		return false, err
	}
	f, err := survey.Open(o.Survey)
	if err != nil {
		return false, err
	}
	defer f.Close()
	embedded, err := f.Site()
	if same := bytes.Equal(embedded, siteFile) && sameMission(o.Mission, f.Mission) == nil; err != nil || !same {
		return false, err
	}
	w, m, err := Restore(s, f)
	switch {
	case err != nil, m.Phase == survey.Finished:
		return false, err
	case m.Phase == survey.Steering, m.Phase == survey.Recovering:
		return true, nil
	case slices.ContainsFunc(o.From, w.lacks):
		return false, nil
	}
	// What another day's fleet said, or an older --from held, is no part of today's map.
	return sameBoot || m.Phase == survey.Standby && m.Samples == 0 && m.Summaries == 0, nil
}

// lacks reports that the map has nothing of the survey in a file. A restart must not
// depend on that file, so one that has gone is missed only by a map with nothing of any.
func (w *Worker) lacks(path string) bool {
	f, err := survey.Open(path)
	if err != nil {
		return w.Heard() == nil
	}
	defer f.Close()
	return !slices.ContainsFunc(w.Heard(), func(h *survey.Heard) bool { return h.Origin == f.Origin })
}
