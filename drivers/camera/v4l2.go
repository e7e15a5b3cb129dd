package camera

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"time"

	"reefnode/internal/still"
)

// device is a V4L2 camera that is streaming.
type device interface {
	// next returns a frame that is valid until the next call, or nothing after a second.
	next() ([]byte, error)
	Close() error
}

// format is what a device has agreed to send.
type format struct {
	raw           bool // YUYV, and not JPEG
	width, height int
}

// capture takes every frame off a device, so that its buffers hold no old
// ones, and copies out only a few for each that is wanted.
func capture(a Address, open func(Address) (device, format, error)) source {
	return func(ctx context.Context, c *Camera, ready func()) error {
		d, f, err := open(a)
		if err != nil {
			return err
		}
		defer d.Close()
		ready()
		var copied time.Time
		for heard := time.Now(); ctx.Err() == nil; {
			data, err := d.next()
			now := time.Now()
			switch {
			case err != nil:
				return err
			case len(data) == 0 && now.Sub(heard) > c.silence:
				return fmt.Errorf("no picture for %v", c.silence)
			case len(data) == 0:
				continue
			}
			if heard = now; now.Sub(copied) < c.Every/4 {
				continue
			}
			if file := f.file(data); file == nil {
				c.skip(Corrupt)
			} else {
				c.deliver(Frame{Data: file, At: now})
				copied = now
			}
		}
		return ctx.Err()
	}
}

// file returns a frame as a JPEG file of its own, or nil if it is not whole.
func (f format) file(data []byte) []byte {
	if !f.raw {
		frame, _ := still.NewSplitter(bytes.NewReader(data), still.MaxBytes).Next() // a buffer may be padded
		return frame.Data
	}
	stride := len(data) / f.height
	if stride < 2*f.width {
		return nil
	}
	// Video keeps brightness within 16 to 235 and colour within 128 ± 112, where JPEG uses all.
	luma := func(v byte) byte { return byte(max(0, min((int(v)-16)*255/219, 255))) }
	chroma := func(v byte) byte { return byte(max(0, min((int(v)-128)*255/224+128, 255))) }
	p := image.NewYCbCr(image.Rect(0, 0, f.width&^1, f.height), image.YCbCrSubsampleRatio422)
	for y := range f.height {
		for x := range f.width / 2 {
			pair := data[y*stride+4*x:]
			p.Y[y*p.YStride+2*x], p.Y[y*p.YStride+2*x+1] = luma(pair[0]), luma(pair[2])
			p.Cb[y*p.CStride+x], p.Cr[y*p.CStride+x] = chroma(pair[1]), chroma(pair[3])
		}
	}
	var file bytes.Buffer
	if jpeg.Encode(&file, p, &jpeg.Options{Quality: 90}) != nil {
		return nil
	}
	return file.Bytes()
}
