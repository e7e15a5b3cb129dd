package sts

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
)

// Type says what a message asks for.
type Type uint32

// The messages that the driver uses.
const (
	Restart         Type = 0x00000000
	GetSerial       Type = 0x00000100
	SetBaud         Type = 0x00000810 // uint32
	GetSpectrum     Type = 0x00101100 // raw
	SetExposure     Type = 0x00110010 // uint32 µs
	CountWavelength Type = 0x00180100
	GetWavelength   Type = 0x00180101 // uint8 index; answers a float32
	CountLinearity  Type = 0x00181100
	GetLinearity    Type = 0x00181101
)

// A message's flags.
const (
	Reply = 1 << iota
	Ack
	WantAck
	Nack
	Fault
)

// Message is one frame, in either direction.
type Message struct {
	Flags, Error uint16
	Type         Type
	Tag          uint32 // "regarding": an answer repeats its request's
	Data         []byte
}

const (
	headerSize  = 44
	trailerSize = md5.Size + 4
	immediate   = 16 // bytes of data that fit in the header
	maxPayload  = 2 * Pixels
	withMD5     = 1
)

var (
	start  = []byte{0xC1, 0xC0}
	footer = []byte{0xC5, 0xC4, 0xC3, 0xC2}
	little = binary.LittleEndian
)

// Bytes encodes m, with an MD5 checksum.
func (m Message) Bytes() []byte {
	b := make([]byte, headerSize, headerSize+len(m.Data)+trailerSize)
	copy(b, start)
	little.PutUint16(b[2:], 0x1100)
	little.PutUint16(b[4:], m.Flags)
	little.PutUint16(b[6:], m.Error)
	little.PutUint32(b[8:], uint32(m.Type))
	little.PutUint32(b[12:], m.Tag)
	b[22] = withMD5
	if len(m.Data) <= immediate {
		b[23] = byte(copy(b[24:], m.Data))
	} else {
		b = append(b, m.Data...)
	}
	little.PutUint32(b[40:], uint32(len(b)-headerSize+trailerSize))
	sum := md5.Sum(b)
	return append(append(b, sum[:]...), footer...)
}

// Decoder finds messages in a stream.
type Decoder struct{ held []byte }

// Drop forgets an unfinished message, and returns its length.
func (d *Decoder) Drop() int {
	n := len(d.held)
	d.held = nil
	return n
}

// Receive returns the messages that data completes, and how many bytes belonged
// to none.
func (d *Decoder) Receive(data []byte) (messages []Message, skipped int) {
	b := append(d.held, data...) //nolint:gocritic // what is left of b is held again below
	for len(b) >= headerSize {
		rest := little.Uint32(b[40:])
		if bytes.HasPrefix(b, start) && b[22] <= withMD5 && b[23] <= immediate && rest >= trailerSize && rest <= maxPayload+trailerSize {
			size := headerSize + int(rest)
			if len(b) < size {
				break
			}
			if m, ok := decode(b[:size]); ok {
				messages, b = append(messages, m), b[size:]
				continue
			}
		}
		b, skipped = b[1:], skipped+1
	}
	d.held = b
	return messages, skipped
}

func decode(frame []byte) (Message, bool) {
	body, trailer := frame[:len(frame)-trailerSize], frame[len(frame)-trailerSize:]
	if !bytes.HasSuffix(trailer, footer) || body[22] == withMD5 && md5.Sum(body) != [md5.Size]byte(trailer) {
		return Message{}, false
	}
	data := body[headerSize:]
	if len(data) == 0 {
		data = body[24:][:body[23]]
	}
	return Message{
		Flags: little.Uint16(body[4:]), Error: little.Uint16(body[6:]),
		Type: Type(little.Uint32(body[8:])), Tag: little.Uint32(body[12:]), Data: bytes.Clone(data),
	}, true
}
