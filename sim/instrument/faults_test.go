package instrument_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/sts"
	"reefnode/sim/instrument"
)

var singles = []string{"line", "line-stream", "sts", "ramses"}

func TestHangsAndPowerCutsHeal(t *testing.T) {
	each(t, func(b *bench) {
		b.scene.Depth, b.scene.Altitude = 1, 1
		s, i, random := b.sensor(), b.instruments[0], rand.New(rand.NewPCG(1, 1))
		var slowest time.Duration
		for trial := range 16 {
			b.spectra(s, time.Duration(random.Int64N(int64(2*time.Second))))
			if trial%2 == 0 {
				i.PowerCut()
			}
			away := time.Second + time.Duration(random.Int64N(int64(8*time.Second)))
			i.Hang(away)
			b.spectra(s, away)
			back := b.now
			healed := b.run(s, 10*time.Second, func(port int, data []byte) bool {
				passed, worst := b.worst(s, s.Receive(b.now, port, data, false))
				if worst > 0.025 {
					b.Errorf("trial %d: a spectrum passed with an RMSE of %.3f", trial, worst)
				}
				return passed > 0
			})
			if slowest = max(slowest, b.now-back); !healed || i.HostBaud != b.baud {
				b.Fatalf("trial %d: healed %v, at %d baud", trial, healed, i.HostBaud)
			}
		}
		b.Logf("slowest return: %v", slowest)
	}, singles...)
}

func TestGarbageAndLostBytesAreCountedAndSkipped(t *testing.T) {
	each(t, func(b *bench) {
		b.scene.Depth, b.scene.Altitude = 1, 1
		s, random := b.sensor(), rand.New(rand.NewPCG(2, 2))
		b.meddle = func(data []byte) []byte {
			switch at := random.IntN(len(data)); random.IntN(40) {
			case 0:
				return slices.Concat([]byte{0xC1, 0xC0, 1, 3, 0xFF, 'x'}, data)
			case 1:
				return slices.Concat(data[:at], []byte{data[at] ^ 0x80}, data[at+1:])
			case 2:
				return data[:len(data)/2]
			}
			return data
		}
		passed, worst := b.worst(s, b.spectra(s, 90*time.Second))
		if skipped := s.Status()[0].Skipped; passed < 10 || worst > 0.025 || skipped == 0 {
			b.Errorf("%d passed, the worst with an RMSE of %.3f; %d bytes skipped", passed, worst, skipped)
		}
	}, singles...)
}

func TestAnSTSThatSendsNoSpectraIsRestarted(t *testing.T) {
	each(t, func(b *bench) {
		s, stuck := b.sensor(), true
		b.meddle = func(data []byte) []byte {
			// Only a restart puts it back to the speed that it wakes with.
			if stuck = stuck && b.instruments[0].HostBaud != sts.WakeBaud; stuck && len(data) > sts.Pixels {
				return nil
			}
			return data
		}
		if passed, _ := b.worst(s, b.spectra(s, 15*time.Second)); passed == 0 {
			b.Error("it stayed stuck")
		}
	}, "sts")
}

func TestARepeatedSpectrumIsRejected(t *testing.T) {
	each(t, func(b *bench) {
		var first []byte
		b.meddle = func(data []byte) []byte {
			if first == nil {
				first = data
			}
			return first
		}
		s := b.sensor()
		if _, err := s.Reflectance(b.settled(s), b.view()); !errors.Is(err, spectrometer.Stuck) {
			b.Errorf("got %v", err)
		}
	}, instrument.Streaming)
}
