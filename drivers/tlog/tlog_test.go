package tlog

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
	"reefnode/internal/need"
)

// logOf is ten seconds of a vehicle 3 m deep and 4 m off the seabed, which rolls
// over in the sixth and has no position in the eighth.
func logOf(system byte) (log []byte) {
	out := mavlink.NewEncoder(system, 1)
	for second := range 10 {
		ekf, attitude := &ardupilotmega.MessageEkfStatusReport{Flags: 831}, &common.MessageAttitude{Pitch: 0.2}
		switch second {
		case 5:
			attitude.Roll = 1
		case 7:
			ekf.Flags = 167
		}
		for _, m := range []message.Message{
			ekf, attitude, &common.MessageDistanceSensor{CurrentDistance: 400, MaxDistance: 5000, Orientation: common.MAV_SENSOR_ROTATION_PITCH_270},
			&common.MessageGlobalPositionInt{TimeBootMs: uint32(1000 * second), Lat: -147000000, Lon: 1454000000 + int32(second), RelativeAlt: -3000},
		} {
			out.Encode(m)
			log = append(binary.BigEndian.AppendUint64(log, uint64(1772625600+second)*1e6), out.Drain()...)
		}
	}
	return log
}

func TestOnlyTrustedPositionsAndLevelRangesCount(t *testing.T) {
	log := logOf(2)
	for name, data := range map[string][]byte{"whole": log, "after noise, and cut": slices.Concat([]byte("noise"), log, log[:20])} {
		var d dive
		if err := d.read(bytes.NewReader(data)); err != nil || len(d.Fixes) != 8 {
			t.Fatalf("%s: got %v, %v", name, d.Fixes, err)
		}
		if f := d.Fixes[0]; f.Time.Unix() != 1772625601 || f.At.Lon != 145.4000001 || math.Abs(f.Seabed-3-4*math.Cos(0.2)) > 1e-6 || !math.IsNaN(d.Fixes[4].Seabed) {
			t.Errorf("%s: got %v", name, d.Fixes)
		}
	}
	for want, data := range map[string][]byte{"two vehicles": slices.Concat(log, logOf(3)), "is not a MAVLink": []byte("lat,lon"), "badly damaged": make([]byte, 2*maxNoise)} {
		if err := new(dive).read(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestArduSub(t *testing.T) {
	// The recording's seabed is flat, at 50 m.
	s, err := Soundings(need.Data(t, "ardusub-logs", "03_auto_mission.tlog"))
	if err != nil || len(s.Depths) < 50 || slices.Min(s.Depths) < 49 || slices.Max(s.Depths) > 51.5 {
		t.Fatalf("got %v, %v", s, err)
	}
	// Its GPS is cut 74 s after boot, and the position that it reports then freezes.
	lost, err := Read(need.Data(t, "ardusub-logs", "02_position_loss.tlog"))
	if err != nil {
		t.Fatal(err)
	}
	if span := lost.Fixes[len(lost.Fixes)-1].Time.Sub(lost.Fixes[0].Time); span < 20*time.Second || span > 40*time.Second {
		t.Errorf("its positions are trusted for %v", span)
	}
}

func FuzzLog(f *testing.F) {
	f.Add(logOf(1)[:500])
	f.Fuzz(func(t *testing.T, data []byte) {
		var d dive
		if err := d.read(bytes.NewReader(data)); err == nil && d.Fixes[0].At.Check() != nil {
			t.Errorf("got %v", d.Fixes)
		}
	})
}
