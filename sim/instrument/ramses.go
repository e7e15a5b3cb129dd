package instrument

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/ramses"
)

var big = binary.BigEndian

const (
	requestSize   = 8
	ramsesFastest = 4 * time.Millisecond
	ramsesSlowest = 8192 * time.Millisecond
	rangingPause  = 100 * time.Millisecond // before each trial exposure
	badAddress    = 2                      // Modbus's exception
)

type ramsesFirmware struct {
	*Instrument
	held     []byte
	setting  uint16
	exposure time.Duration
	counts   []byte
}

func newRAMSES(i *Instrument) *ramsesFirmware {
	i.baud = 9600
	return &ramsesFirmware{Instrument: i, exposure: 64 * time.Millisecond, counts: make([]byte, 2*ramses.Pixels)}
}

func (*ramsesFirmware) step() {}

func (f *ramsesFirmware) receive(data []byte) {
	for f.held = append(f.held, data...); len(f.held) >= requestSize; {
		request := f.held[:requestSize]
		if request[0] != 1 || !ramses.Sealed(request) {
			f.held = f.held[1:]
			continue
		}
		f.held = f.held[requestSize:]
		answer := []byte{1, request[1] | 0x80, badAddress}
		if body := f.obey(request[1], big.Uint16(request[2:]), big.Uint16(request[4:])); body != nil {
			answer = append([]byte{1, request[1]}, body...)
		}
		f.send(ramses.Seal(answer))
	}
}

// obey returns the answer after its function code, or nil to refuse.
func (f *ramsesFirmware) obey(function byte, register, value uint16) []byte {
	if function == ramses.Write {
		switch {
		case register == ramses.RegisterSetting:
			f.setting = value
		case register == ramses.RegisterBusy && value == ramses.Measure:
			f.measure()
		default:
			return nil
		}
		return big.AppendUint16(big.AppendUint16(nil, register), value)
	}
	var data []byte
	switch {
	case register == ramses.RegisterBusy && f.taking != nil:
		data = []byte{0, 200}
	case register == ramses.RegisterBusy:
		data = []byte{0, 0}
	case register == ramses.RegisterSerial:
		data = append([]byte(f.Serial), make([]byte, 10)...)
	case register == ramses.RegisterSetting:
		data = big.AppendUint16(nil, f.setting)
	case register == ramses.RegisterExposure:
		data = big.AppendUint16(nil, uint16(f.exposure.Milliseconds()))
	case register >= ramses.RegisterCounts && register < ramses.RegisterCounts+ramses.Pixels:
		data = f.counts[2*(register-ramses.RegisterCounts):]
	}
	if function != ramses.Read || value > 125 || 2*int(value) > len(data) {
		return nil
	}
	return append([]byte{byte(2 * value)}, data[:2*value]...)
}

// measure halves or doubles the exposure until the spectrum fits the scale.
func (f *ramsesFirmware) measure() {
	if f.setting != 0 {
		f.exposure = time.Duration(f.setting) * time.Millisecond
	}
	f.take(rangingPause, f.exposure, func(counts []float32) {
		switch level := device.Peak(counts) / f.FullScale; {
		case f.setting == 0 && level > 0.9 && f.exposure > ramsesFastest:
			f.exposure /= 2
			f.measure()
		case f.setting == 0 && level < 0.3 && f.exposure < ramsesSlowest:
			f.exposure *= 2
			f.measure()
		default:
			f.counts = words(big, counts)
		}
	})
}

// WriteFactory writes into dir the files that TriOS would supply with this
// RAMSES, and returns the path of the .ini.
func (i *Instrument) WriteFactory(dir string) (string, error) {
	name, kind := "SAM_"+i.Serial, "ARC"
	if i.up {
		kind = "ACC-2"
	}
	ini := fmt.Appendf(nil, "[Device]\nIDDevice = %s\nIDDeviceTypeSub1 = %s\nComment = simulated\nDarkPixelStart = %d\nDarkPixelStop = 254\n", name, kind, ramsesMasked+1)
	for j, c := range i.Polynomial {
		ini = fmt.Appendf(ini, "c%ds = %g\n", j, c)
	}
	const header = "[Spectrum]\nIDDevice = %s\nIDDataTypeSub1 = %s\nComment = simulated\n[DATA]\n 0 0 0 0\n"
	back, cal := fmt.Appendf(nil, header, name, "BACK"), fmt.Appendf(nil, header, name, "CAL")
	scale := ramsesSlowest.Seconds() / i.FullScale
	for j, p := range i.pixels {
		back = fmt.Appendf(back, " %d %g %g 0\n", j+1, p.dark/i.FullScale, p.darkRate*scale)
		cal = fmt.Appendf(cal, " %d %g 0 0\n", j+1, p.sensitivity*scale)
	}
	for file, text := range map[string][]byte{name + ".ini": ini, "Back_" + name + ".dat": back, "CalAQ_" + name + ".dat": cal} {
		if err := os.WriteFile(filepath.Join(dir, file), text, 0o644); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, name+".ini"), nil
}
