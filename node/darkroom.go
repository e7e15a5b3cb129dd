package node

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"reefnode/drivers/camera"
	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

const (
	// staleAfter is the age at which a frame is no longer worth examining. A large
	// file may take some seconds to be written.
	staleAfter = 10 * time.Second
	// storeBacklog is how many photos may wait for a slow card.
	storeBacklog = 4
)

// darkroom is a real node's camera, with one goroutine to examine frames and one
// to store them. Neither can hold up the loop or the worker. A nil one has no camera.
type darkroom struct {
	camera  *camera.Camera
	latency time.Duration
	shutter shutter
	busy    bool // a frame is being examined

	shots    chan loop.Photo
	examined chan loop.Photo
	stores   chan loop.Store
	storing  sync.WaitGroup
	unstored atomic.Int64
	failure  atomic.Pointer[error] // of the last photo
	failing  bool                  // as the operator was last told
}

// openDarkroom opens the camera. Nothing is written until start.
func openDarkroom(ctx context.Context, o Options, patient bool) (*darkroom, error) {
	c, err := camera.Open(ctx, camera.Options{URL: o.Camera.URL, Every: o.Camera.Every, Patient: patient, Log: o.Log})
	if err != nil {
		return nil, err
	}
	return &darkroom{
		camera: c, latency: o.Camera.Latency, shutter: shutter{every: o.Camera.Every},
		shots: make(chan loop.Photo, 1), examined: make(chan loop.Photo, 1), stores: make(chan loop.Store, storeBacklog),
	}, nil
}

// vetCamera refuses a watched folder that would feed on the survey's own photos.
func vetCamera(o Options) error {
	if a, err := camera.Parse(o.Camera.URL); err != nil || a.Folder == "" {
		return err
	} else if whole.Same(a.Folder, survey.AlbumDir(o.Survey)) {
		return errors.New("--camera is the folder that the survey keeps its photos in: give the camera another")
	}
	return nil
}

func (d *darkroom) start(examine func([]byte, time.Duration) loop.Photo, f *survey.File, o Options) {
	go func() {
		for shot := range d.shots {
			began := time.Now()
			p := examine(shot.File, shot.Instant)
			// A heavy model gets half of one core at most, and leaves the rest to the map.
			time.Sleep(min(time.Since(began), staleAfter))
			d.examined <- p
		}
	}()
	d.storing.Go(func() { d.store(f.Path(), f.Origin, int64(o.Camera.QuotaMB*1e6), o.Log) })
}

func (d *darkroom) store(path string, origin uint64, quota int64, log *slog.Logger) {
	album, unopened := survey.OpenAlbum(survey.AlbumDir(path), origin)
	if unopened == nil {
		album.Tidy()
	}
	cramped := sync.OnceFunc(func() { log.Warn("there is no room for --photo-quota: photos will be held to half of what there is") })
	keep := func(s loop.Store) error {
		// Photos must never fill the disk that the records need, nor an old one give way to one that cannot be written.
		const reserve = 1 << 20
		album.Quota = quota
		if free, err := whole.Free(filepath.Dir(path)); err == nil && free < uint64(reserve+len(s.File)) {
			return errors.New("the disk is full")
		} else if half := (album.Used() + int64(free)) / 2; err == nil && half < quota {
			album.Quota = min(quota, max(half, album.Used()))
			cramped()
		}
		return album.Keep(s.Number, s.File)
	}
	for s := range d.stores {
		err := unopened
		if err == nil && quota > 0 {
			err = keep(s)
		}
		if err != nil {
			d.unstored.Add(1)
		}
		d.failure.Store(&err)
	}
}

// report tells the operator when photos cease to be kept, and when they are again.
func (d *darkroom) report(c *Core) {
	if d == nil {
		return
	}
	err := d.failure.Load()
	if err == nil || *err != nil == d.failing {
		return
	}
	say := loop.Say{Text: "photos are being kept again"}
	if d.failing = *err != nil; d.failing {
		say = loop.Say{Severity: loop.Warning, Text: "photos are not being kept: " + (*err).Error()}
	}
	c.autopilot.Tell(severities[say.Severity], "reefnode "+say.Text)
	c.sink.Say(say)
}

// channels gives frames only while there is a goroutine free for one. The camera
// meanwhile keeps just the latest.
func (d *darkroom) channels() (<-chan camera.Frame, <-chan loop.Photo) {
	switch {
	case d == nil:
		return nil, nil
	case d.busy:
		return nil, d.examined
	}
	return d.camera.Frames(), nil
}

// offer takes a frame when the survey's clock says now.
func (d *darkroom) offer(f camera.Frame, now time.Duration) {
	age := time.Since(f.At)
	if instant := now - age - d.latency; age < staleAfter && d.shutter.takes(instant) {
		d.busy = true
		d.shots <- loop.Photo{File: f.Data, Instant: instant}
	}
}

func (d *darkroom) keep(s loop.Store) {
	select {
	case d.stores <- s:
	default:
		d.unstored.Add(1)
	}
}

// skipped adds its counts to totals.
func (d *darkroom) skipped(totals map[string]int) {
	for kind, count := range d.camera.Skipped() {
		totals["camera: "+kind] = count
	}
	totals["camera: photos that could not be kept"] = int(d.unstored.Load())
}

// close waits for the photos that are being stored, and not for one being examined.
func (d *darkroom) close() {
	d.camera.Close()
	close(d.shots)
	close(d.stores)
	d.storing.Wait()
}
