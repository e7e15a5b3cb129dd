//go:build !linux

package camera

import "errors"

func openDevice(Address) (device, format, error) {
	return nil, format{}, errors.New("V4L2 is only on Linux")
}
