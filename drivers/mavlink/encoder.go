package mavlink

import (
	"bytes"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"
)

// Encoder gathers one sender's messages as MAVLink 2 frames.
type Encoder struct {
	out    bytes.Buffer
	stream streamwriter.Writer
}

// NewEncoder returns an encoder that sends as the given system, which must not
// be 0, and component.
func NewEncoder(system, component byte) *Encoder {
	e := &Encoder{}
	frames := &frame.Writer{ByteWriter: &e.out, DialectRW: known()}
	must(frames.Initialize())
	e.stream = streamwriter.Writer{FrameWriter: frames, Version: streamwriter.V2, SystemID: system, ComponentID: component}
	must(e.stream.Initialize())
	return e
}

// Encode adds a message. It panics on one that is not in the dialect.
func (e *Encoder) Encode(m message.Message) {
	must(e.stream.Write(m))
}

// Drain returns the frames added since the last call, or nil. The caller owns
// the slice.
func (e *Encoder) Drain() []byte {
	defer e.out.Reset()
	return append([]byte(nil), e.out.Bytes()...)
}
