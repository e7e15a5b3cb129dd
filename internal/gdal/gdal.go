// Package gdal runs GDAL's programs, which convert the raster formats and the
// coordinate systems that reefnode does not know itself.
package gdal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// ErrMissing says that GDAL is not on the PATH.
var ErrMissing = errors.New("its programs are not installed (package gdal-bin)")

var complaint = regexp.MustCompile(`ERROR \d+: (.*)`)

// Run runs one of GDAL's programs and returns what it prints.
func Run(program string, input []byte, args ...string) ([]byte, error) {
	return RunContext(context.Background(), program, input, args...)
}

// RunContext is [Run] for a program that is ended when ctx is.
func RunContext(ctx context.Context, program string, input []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	// libjpeg otherwise fills the rest of a truncated image with grey, and the
	// cache grows to a twentieth of the computer's memory.
	cmd.Env = append(os.Environ(), "PROJ_NETWORK=OFF", "GDAL_ERROR_ON_LIBJPEG_WARNING=TRUE", "GDAL_CACHEMAX=64")
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrMissing
	case errors.As(err, &exit):
		if m := complaint.FindSubmatch(exit.Stderr); m != nil {
			return nil, fmt.Errorf("%s: %s", program, bytes.TrimSpace(m[1]))
		}
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return out, err
}
