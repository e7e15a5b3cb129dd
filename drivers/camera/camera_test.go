package camera

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"reefnode/internal/still"
)

// picture returns a JPEG that differs with n, and holds a thumbnail as a camera's does.
func picture(n int) []byte {
	plain := func(side int) []byte {
		p, rng := image.NewGray(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(uint64(n), 1))
		for i := range p.Pix {
			p.Pix[i] = byte(rng.Uint32())
		}
		var file bytes.Buffer
		_ = jpeg.Encode(&file, p, nil)
		return file.Bytes()
	}
	thumbnail, file := plain(8), plain(64)
	size := len(thumbnail) + 2
	return slices.Concat(file[:2], []byte{0xFF, 0xE1, byte(size >> 8), byte(size)}, thumbnail, file[2:])
}

func options(url string) Options {
	return Options{URL: url, Every: time.Millisecond, Log: slog.New(slog.DiscardHandler)}
}

func open(t *testing.T, o Options) *Camera {
	t.Helper()
	c, err := Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func expect(t *testing.T, c *Camera, want []byte) {
	t.Helper()
	select {
	case f := <-c.Frames():
		if !bytes.Equal(f.Data, want) {
			t.Fatalf("got another frame, of %d bytes and not %d", len(f.Data), len(want))
		}
	case <-time.After(time.Minute):
		t.Fatal("no frame")
	}
}

func awaitSkipped(t *testing.T, c *Camera, kind string) {
	t.Helper()
	for start := time.Now(); c.Skipped()[kind] == 0; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("no %s in %v", kind, c.Skipped())
		}
	}
}

func part(w http.ResponseWriter, file []byte) {
	// As some cameras do, it repeats the dashes and gives no length.
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=--frame")
	fmt.Fprintf(w, "--frame\nContent-Type: image/jpeg\n\n%s", file)
	w.(http.Flusher).Flush()
}

func TestStreamKeepsOnlyTheLatest(t *testing.T) {
	c := open(t, options(serve(t, func(w http.ResponseWriter, r *http.Request) {
		for _, file := range [][]byte{picture(1), picture(2)[:2000], picture(3), picture(4), picture(4)} {
			part(w, file)
		}
		<-r.Context().Done()
	})))
	awaitSkipped(t, c, Repeated)
	expect(t, c, picture(4))
	if got := c.Skipped(); got[Corrupt] != 1 || len(c.Frames()) != 0 {
		t.Errorf("skipped %v, with %d frames waiting", got, len(c.Frames()))
	}
}

func TestReconnectsAfterAnEndAnErrorAndASilence(t *testing.T) {
	var requests atomic.Int32
	o := options(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1) {
		case 1:
			http.Error(w, "starting", http.StatusServiceUnavailable)
		case 2:
			part(w, nil)
		case 3:
			<-r.Context().Done()
		default:
			part(w, picture(1))
		}
	}))
	o.Patient, o.silence = true, 300*time.Millisecond
	expect(t, open(t, o), picture(1))
}

func TestStills(t *testing.T) {
	files := [][]byte{picture(1)[:2000], append(picture(1), make([]byte, still.MaxBytes)...), picture(2)}
	var requests atomic.Int32
	c := open(t, options(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("source") == "/dev/video2" {
			_, _ = w.Write(files[min(requests.Add(1), 3)-1])
		}
	})+"/thumbnail?source=/dev/video2"))
	expect(t, c, picture(2))
	awaitSkipped(t, c, Repeated)
	if got := c.Skipped(); got[Corrupt] != 1 || got[Oversized] != 1 {
		t.Errorf("skipped %v", got)
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("followed a redirection to another server") })
	secret := strings.Replace(serve(t, http.NotFound), "//", "//pilot:secret@", 1)
	for url, want := range map[string]string{
		secret: "404",
		serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }):                          "not pictures",
		serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, http.StatusFound) }): "302",
		"dir:" + filepath.Join(t.TempDir(), "none"):                                                                 "none",
		"v4l2:" + filepath.Join(t.TempDir(), "video9") + ":640x480":                                                 "video9: ",
		"rtsp://camera/live": "ffmpeg",
		"photos":             "dir:FOLDER",
	} {
		if _, err := Open(t.Context(), options(url)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

// fakeDevice gives its frames, and is then unplugged.
type fakeDevice [][]byte

func (d *fakeDevice) Close() error { return nil }
func (d *fakeDevice) next() (frame []byte, err error) {
	if len(*d) == 0 {
		return nil, errors.New("no such device")
	}
	frame, *d = (*d)[0], (*d)[1:]
	return frame, nil
}

func TestDeviceIsOpenedAgainAndRawFramesBecomeJPEG(t *testing.T) {
	red := bytes.Repeat([]byte{81, 90, 81, 240}, 16*8/2) // BT.601
	plugs := []*fakeDevice{{red[:100]}, {nil, red}}
	c, err := start(context.Background(), options(""), Address{}, capture(Address{}, func(Address) (device, format, error) {
		d := plugs[0]
		plugs = plugs[min(1, len(plugs)-1):]
		return d, format{true, 16, 8}, nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	p, err := jpeg.Decode(bytes.NewReader((<-c.Frames()).Data))
	if err != nil {
		t.Fatal(err)
	}
	if got := color.RGBAModel.Convert(p.At(9, 5)).(color.RGBA); got.R < 248 || got.G > 6 || got.B > 6 || c.Skipped()[Corrupt] != 1 {
		t.Errorf("red came as %v, and %v were skipped", got, c.Skipped())
	}
	if padded := append(picture(1), 0, 0, 0); !bytes.Equal(format{}.file(padded), picture(1)) {
		t.Error("a padded JPEG was not cut to its end")
	}
}
