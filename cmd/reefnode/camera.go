package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"reefnode/drivers/camera"
	"reefnode/models/photo"
	"reefnode/node"
)

func cameraFlags(f *pflag.FlagSet, o *node.CameraOptions) {
	*o = node.DefaultCamera()
	f.Var(&value{kind: "URL", set: func(s string) error {
		o.URL = s
		_, err := camera.Parse(s)
		return err
	}}, "camera", "a camera that looks down: v4l2:DEVICE[:WIDTHxHEIGHT], the http URL of MJPEG or of a still, or dir:FOLDER")
	photoFlags(f, o)
	gateFlags(f, &o.Gates)
	f.Var(duration(&o.Latency), "camera-latency", "how long after its exposure a frame begins to arrive")
	f.Var(leverArm(&o.LeverArm), "camera-lever-arm", "the camera's place, in metres from the point that the autopilot reports")
	f.Float64Var(&o.MaxTilt, "camera-max-tilt", o.MaxTilt, "reject photos taken at a greater tilt, in `degrees`; 0 is no limit")
}

// photoFlags are those that a simulated camera has too.
func photoFlags(f *pflag.FlagSet, o *node.CameraOptions) {
	f.Var(duration(&o.Every), "photo-every", "time between photos")
	f.Float64Var(&o.QuotaMB, "photo-quota", o.QuotaMB, "`megabytes` of photos to keep beside the survey; when full they are thinned evenly")
	f.Float64Var(&o.MaxAltitude, "camera-max-altitude", o.MaxAltitude, "reject photos taken higher above the seabed, in `metres`; 0 is no limit")
}

func gateFlags(f *pflag.FlagSet, g *photo.Gates) {
	*g = photo.DefaultGates()
	f.Float64Var(&g.Brightness, "min-brightness", g.Brightness, "reject darker photos; white is 1, and 0 takes any exposure")
	f.Float64Var(&g.Sharpness, "min-sharpness", g.Sharpness, "reject more blurred photos; 0.25 is no detail, and 0 takes any")
}

// photoProgress speaks only in a job long enough to wonder about.
func photoProgress() func(done, total int) { return slowProgress("photos") }

// slowProgress says nothing of a job that takes only a few seconds.
func slowProgress(what string) func(done, total int) {
	var last time.Time
	return func(done, total int) {
		if last.IsZero() {
			last = time.Now()
		} else if time.Since(last) > 5*time.Second {
			last = time.Now()
			fmt.Fprintf(os.Stderr, "%d of %d %s\n", done, total, what)
		}
	}
}
