package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/site"
)

func (d *dive) openSite() (string, error) {
	s, file, err := site.Open(d.Site)
	if err != nil {
		return "", fmt.Errorf("%w: copy it again, or make it with reefnode prepare", err)
	}
	d.site, d.siteSize = s, len(file)
	detail := fmt.Sprintf("%s, %d mapped cells of %g m", s.Name, len(s.MappedCells()), s.Grid.Cell)
	if s.Synthetic {
		detail += ", synthetic"
	}
	if s.Chart == nil {
		detail += ", with no depth"
	}
	return detail, nil
}

// models passes each class's typical spectrum through the gate, the encoder and
// the unmixer.
func (d *dive) models() (string, error) {
	if d.Camera.URL != "" {
		node.AllowUnclassified(d.site)
	}
	m, err := estimator.New(d.site, d.Mission.Model)
	if err != nil {
		return "", fmt.Errorf("%w: prepare the site again", err)
	}
	library := d.site.Spectral
	if library == nil {
		return "the site has none for spectra", nil
	}
	cells := m.Cells()[:min(len(m.Cells()), len(library.Endmembers))]
	for class, cell := range cells {
		if err := m.AddSpectrum(d.site.Grid.Centre(cell), 0, library.Endmembers[class]); err != nil {
			return "", fmt.Errorf("they refuse the library's own %s (%w): prepare the site again", d.site.Classes[class], err)
		}
	}
	if !(m.Uncertainty() < math.Inf(1)) {
		return "", errors.New("they give a map that is not a number: prepare the site again")
	}
	return fmt.Sprintf("%d bands to %s", len(library.Wavelengths), strings.Join(d.site.Classes, ", ")), nil
}

func (d *dive) openMission() (string, error) {
	w, memory, err := node.Preview(d.Options.Options)
	if err != nil {
		return "", err
	}
	d.worker, d.mission = w, w.Mission()
	detail := "a new survey"
	if memory.Records > 0 {
		detail = fmt.Sprintf("a survey to resume (%s, %d samples, %.0f m)", memory.Phase, memory.Samples, memory.Pose.Distance)
	}
	if !d.steers() {
		return detail + ", which only maps", nil
	}
	return fmt.Sprintf("%s of up to about %v, by the %s planner", detail, d.duration().Round(time.Minute), d.mission.Planner), nil
}

// duration is the longest that the dive is likely to take.
func (d *dive) duration() time.Duration {
	const slowness = 1.5 // for turns, climbs and stops
	m, seconds := d.mission, math.Inf(1)
	if m.Time > 0 {
		seconds = m.Time.Seconds()
	}
	if m.Distance > 0 {
		seconds = min(seconds, slowness*m.Distance/m.Cruise())
	}
	if math.IsInf(seconds, 1) {
		return 8 * time.Hour
	}
	return time.Duration(min(seconds, 1e8) * float64(time.Second))
}

// spaceNeeded allows for ten spectra a second, and a store that is half empty.
func (d *dive) spaceNeeded() float64 {
	const slack, pose, rawCounts = 32e6, 100, 2 * 4 * 1024 // bytes
	sample := 100.0
	if d.site != nil && d.site.Spectral != nil {
		sample += 4 * float64(len(d.site.Spectral.Wavelengths))
	}
	if d.Spectrometer.Calibration != "" {
		sample += rawCounts
	}
	return slack + 2*(float64(d.siteSize)+d.duration().Seconds()*(pose+10*sample))
}

// slowCommit is the longest that a write may take. Records are committed about each second.
const slowCommit = 5 * time.Second

func (d *dive) disk() (string, error) {
	dir := filepath.Dir(cmp.Or(d.Survey, "."))
	if d.Survey == "" {
		dir = cmp.Or(d.SurveyDir, dir)
	}
	began := time.Now()
	err := trialWrite(dir)
	took := time.Since(began)
	var free uint64
	if err == nil {
		free, err = whole.Free(dir)
	}
	room := fmt.Sprintf("%.0f MB free, and the survey may take %.0f MB", float64(free)/1e6, d.spaceNeeded()/1e6)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w: put --survey in a folder that can be written", whole.Blame(dir, err))
	case float64(free) < d.spaceNeeded():
		return "", fmt.Errorf("%s: make room, or put --survey on another disk", room)
	case took > slowCommit:
		return "", fmt.Errorf("one write took %v: put --survey on a faster disk", took.Round(time.Second))
	}
	return room, nil
}

// trialWrite leaves nothing behind. Permissions alone do not show a card that has
// turned read-only.
func trialWrite(dir string) error {
	f, err := os.CreateTemp(dir, ".reefnode-check-")
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, 16<<10))
	return cmp.Or(err, f.Sync(), f.Close(), os.Remove(f.Name()))
}
