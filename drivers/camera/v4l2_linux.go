package camera

import (
	"errors"
	"fmt"

	"github.com/blackjack/webcam"
)

// V4L2's four-letter codes, little-endian.
const (
	codeMJPEG webcam.PixelFormat = 'M' | 'J'<<8 | 'P'<<16 | 'G'<<24
	codeJPEG  webcam.PixelFormat = 'J' | 'P'<<8 | 'E'<<16 | 'G'<<24
	codeYUYV  webcam.PixelFormat = 'Y' | 'U'<<8 | 'Y'<<16 | 'V'<<24
)

type videoDevice struct {
	*webcam.Webcam
	held    uint32 // the buffer that the last frame is in
	holding bool
}

func openDevice(a Address) (device, format, error) {
	w, err := webcam.OpenWithCloseOnExec(a.Device)
	if err != nil {
		return nil, format{}, fmt.Errorf("it cannot be opened as a video device: %w", err)
	}
	f, err := negotiate(w, a)
	if err != nil {
		w.Close()
		return nil, format{}, err
	}
	return &videoDevice{Webcam: w}, f, nil
}

func negotiate(w *webcam.Webcam, a Address) (format, error) {
	offered := w.GetSupportedFormats()
	for _, code := range []webcam.PixelFormat{codeMJPEG, codeJPEG, codeYUYV} {
		if _, ok := offered[code]; !ok {
			continue
		}
		// The driver answers with the nearest size that it has.
		agreed, width, height, err := w.SetImageFormat(code, uint32(a.Width), uint32(a.Height))
		if err == nil && (agreed != code || width == 0 || height == 0) {
			continue
		}
		if err == nil {
			err = w.SetBufferCount(4)
		}
		if err == nil {
			err = w.StartStreaming()
		}
		if err != nil {
			return format{}, fmt.Errorf("it will not stream (is another program using it?): %w", err)
		}
		return format{code == codeYUYV, int(width), int(height)}, nil
	}
	return format{}, errors.New("it offers neither MJPEG nor YUYV: a camera often has several /dev/video devices, so try another")
}

func (d *videoDevice) next() (data []byte, err error) {
	if d.holding {
		if d.holding, err = false, d.ReleaseFrame(d.held); err != nil {
			return nil, err
		}
	}
	err = d.WaitForFrame(1)
	if _, idle := errors.AsType[*webcam.Timeout](err); idle {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, d.held, err = d.GetFrame()
	d.holding = err == nil
	return data, err
}
