package loop

import (
	"time"

	"reefnode/node/survey"
)

// Why a photo is rejected, besides the reasons of the picture's own gates.
const (
	PhotoUnplaced = "photo with no valid position"
	PhotoUnmapped = "photo outside the mapped area"
	PhotoTilted   = "photo taken at too great a tilt"
	PhotoDistant  = "photo taken too far above the seabed"
)

// Camera is how a camera is mounted, and what is expected of it.
type Camera struct {
	LeverArm [3]float64 // as the mission's is for the spectrometer
	// Photos from higher (metres) or more tilted (degrees) are rejected; 0 is no limit.
	MaxAltitude, MaxTilt float64
	// Watched makes its silence a failure.
	Watched bool
	// Alone says that there is no spectrometer, so that stops wait for photos.
	Alone bool
}

// Photo is a frame that has been examined, and not yet placed.
type Photo struct {
	Instant time.Duration // on the survey's clock
	Fault   error         // why it cannot be used, wherever it was taken
	// Decoded says that there was a picture, however poor, so the camera is alive.
	Decoded  bool
	File     []byte
	Checksum uint32
	Cover    []float32 // nil with no classifier
}

// Store is a picture to keep beside the survey.
type Store struct {
	Number uint32
	File   []byte
}

func (Photo) event()   {}
func (Store) command() {}

// photos are those that wait for the position that follows them.
type photos struct {
	waiting []Photo
	seenAt  time.Duration // the last sign of life
}

func (l *Loop) onPhoto(p Photo) {
	if p.Decoded {
		l.photos.seenAt = l.now
	}
	l.photos.waiting = append(l.photos.waiting, p)
}

func (l *Loop) placePhotos() {
	for q := &l.photos; len(q.waiting) > 0 && !l.awaitsPose(q.waiting[0].Instant, q.waiting[0].Instant); {
		p := q.waiting[0]
		q.waiting[0], q.waiting = Photo{}, q.waiting[1:]
		if l.wanted(p.Instant, l.options.Camera.Alone) {
			if reason := l.photograph(p); reason != "" {
				l.reject("photos", reason)
			}
		}
	}
}

// photograph makes a sample of a photo, or says why not.
func (l *Loop) photograph(p Photo) string {
	c := l.options.Camera
	place, view, placed := l.placeAt(p.Instant, c.LeverArm)
	_, mapped := l.site.MappedCell(l.site.Grid.Project(place.At))
	switch {
	case p.Fault != nil:
		return p.Fault.Error()
	case !placed:
		return PhotoUnplaced
	case !mapped:
		return PhotoUnmapped
	case c.MaxTilt > 0 && view.Tilt > c.MaxTilt:
		return PhotoTilted
	case c.MaxAltitude > 0 && view.Altitude > c.MaxAltitude:
		return PhotoDistant
	}
	place.Photo = &survey.Photo{Number: uint32(l.memory.Photos + 1), Checksum: p.Checksum, Cover: p.Cover}
	l.emit(Store{place.Photo.Number, p.File})
	l.accept(&place, c.Alone)
	return ""
}

// stops counts the samples that a budget in stops has been spent on.
func (l *Loop) stops() int {
	if l.options.Camera.Alone {
		return l.memory.Photos
	}
	return l.memory.Samples - l.memory.Photos
}

func (l *Loop) cameraSilent(limit time.Duration) bool {
	return l.options.Camera.Watched && limit > 0 && l.now-l.photos.seenAt > limit
}

func (l *Loop) cameraQuiet() bool { return l.cameraSilent(l.mission.SensorTimeout / 4) }
func (l *Loop) cameraDead() bool  { return l.cameraSilent(l.mission.SensorTimeout) }
