//go:build !unix

package port

import (
	"context"
	"errors"
	"io"
)

type terminalPath string

func (terminalPath) connect(context.Context) (io.ReadWriteCloser, error) {
	return nil, errors.New("this system has no pseudo-terminals; use tcp-listen:127.0.0.1:PORT")
}

func (terminalPath) Close() error { return nil }
