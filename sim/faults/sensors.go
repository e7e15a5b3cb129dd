package faults

import (
	"bytes"
	"math/rand/v2"

	"reefnode/drivers/spectrometer"
)

// sensors holds the last that the spectrometer and the camera sent while sound.
type sensors struct{ line, frame []byte }

// spoil returns a spectrometer's line and a camera's frame as the faults leave them.
func (s *sensors) spoil(t *trial, line, frame []byte) (_, _ []byte) {
	return t.spoil(line, &s.line, SpectrometerHang, SpectrometerLie), t.spoil(frame, &s.frame, CameraHang, CameraLie)
}

func (t *trial) spoil(data []byte, last *[]byte, hang, lie Kind) []byte {
	if data == nil || t.active[hang] != nil {
		return nil
	}
	switch f := t.active[lie]; {
	case f == nil:
		*last = data
		return data
	case f.What == stuck:
		return *last
	case f.What == wild:
		return wildLine(bytes.Count(data, []byte{','}), t.rng)
	}
	at := t.rng.IntN(len(data))
	scramble(data[at:min(len(data), at+1+t.rng.IntN(20))], t.rng)
	return data
}

// wildLine is well formed, and of any size from the tiny to the huge.
func wildLine(bands int, rng *rand.Rand) []byte {
	values, scale := make([]float32, bands), []float32{0, 1e-4, 0.1, 1, -1, 1e4, 1e30}[rng.IntN(7)]
	for i := range values {
		values[i] = scale * rng.Float32()
	}
	return spectrometer.AppendLine(nil, values)
}
