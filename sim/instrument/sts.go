package instrument

import (
	"encoding/binary"
	"math"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/sts"
)

var little = binary.LittleEndian

// The protocol's error numbers.
const (
	unknownType = 2
	badData     = 6
)

type stsFirmware struct {
	*Instrument
	decoder    sts.Decoder
	set, inUse time.Duration // exposures
}

func newSTS(i *Instrument) *stsFirmware {
	i.baud = sts.WakeBaud
	return &stsFirmware{Instrument: i, set: 100 * time.Millisecond, inUse: 100 * time.Millisecond}
}

func (*stsFirmware) step() {}

func (f *stsFirmware) receive(data []byte) {
	if f.HostBaud == 0 && f.baud == sts.WakeBaud {
		f.baud = 115200 // it cannot tell the host's speed, and takes it for the usual one
	}
	messages, _ := f.decoder.Receive(data)
	for _, m := range messages {
		f.obey(m)
	}
}

func (f *stsFirmware) obey(m sts.Message) {
	answer := func(code uint16, data ...byte) {
		a := sts.Message{Flags: sts.Reply, Error: code, Type: m.Type, Tag: m.Tag, Data: data}
		switch {
		case code != 0:
			a.Flags |= sts.Nack
		case m.Flags&sts.WantAck != 0:
			a.Flags |= sts.Ack
		case data == nil:
			return
		}
		f.send(a.Bytes())
	}
	terms := f.Polynomial
	if m.Type == sts.CountLinearity || m.Type == sts.GetLinearity {
		terms = []float64{1, -f.droop / f.FullScale, 0, 0, 0, 0, 0, 0}
	}
	switch m.Type {
	case sts.Restart:
		f.PowerCut()
	case sts.GetSerial:
		answer(0, []byte(f.Serial)...)
	case sts.CountWavelength, sts.CountLinearity:
		answer(0, byte(len(terms)))
	case sts.GetWavelength, sts.GetLinearity:
		if len(m.Data) != 1 || int(m.Data[0]) >= len(terms) {
			answer(badData)
			return
		}
		answer(0, little.AppendUint32(nil, math.Float32bits(float32(terms[m.Data[0]])))...)
	case sts.SetBaud, sts.SetExposure:
		if len(m.Data) != 4 || little.Uint32(m.Data) < 10 || little.Uint32(m.Data) > 85e6 {
			answer(badData)
			return
		}
		if answer(0); m.Type == sts.SetBaud {
			f.baud = int(little.Uint32(m.Data))
		} else {
			f.set = time.Duration(little.Uint32(m.Data)) * time.Microsecond
		}
	case sts.GetSpectrum:
		f.take(device.Transfer(len(m.Bytes()), f.baud), f.inUse, func(counts []float32) { answer(0, words(little, counts)...) })
		f.inUse = f.set
	default:
		answer(unknownType)
	}
}

func words(order binary.AppendByteOrder, counts []float32) (data []byte) {
	for _, c := range counts {
		data = order.AppendUint16(data, uint16(c))
	}
	return data
}
