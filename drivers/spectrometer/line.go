package spectrometer

import (
	"bytes"
	"fmt"
)

// maxLine is in bytes; it allows 4096 pixels at 16 characters each.
const maxLine = 64 << 10

var errTooLong = fmt.Errorf("spectrum line is longer than %d bytes", maxLine)

// Reading is one line: its values, or why it has none.
type Reading struct {
	Values []float32 // finite; the caller owns them
	Err    error
}

// Line parses the line format. The zero value expects the start of a line.
type Line struct {
	partial  []byte
	skipping bool // until the next newline
}

// Reset is for a new connection, which may begin in the middle of a line: it
// drops what is held, and everything up to the next newline.
func (l *Line) Reset() {
	l.partial, l.skipping = l.partial[:0], true
}

// Receive takes bytes, cut anywhere, and returns a Reading for each line that
// they end or make too long.
func (l *Line) Receive(data []byte) []Reading {
	var readings []Reading
	for len(data) > 0 {
		piece, rest, ended := bytes.Cut(data, []byte{'\n'})
		data = rest
		if !l.skipping && len(l.partial)+len(piece) > maxLine {
			readings = append(readings, Reading{Err: errTooLong})
			l.Reset()
		}
		if l.skipping {
			l.skipping = !ended
			continue
		}
		l.partial = append(l.partial, piece...)
		if !ended {
			break
		}
		if text := bytes.TrimSpace(l.partial); len(text) > 0 {
			readings = append(readings, parseLine(text))
		}
		l.partial = l.partial[:0]
	}
	return readings
}

func parseLine(text []byte) Reading {
	values := make([]float32, 0, bytes.Count(text, []byte{','})+1)
	for len(text) > 0 {
		v, size, ok := parseNumber(text)
		if !ok {
			return Reading{Err: fmt.Errorf("spectrum value %d is not a number: %.20q", len(values)+1, text[:size])}
		}
		values = append(values, v)
		text = text[min(size+1, len(text)):]
	}
	return Reading{Values: values}
}

// AppendLine appends values to dst as one line, rounded to 5 decimals. A value
// that is not finite makes a line that Line rejects.
func AppendLine(dst []byte, values []float32) []byte {
	for _, v := range values {
		dst = append(appendNumber(dst, v), ',')
	}
	return append(dst, '\n')
}
