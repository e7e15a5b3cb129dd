package node

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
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

	siteFile []byte
}

// openSession loads the site, and the survey if it exists. It creates nothing.
func openSession(o Options) (s *session, err error) {
	s = new(session)
	if s.site, s.siteFile, err = site.Open(o.Site); err != nil {
		return nil, err
	}
	s.file, err = survey.Resume(o.Survey)
	if errors.Is(err, fs.ErrNotExist) {
		if err := s.begin(o); err != nil {
			return nil, whole.Blame(o.Site, err)
		}
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	if err := s.resume(o); err != nil {
		s.file.Close()
		return nil, err
	}
	return s, nil
}

// begin finds on deck whatever would stop a new survey in the water.
func (s *session) begin(o Options) (err error) {
	if o.Spectrometer != "" && s.site.Spectral == nil {
		return errors.New("the site cannot use a spectrometer: prepare it with --library")
	}
	if s.worker, err = NewWorker(s.site, o.Mission); err != nil || !o.Mission.Budgeted() {
		return err
	}
	if s.site.Chart == nil {
		return site.ErrNoChart
	}
	if at := o.Mission.Recovery; at != (geo.LatLon{}) {
		return s.site.Chart.Require("recovery point", s.site.Grid.Project(at))
	}
	return nil
}

func (s *session) create(o Options) (err error) {
	if s.file == nil {
		header := survey.Header{Origin: rand.Uint64(), Started: time.Now().UTC().Truncate(time.Second), Mission: o.Mission}
		s.file, err = survey.Create(o.Survey, header, s.siteFile)
	}
	// The map has taken what it needs of these, and they are the largest things held.
	s.siteFile, s.site.Prior = nil, nil
	return err
}

func (s *session) resume(o Options) error {
	embedded, err := s.file.Site()
	switch {
	case err != nil:
		return err
	case !bytes.Equal(embedded, s.siteFile):
		return fmt.Errorf("%s: it is a survey of another site than %s", o.Survey, o.Site)
	case !o.Mission.Same(s.file.Mission) && !o.Mission.Same(survey.DefaultMission()):
		was, _ := json.Marshal(s.file.Mission)
		return fmt.Errorf("%s: it was begun with other settings, %s: repeat those or leave them all out, or name a new --survey", o.Survey, was)
	}
	if s.worker, s.memory, err = Restore(s.site, s.file); err != nil {
		return err
	}
	if s.memory.Phase == survey.Finished {
		return fmt.Errorf("%s: the survey is finished (%s): export it, or name a new --survey", o.Survey, s.memory.Reason)
	}
	return nil
}
