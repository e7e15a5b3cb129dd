package check

import (
	"context"
	"fmt"
	"time"

	"reefnode/drivers/camera"
	"reefnode/models/photo"
	"reefnode/node"
)

// frameLimit is how long a camera has to give its first frame.
const frameLimit = 20 * time.Second

// camera takes a frame the whole way. On deck the lens may be capped or a hand's
// breadth from the boards, so a poor picture is reported and passes.
func (d *dive) camera(ctx context.Context) (string, error) {
	o := d.Camera
	if o.URL == "" {
		return "none is given", nil
	}
	lens, err := node.NewLens(d.site, d.mission, o)
	if err != nil {
		return "", err
	}
	c, err := camera.Open(ctx, camera.Options{URL: o.URL, Every: o.Every, Log: d.Log})
	if err != nil {
		return "", fmt.Errorf("%w: check its power, its cable and --camera", err)
	}
	defer c.Close()
	var frame camera.Frame
	select {
	case frame = <-c.Frames():
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(frameLimit):
		return "", fmt.Errorf("no new picture in %v (skipped: %v): start the camera, or its timer", frameLimit, c.Skipped())
	}
	p, err := photo.Decode(frame.Data, 0)
	if err != nil {
		return "", fmt.Errorf("%w: set the camera to JPEG, at another size", err)
	}
	lens.Gates = photo.Gates{}
	began := time.Now()
	if err := lens.Examine(frame.Data, 0).Fault; err != nil {
		return "", fmt.Errorf("%w: prepare the site with another --image-model", err)
	}
	took, q := time.Since(began), p.Quality()
	detail := fmt.Sprintf("%d x %d pixels, %d kB, brightness %.2f, sharpness %.2f, examined in %.0f ms",
		p.Width, p.Height, len(frame.Data)/1000, q.Brightness, q.Sharpness, 1000*took.Seconds())
	if 2*took > o.Every {
		return "", fmt.Errorf("%s, which is over half of --photo-every: raise that, or use a smaller picture or model", detail)
	}
	if err := o.Gates.Check(q); err != nil {
		detail += fmt.Sprintf("; this one would be rejected (%v)", err)
	}
	if d.site.Image == nil {
		detail += "; with no image model, photos will only be kept"
	}
	if wanted := float64(len(frame.Data)) / 1e6 * float64(d.duration()/o.Every); o.QuotaMB > 0 && wanted > o.QuotaMB {
		detail += fmt.Sprintf("; --photo-quota holds about %.0f%% of the dive's", 100*o.QuotaMB/wanted)
	}
	return detail, nil
}
