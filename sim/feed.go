package sim

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reefnode/drivers/camera"
)

// feed plays a camera: a server, or a writer of files.
type feed struct {
	dir    string
	count  int
	server *http.Server

	mu     sync.Mutex
	latest []byte
	next   chan struct{} // closed when latest is replaced
}

// CheckFeed refuses a URL at which [HIL] cannot play a camera.
func CheckFeed(url string) error {
	if a, err := camera.Parse(url); err != nil || a.Folder == "" && !strings.HasPrefix(url, "http:") {
		return errors.New("a camera is played at http://HOST:PORT or dir:FOLDER")
	}
	return nil
}

func openFeed(url string) (*feed, error) {
	a, err := camera.Parse(url)
	if err != nil {
		return nil, err
	}
	f := &feed{dir: a.Folder, next: make(chan struct{})}
	if a.Web == nil {
		return f, os.MkdirAll(f.dir, 0o777)
	}
	listener, err := net.Listen("tcp", a.Web.Host)
	if err != nil {
		return nil, fmt.Errorf("--camera: %w", err)
	}
	f.server = &http.Server{Handler: f, ReadHeaderTimeout: 10 * time.Second}
	go f.server.Serve(listener) //nolint:errcheck // it ends when it is closed
	return f, nil
}

func (f *feed) show(frame []byte) error {
	if f.dir != "" {
		for {
			f.count++
			file, err := os.OpenFile(filepath.Join(f.dir, fmt.Sprintf("synthetic-%06d.jpg", f.count)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if err == nil {
				_, err = file.Write(frame)
				return errors.Join(err, file.Close())
			} else if !errors.Is(err, os.ErrExist) {
				return err
			}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.next)
	f.latest, f.next = frame, make(chan struct{})
	return nil
}

// await returns the next frame, or nil if the client has gone.
func (f *feed) await(r *http.Request) []byte {
	f.mu.Lock()
	next := f.next
	f.mu.Unlock()
	select {
	case <-next:
	case <-r.Context().Done():
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest
}

// ServeHTTP gives a still at /thumbnail, as BlueOS does, and MJPEG anywhere else.
func (f *feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/thumbnail" {
		_, _ = w.Write(f.await(r))
		return
	}
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
	for http.NewResponseController(w).Flush() == nil {
		frame := f.await(r)
		if frame == nil {
			return
		}
		fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(frame), frame)
	}
}

func (f *feed) close() {
	if f.server != nil {
		f.server.Close()
	}
}
