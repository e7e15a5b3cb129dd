package camera

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"reefnode/internal/still"
)

// fetch reads a stream of JPEGs, or asks for stills, as the server's answer says.
func fetch(u *url.URL) source {
	return func(ctx context.Context, c *Camera, ready func()) error {
		// A camera is on the vehicle's own network: no proxy, and no other host.
		client := &http.Client{Transport: &http.Transport{}, CheckRedirect: func(r *http.Request, via []*http.Request) error {
			if r.URL.Host != u.Host || len(via) > 5 {
				return http.ErrUseLastResponse
			}
			return nil
		}}
		defer client.CloseIdleConnections()
		for {
			asked := time.Now()
			if err := c.get(ctx, client, u, ready); err != nil {
				return err
			}
			if !sleep(ctx, c.Every-time.Since(asked)) {
				return ctx.Err()
			}
		}
	}
}

// get makes one request. It returns nil only after a still.
func (c *Camera) get(ctx context.Context, client *http.Client, u *url.URL, ready func()) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.silence, func() { cancel(fmt.Errorf("no picture for %v", c.silence)) })
	defer watchdog.Stop()
	defer func() {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Cache-Control", "no-cache")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch kind := strings.ToLower(response.Header.Get("Content-Type")); {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the server answers %.60s", response.Status)
	case strings.HasPrefix(kind, "text/"), strings.HasPrefix(kind, "application/json"):
		return fmt.Errorf("the server sends %.60q, not pictures: give the URL of the stream or the still itself", kind)
	case strings.HasPrefix(kind, "image/"), response.ContentLength >= 0 && !strings.HasPrefix(kind, "multipart/"):
		ready()
		return c.single(response.Body)
	}
	ready()
	for frames := still.NewSplitter(response.Body, still.MaxBytes); ; {
		switch f, err := frames.Next(); {
		case errors.Is(err, still.ErrCorrupt):
			c.skip(Corrupt)
		case errors.Is(err, still.ErrOversized):
			c.skip(Oversized)
		case errors.Is(err, io.EOF):
			return errors.New("the stream has ended")
		case err != nil:
			return err
		default:
			watchdog.Reset(c.silence)
			c.deliver(f)
		}
	}
}

func (c *Camera) single(body io.Reader) error {
	at := time.Now()
	data, err := io.ReadAll(io.LimitReader(body, still.MaxBytes+1))
	switch {
	case len(data) > still.MaxBytes:
		c.skip(Oversized)
	case !still.Complete(data):
		c.skip(Corrupt)
	default:
		c.deliver(Frame{Data: data, At: at})
	}
	return err
}
