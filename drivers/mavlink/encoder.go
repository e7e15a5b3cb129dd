package mavlink

import (
	"bytes"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// Encoder gathers one sender's messages as MAVLink 2 frames.
type Encoder struct {
	// Signer, if set, signs every frame.
	Signer *Signer

	system, component, sequence byte

	out    bytes.Buffer
	frames frame.Writer
}

// NewEncoder returns an encoder that sends as the given system and component.
func NewEncoder(system, component byte) *Encoder {
	e := &Encoder{system: system, component: component}
	e.frames.ByteWriter = &e.out
	must(e.frames.Initialize())
	return e
}

// Encode adds a message. It panics on one that is not in the dialect.
func (e *Encoder) Encode(m message.Message) {
	codec := known().GetMessage(m.GetID())
	f := &frame.V2Frame{SequenceNumber: e.sequence, SystemID: e.system, ComponentID: e.component, Message: codec.Write(m, true)}
	e.sequence++
	if e.Signer != nil {
		f.IncompatibilityFlag = frame.V2FlagSigned
	}
	f.Checksum = f.GenerateChecksum(codec.CRCExtra())
	if e.Signer != nil {
		e.Signer.sign(f)
	}
	must(e.frames.Write(f))
}

// Drain returns the frames added since the last call, or nil. The caller owns
// the slice.
func (e *Encoder) Drain() []byte {
	defer e.out.Reset()
	return append([]byte(nil), e.out.Bytes()...)
}
