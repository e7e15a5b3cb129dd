package node

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"time"

	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// session is a survey ready to go on.
type session struct {
	site   *site.Site
	file   *survey.File // nil for a new survey, until create
	worker *Worker
	memory loop.Memory
	lens   *Lens // nil without a camera

	siteFile []byte
	header   survey.Header
	// inherited are the records of --from, until create.
	inherited []survey.Record
	amends    []survey.Record // see [Amends]
	wreck     *wreck          // the survey that should have gone on, if it cannot
}

// Preview makes every check that [Run] makes of its files and settings, and
// returns the survey as Run would begin or resume it. It writes nothing.
func Preview(o Options) (*Worker, loop.Memory, error) {
	s, err := openSession(&o)
	if err != nil {
		return nil, loop.Memory{}, err
	}
	if s.file != nil {
		err = s.file.Close()
	}
	return s.worker, s.memory, err
}

// openSession loads the site, and the survey if it exists. It names the one to use
// in a folder, and writes nothing. After an error only the site and any wreck are of use.
func openSession(o *Options) (s *session, err error) {
	s = new(session)
	if s.site, s.siteFile, err = site.Open(o.Site); err != nil {
		return s, err
	}
	if o.Survey == "" && o.SurveyDir != "" {
		err = s.openFolder(o, thisBoot())
	} else if err = s.open(*o); err == nil && s.memory.Phase == survey.Finished {
		err = fmt.Errorf("%s: the survey is finished (%s): export it, or name a new --survey", o.Survey, s.memory.Reason)
	} else if s.wreck != nil {
		err = fmt.Errorf("%w; name a new --survey", err)
	}
	if err == nil && s.file == nil {
		if err = s.begin(*o); err != nil {
			err = whole.Blame(o.Site, err)
		}
	}
	if err == nil {
		err = s.addCamera(*o, s.header.Mission)
	}
	if err == nil {
		err = s.inherit(*o)
	}
	if err != nil && s.file != nil {
		s.file.Close()
	}
	return s, err
}

// open restores a survey, if there is one.
func (s *session) open(o Options) error {
	f, err := survey.Glance(o.Survey)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		s.file = f
		err = s.resume(o)
	}
	if err == nil && (!o.hurried || !s.memory.Commanding()) {
		err = f.Check()
	}
	if errors.Is(err, survey.ErrDamaged) || errors.Is(err, survey.ErrNotSurvey) {
		if s.wreck = wreckOf(o.Survey, err); s.wreck != nil {
			return s.wreck.error
		}
	}
	return err
}

func (s *session) addCamera(o Options, mission survey.Mission) (err error) {
	if o.Camera.URL != "" {
		if s.lens, err = NewLens(s.site, mission, o.Camera); err == nil {
			err = vetCamera(o)
		}
	}
	return err
}

func (s *session) begin(o Options) (err error) {
	if err := vet(s.site, o); err != nil {
		return err
	}
	if o.Camera.URL != "" || o.Diver != nil {
		AllowUnclassified(s.site)
	}
	s.header = survey.Header{Origin: rand.Uint64(), Started: time.Now().UTC().Truncate(time.Second), Mission: o.Mission}
	if s.worker, err = NewWorker(s.site, o.Mission); err != nil {
		return err
	}
	return s.worker.vetSwim()
}

// vet finds on deck whatever in its settings would stop a new survey in the water.
func vet(s *site.Site, o Options) error {
	m := o.Mission
	if o.Spectrometer.URL != "" && s.Spectral == nil {
		return errors.New("the site cannot use a spectrometer: prepare it with --library")
	}
	if _, err := FocusOf(s, m.Planning); err != nil || !m.Budgeted() || m.Swims() {
		return err
	}
	if s.Chart == nil {
		return site.ErrNoChart
	}
	for tidal, chart := range []*site.Chart{s.Chart, loop.ChartAtLowWater(s.Chart, m)} {
		for i, at := range []geo.LatLon{m.Recovery, m.Origin} {
			if at == (geo.LatLon{}) {
				continue
			}
			if err := chart.Require([]string{"recovery point", "origin"}[i], s.Grid.Project(at)); err != nil {
				return fmt.Errorf("%s%w", []string{"", "at the lowest --tide, "}[tidal], err)
			}
		}
	}
	return nil
}

func (s *session) create(o Options) (err error) {
	if s.file == nil {
		if s.file, err = survey.Create(o.Survey, s.header, s.siteFile); err != nil {
			return err
		}
	}
	if err = s.file.Append(s.inherited); err != nil {
		s.file.Close()
	}
	s.inherited = nil
	return err
}

// lighten drops the largest things held, once the map and the lens have taken what they need.
func (s *session) lighten() {
	if s.siteFile, s.site.Prior = nil, nil; s.site.Image != nil {
		s.site.Image.Model = nil
	}
}

// another says that a survey is not the one that the options describe.
type another struct{ error }

func (s *session) resume(o Options) error {
	s.header = s.file.Header
	embedded, err := s.file.Site()
	switch {
	case err != nil:
		return err
	case !bytes.Equal(embedded, s.siteFile):
		return another{fmt.Errorf("%s: it is a survey of another site than %s", o.Survey, o.Site)}
	}
	if err := cmp.Or(sameKind(o, s.file.Mission), sameMission(o.Mission, s.file.Mission)); err != nil {
		return another{whole.Blame(o.Survey, err)}
	}
	if s.worker, s.memory, err = Restore(s.site, s.file); err != nil {
		return err
	}
	s.amends = Amends(s.file, &s.memory)
	return nil
}

// sameMission refuses settings that a resumed survey would not follow.
func sameMission(given, begun survey.Mission) error {
	// A file is data: nothing in it is run on its own word.
	if strings.HasPrefix(begun.Planner, "exec:") && given.Planner != begun.Planner {
		return fmt.Errorf("it was begun with --planner %q, which is run only if the command line repeats it", begun.Planner)
	}
	usual := survey.DefaultMission()
	if given.Planner == usual.Planner || given.Planner == begun.Planner {
		// Which planner is the default has changed between releases.
		given.Planner, usual.Planner = begun.Planner, begun.Planner
	}
	setting, was := given.Differs(begun)
	if unusual, _ := given.Differs(usual); setting != "" && unusual != "" {
		return fmt.Errorf("it was begun with other settings (%s was %.80s): repeat those or leave them all out, or name a new --survey", setting, was)
	}
	return nil
}
