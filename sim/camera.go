package sim

import (
	"math/rand/v2"
	"time"

	"reefnode/sim/seabed"
	"reefnode/site/geo"
)

// The values of [Scene.Sensors]. Auto is those that the site has models for, or
// with none a camera, whose photos are then only kept.
const (
	Spectrometer = "spectrometer"
	Camera       = "camera"
	Both         = "both"
	Auto         = "auto"
)

// The share of frames that are smeared, and that are dark, for the gates to catch.
const smeared, unlit = 0.03, 0.01

// lens is a world's camera.
type lens struct {
	painter *seabed.Painter
	rng     *rand.Rand
	due     time.Duration
}

// Frame returns the JPEG that the camera has just taken, if one is due. Where
// the truth is missing there is none.
func (w *World) Frame() []byte {
	l := w.lens
	if l == nil || w.Now < l.due {
		return nil
	}
	l.due = max(l.due+w.scene.Camera.Every, w.Now)
	cover := w.Truth.CoverAt(w.Site.Grid.Project(w.truth.At))
	if cover == nil || w.scene.failing(deadCamera, w.Now) {
		return nil
	}
	picture := l.painter.Draw(cover, max(0, w.truth.Altitude), l.rng).RGBA
	if luck := l.rng.Float64(); luck < smeared {
		seabed.Smear(picture, 16)
	} else if luck < smeared+unlit {
		seabed.Dim(picture)
	}
	return seabed.JPEG(picture)
}

// CoverAt returns the class shares under a point, or nil.
func (t *Truth) CoverAt(p geo.XY) []float32 {
	cell, ok := t.grid.Index(p)
	if !ok {
		return nil
	}
	return shares(pick(t.cover, cell))
}
