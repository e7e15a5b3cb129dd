package camera

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Address is a camera's URL, taken apart. One of Device, Web and Folder is set.
type Address struct {
	Device        string
	Width, Height int // asked of the Device
	Web           *url.URL
	Folder        string
}

var sized = regexp.MustCompile(`^(.+):([1-9]\d{1,3})x([1-9]\d{1,3})$`)

// Parse reads v4l2:DEVICE[:WIDTHxHEIGHT], dir:FOLDER, or an HTTP URL.
func Parse(text string) (Address, error) {
	switch scheme, rest, _ := strings.Cut(text, ":"); {
	case scheme == "v4l2" && rest != "":
		a := Address{Device: rest, Width: 1280, Height: 720}
		if m := sized.FindStringSubmatch(rest); m != nil {
			a.Device = m[1]
			a.Width, _ = strconv.Atoi(m[2])
			a.Height, _ = strconv.Atoi(m[3])
		}
		return a, nil
	case scheme == "dir" && rest != "":
		return Address{Folder: rest}, nil
	case scheme == "http", scheme == "https":
		if u, err := url.Parse(text); err == nil && u.Hostname() != "" {
			return Address{Web: u}, nil
		}
	case scheme == "rtsp", scheme == "udp":
		return Address{}, errors.New("video is not decoded: have ffmpeg turn it into MJPEG over HTTP, or into a folder of stills")
	}
	return Address{}, errors.New("a camera is v4l2:DEVICE, http://HOST:PORT/PATH or dir:FOLDER")
}

// String leaves out any password.
func (a Address) String() string {
	switch {
	case a.Web != nil:
		return a.Web.Redacted()
	case a.Folder != "":
		return "dir:" + a.Folder
	}
	return fmt.Sprintf("v4l2:%s", a.Device)
}
