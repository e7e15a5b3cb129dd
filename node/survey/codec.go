package survey

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"time"

	"reefnode/site/geo"
)

// A batch is a run of records, each a kind byte, the time in nanoseconds (8
// bytes), the body's length (4 bytes) and the body. Spectra and poses are
// packed numbers; the rare kinds are JSON. All is little-endian.
const (
	recordHead = 13
	pointSize  = 24 // latitude, longitude and depth as float64
	placeSize  = pointSize + 16
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errRecord  = errors.New("malformed record")
)

// seal appends a checksum over a value and its key. bbolt has none for data.
func seal(key, value []byte) []byte {
	return le.AppendUint32(value, crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value))
}

func unseal(key, sealed []byte) ([]byte, error) {
	n := len(sealed) - 4
	if n < 0 || crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, sealed[:n]) != le.Uint32(sealed[n:]) {
		return nil, errors.New("wrong checksum")
	}
	return sealed[:n], nil
}

func appendFloats(b []byte, values ...float64) []byte {
	for _, v := range values {
		b = le.AppendUint64(b, math.Float64bits(v))
	}
	return b
}

func appendSingles(b []byte, values ...float32) []byte {
	for _, v := range values {
		b = le.AppendUint32(b, math.Float32bits(v))
	}
	return b
}

func appendPlace(b []byte, p *Sample) []byte {
	b = appendSingles(appendFloats(b, p.At.Lat, p.At.Lon, p.Depth), float32(p.Height), float32(p.Reckoned))
	return le.AppendUint64(b, uint64(p.Lag))
}

func appendRecord(b []byte, r Record) ([]byte, error) {
	b = le.AppendUint64(append(b, byte(r.Body.kind())), uint64(r.Time))
	b = le.AppendUint32(b, 0)
	start := len(b)
	switch body := r.Body.(type) {
	case *Sample:
		if b = appendPlace(b, body); body.Photo == nil {
			b = appendSingles(b, body.Spectrum...)
		} else {
			b = appendSingles(le.AppendUint32(le.AppendUint32(b, body.Photo.Number), body.Photo.Checksum), body.Photo.Cover...)
		}
	case *Counts:
		var upward float32
		if body.Upward {
			upward = 1
		}
		b = le.AppendUint64(appendPlace(b, &body.Sample), uint64(body.Exposure))
		b = appendSingles(appendSingles(b, float32(body.Tilt), upward), body.Spectrum...)
	case *Pose:
		b = le.AppendUint64(appendFloats(b, body.At.Lat, body.At.Lon, body.Depth, body.Distance), uint64(body.Boot))
		if body.Reckoned != 0 {
			b = appendFloats(b, body.Reckoned)
		}
	default:
		text, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		b = append(b, text...)
	}
	le.PutUint32(b[start-4:], uint32(len(b)-start))
	return b, nil
}

// cutRecord decodes the first record of a batch and returns the rest.
func cutRecord(batch []byte) (Record, []byte, error) {
	if len(batch) < recordHead || uint64(le.Uint32(batch[9:])) > uint64(len(batch)-recordHead) {
		return Record{}, nil, errRecord
	}
	end := recordHead + int(le.Uint32(batch[9:]))
	body, err := decodeBody(kind(batch[0]), batch[recordHead:end])
	return Record{time.Duration(le.Uint64(batch[1:])), body}, batch[end:], err
}

func double(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) }

func singles(b []byte) []float32 {
	values := make([]float32, len(b)/4)
	for i := range values {
		values[i] = math.Float32frombits(le.Uint32(b[4*i:]))
	}
	return values
}

func point(b []byte) Sample {
	return Sample{At: geo.LatLon{Lat: double(b), Lon: double(b[8:])}, Depth: double(b[16:])}
}

func place(b []byte, spectrum []float32) Sample {
	p, rest := point(b), singles(b[pointSize:pointSize+8])
	p.Height, p.Reckoned, p.Lag = float64(rest[0]), float64(rest[1]), time.Duration(le.Uint64(b[pointSize+8:]))
	p.Spectrum = spectrum
	return p
}

// packed gives the least size of each kind that is not JSON.
var packed = [256]int{kindPlainSample: pointSize, kindSample: placeSize, kindCounts: placeSize + 16, kindPose: pointSize + 16, kindPhoto: placeSize + 8}

// textual makes an empty body of each kind that is.
var textual = [256]func() Body{
	kindRejection: func() Body { return new(Rejection) },
	kindPhase:     func() Body { return new(PhaseChange) },
	kindPlan:      func() Body { return new(Plan) },
	kindWaypoint:  func() Body { return new(Waypoint) },
	kindArrival:   func() Body { return new(Arrival) },
	kindRefit:     func() Body { return new(Refit) },
	kindAlert:     func() Body { return new(Alert) },
	kindMark:      func() Body { return new(Mark) },
	kindFix:       func() Body { return new(Fix) },
	kindBattery:   func() Body { return new(Battery) },
	kindSwim:      func() Body { return new(Swim) },
	kindSkipped:   func() Body { return new(Skipped) },
	kindLabel:     func() Body { return new(Label) },
	kindUndo:      func() Body { return new(Undo) },
	kindClass:     func() Body { return new(Class) },
	kindHeard:     func() Body { return new(Heard) },
	kindJoined:    func() Body { return new(Joined) },
	kindAlarm:     func() Body { return new(Alarm) },
	kindOrder:     func() Body { return new(Order) },
}

func known(k kind) bool { return packed[k] > 0 || textual[k] != nil }

func decodeBody(k kind, b []byte) (Body, error) {
	if least := packed[k]; least > 0 && (len(b) < least || len(b)%4 != 0) {
		return nil, errRecord
	}
	switch k {
	case kindPlainSample:
		s := point(b)
		s.Spectrum = singles(b[pointSize:])
		return &s, nil
	case kindSample:
		s := place(b, singles(b[placeSize:]))
		return &s, nil
	case kindPhoto:
		s := place(b, nil)
		s.Photo = &Photo{Number: le.Uint32(b[placeSize:]), Checksum: le.Uint32(b[placeSize+4:])}
		if cover := b[placeSize+8:]; len(cover) > 0 {
			s.Photo.Cover = singles(cover)
		}
		return &s, nil
	case kindCounts:
		rest := singles(b[placeSize+8:])
		return &Counts{place(b, rest[2:]), float64(rest[0]), time.Duration(le.Uint64(b[placeSize:])), rest[1] != 0}, nil
	case kindPose:
		p := point(b)
		pose := &Pose{At: p.At, Depth: p.Depth, Distance: double(b[pointSize:]), Boot: time.Duration(le.Uint64(b[pointSize+8:]))}
		if b = b[pointSize+16:]; len(b) == 8 {
			pose.Reckoned = double(b)
		} else if len(b) != 0 {
			return nil, errRecord
		}
		return pose, nil
	}
	if !known(k) {
		return nil, fmt.Errorf("unknown record kind %d", k)
	}
	body := textual[k]()
	return body, json.Unmarshal(b, body)
}

// Size is the bytes that a record takes in a batch.
func (r Record) Size() int {
	encoded, _ := appendRecord(nil, r) // one that cannot be encoded takes none
	return len(encoded)
}
