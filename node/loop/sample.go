package loop

import (
	"math"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
)

// Why a reading is rejected, besides the reasons of its driver and the estimator's gate.
const (
	NoPosition = "no valid position"
	Uneven     = "uneven seabed"
)

// unevenBy is the step, in metres, between the echoes on either side of a
// reading that leaves its height unknown.
const unevenBy = 0.5

// snapshotEvery is how many samples pass between offers of a snapshot.
const snapshotEvery = 2000

// sensor is the spectrometer, and the recent past in which its readings are placed.
type sensor struct {
	track     track
	attitudes history[Attitude]
	attituded moment
	echoes    history[echo]
	waiting   []waiting     // for the position that follows them
	heardAt   time.Duration // the last reading that was any sign of life
}

type waiting struct {
	Reading
	instant, came time.Duration
}

// remember adds the latest position to the track.
func (l *Loop) remember() {
	v := &l.vehicle
	l.sensor.track.add(v.boot+v.skew, pose{v.xy, v.last.Velocity, v.depth, l.charted(), v.reckoned})
}

// instantOf puts the time of a report that has just come on our clock.
func (l *Loop) instantOf(boot time.Duration) time.Duration {
	return max(l.now-fresh, min(l.now, boot+l.vehicle.skew))
}

func (l *Loop) onAttitude(a Attitude) {
	l.sensor.attituded.set(l.now)
	l.sensor.attitudes.add(l.instantOf(a.Boot), a)
}

func (l *Loop) onReading(r Reading) {
	s := &l.sensor
	if r.Fault == nil {
		s.heardAt = l.now
	}
	s.waiting = append(s.waiting, waiting{r, l.now - r.Age - l.mission.Latency, l.now})
}

// placeReadings deals with those that a position and any echo have overtaken, or never will.
func (l *Loop) placeReadings() {
	s := &l.sensor
	for len(s.waiting) > 0 {
		w := s.waiting[0]
		if l.awaitsPose(w.instant, w.came) {
			return
		}
		if s.waiting = s.waiting[1:]; l.wanted(w.instant, true) {
			l.sample(w)
		}
	}
}

// awaitsPose reports that more may yet be known of an instant, which has been
// waited on since some time.
func (l *Loop) awaitsPose(instant, since time.Duration) bool {
	s := &l.sensor
	early := !s.track.reaches(instant) || l.seabed.echoed.within(l.now, fresh) && !s.echoes.reaches(instant)
	return early && l.vehicle.valid && l.now-l.vehicle.validAt <= patience && l.now-since <= patience
}

// wanted reports whether a sample from an instant belongs to the survey. With a
// budget in stops, the sensor that leads samples only at those.
func (l *Loop) wanted(instant time.Duration, leads bool) bool {
	halted := l.flight.halted
	return l.memory.Phase != survey.Finished && (l.mission.Samples == 0 || !leads || halted.ever && instant >= halted.at)
}

func (l *Loop) sample(w waiting) {
	place, view, placed := l.placeAt(w.instant, l.mission.LeverArm)
	for _, counts := range w.Counts {
		place.Spectrum = counts.Spectrum
		counts.Sample, counts.Tilt = place, view.Tilt
		l.keep(&counts)
	}
	if w.Fault != nil {
		l.reject("spectra", w.Fault.Error())
		return
	} else if !placed {
		l.reject("spectra", NoPosition)
		return
	}
	// Counts are corrected for the water below, and 0.3 m of that is a third of the red.
	if e, _ := l.sensor.echoes.at(w.instant); e.step > unevenBy && w.Counts != nil {
		l.reject("spectra", Uneven)
		return
	}
	spectrum, err := w.Reflectance(view)
	if err == nil {
		_, err = estimator.Admit(l.site, l.site.Grid.Project(place.At), spectrum)
	}
	if err != nil {
		l.reject("spectra", err.Error())
		return
	}
	place.Spectrum = spectrum
	l.accept(&place, true)
}

func (l *Loop) accept(s *survey.Sample, leads bool) {
	l.keep(s)
	if l.emit(Absorb{s}); leads {
		l.flight.halted, l.emptyStops = moment{}, 0
	}
	if l.memory.Samples%snapshotEvery == 0 {
		l.emit(Snapshot{l.memory.clone()})
	}
}

// placeAt returns where a sensor was at an instant, if that is known.
func (l *Loop) placeAt(instant time.Duration, leverArm [3]float64) (survey.Sample, View, bool) {
	s := &l.sensor
	p, ok := s.track.at(instant)
	if !ok {
		return survey.Sample{Lag: l.now - instant}, View{}, false
	}
	attitude, known := s.attitudes.at(instant)
	if !known && s.attituded.within(instant, fresh) {
		attitude, known = s.attitudes.latest(), true
	}
	// The rangefinder sees this very spot, where the chart has a cell's shallowest.
	if e, ok := s.echoes.at(instant); ok {
		p.water = e.water
	}
	level, down := attitude.rotate(leverArm)
	if known {
		p.xy = plus(p.xy, level)
	}
	view := View{Altitude: max(0, p.water-p.depth-down), Depth: p.depth + down, Tilt: attitude.tilt() * 180 / math.Pi}
	// As the file will hold them, so that a replay gives the same map.
	place := survey.Sample{At: l.site.Grid.Unproject(p.xy), Depth: view.Depth, Reckoned: float64(float32(p.reckoned)), Lag: l.now - instant}
	if view.Altitude > 0 {
		place.Height = float64(float32(view.Altitude))
	}
	return place, view, true
}

func (l *Loop) reject(what, reason string) {
	l.keep(&survey.Rejection{Reason: reason})
	if l.memory.Rejected[reason] == 1 {
		l.say(Notice, "rejecting %s: %s", what, reason)
	}
}

func (l *Loop) sensorSilent(limit time.Duration) bool {
	return l.options.Spectrometer && limit > 0 && l.now-l.sensor.heardAt > limit
}

func (l *Loop) sensorQuiet() bool { return l.sensorSilent(l.mission.SensorTimeout / 4) }
func (l *Loop) sensorDead() bool  { return l.sensorSilent(l.mission.SensorTimeout) }
