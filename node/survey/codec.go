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
// bytes), the body's length (4 bytes) and the body. Samples and poses are
// packed numbers; the rare kinds are JSON. All is little-endian.
const (
	recordHead = 13
	placeSize  = 24 // latitude, longitude and depth as float64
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

func appendRecord(b []byte, r Record) ([]byte, error) {
	b = le.AppendUint64(append(b, byte(r.Body.kind())), uint64(r.Time))
	b = le.AppendUint32(b, 0)
	start := len(b)
	switch body := r.Body.(type) {
	case *Sample:
		b = appendFloats(b, body.At.Lat, body.At.Lon, body.Depth)
		for _, v := range body.Spectrum {
			b = le.AppendUint32(b, math.Float32bits(v))
		}
	case *Pose:
		b = le.AppendUint64(appendFloats(b, body.At.Lat, body.At.Lon, body.Depth, body.Distance), uint64(body.Boot))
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

func decodeBody(k kind, b []byte) (Body, error) {
	float := func(i int) float64 { return math.Float64frombits(le.Uint64(b[8*i:])) }
	var body Body
	switch k {
	case kindSample:
		if len(b) < placeSize || len(b)%4 != 0 {
			return nil, errRecord
		}
		spectrum := make([]float32, (len(b)-placeSize)/4)
		for i := range spectrum {
			spectrum[i] = math.Float32frombits(le.Uint32(b[placeSize+4*i:]))
		}
		return &Sample{geo.LatLon{Lat: float(0), Lon: float(1)}, float(2), spectrum}, nil
	case kindPose:
		if len(b) != placeSize+16 {
			return nil, errRecord
		}
		return &Pose{geo.LatLon{Lat: float(0), Lon: float(1)}, float(2), float(3), time.Duration(le.Uint64(b[placeSize+8:]))}, nil
	case kindRejection:
		body = new(Rejection)
	case kindPhase:
		body = new(PhaseChange)
	case kindPlan:
		body = new(Plan)
	case kindWaypoint:
		body = new(Waypoint)
	case kindArrival:
		body = new(Arrival)
	case kindRefit:
		body = new(Refit)
	default:
		return nil, fmt.Errorf("unknown record kind %d", k)
	}
	return body, json.Unmarshal(b, body)
}
