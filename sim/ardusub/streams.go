package ardusub

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// stream is the schedule of one message.
type stream struct {
	message message.Message
	send    func(*Vehicle)
	group   common.MAV_DATA_STREAM // by which ground stations ask for it; 0 for none
	unasked time.Duration          // its period until someone asks for another

	period time.Duration // off unless positive
	next   time.Duration
}

// defaultStreams is in the order of sending: a position follows what vouches for it.
func defaultStreams() []stream {
	const third, half = time.Second / 3, time.Second / 2
	list := []stream{
		{message: &common.MessageHeartbeat{}, send: (*Vehicle).sendHeartbeat, unasked: time.Second},
		{message: &ardupilotmega.MessageEkfStatusReport{}, send: (*Vehicle).sendEKF, group: common.MAV_DATA_STREAM_EXTRA3, unasked: third},
		{message: &common.MessageSysStatus{}, send: (*Vehicle).sendStatus, group: common.MAV_DATA_STREAM_EXTENDED_STATUS, unasked: half},
		{message: &common.MessageGpsRawInt{}, send: (*Vehicle).sendGPS, group: common.MAV_DATA_STREAM_EXTENDED_STATUS, unasked: half},
		{message: &common.MessageGlobalPositionInt{}, send: (*Vehicle).sendPosition, group: common.MAV_DATA_STREAM_POSITION, unasked: third},
		{message: &common.MessageAttitude{}, send: (*Vehicle).sendAttitude, group: common.MAV_DATA_STREAM_EXTRA1, unasked: time.Second / 10},
		{message: &common.MessageDistanceSensor{}, send: (*Vehicle).sendRange, group: common.MAV_DATA_STREAM_EXTRA3, unasked: third},
		{message: &common.MessageGpsGlobalOrigin{}, send: (*Vehicle).sendOrigin},
		{message: &ardupilotmega.MessageSimstate{}, send: (*Vehicle).sendTruth},
	}
	for i := range list {
		list[i].period = list[i].unasked
	}
	return list
}

func (s *stream) setPeriod(period time.Duration) {
	if period != s.period {
		s.period, s.next = period, 0
	}
}

func (v *Vehicle) sendStreams() {
	for i := range v.streams {
		if s := &v.streams[i]; s.period > 0 && v.now >= s.next {
			s.next = v.now - v.now%s.period + s.period
			s.send(v)
		}
	}
}

// onMessageRequest sends a message once, or sets its period: 0 is the default,
// and less is "stop".
func (v *Vehicle) onMessageRequest(m *common.MessageCommandLong) common.MAV_RESULT {
	for i := range v.streams {
		s := &v.streams[i]
		switch period := time.Duration(m.Param2) * time.Microsecond; {
		case s.message.GetID() != uint32(m.Param1):
			continue
		case m.Command == common.MAV_CMD_REQUEST_MESSAGE:
			s.send(v)
		case period == 0:
			s.setPeriod(s.unasked)
		default:
			s.setPeriod(period)
		}
		return common.MAV_RESULT_ACCEPTED
	}
	return common.MAV_RESULT_DENIED
}

// onStreamRequest is how ground stations ask; it overrides a message's period.
func (v *Vehicle) onStreamRequest(m *common.MessageRequestDataStream) {
	var period time.Duration
	if m.StartStop != 0 && m.ReqMessageRate > 0 {
		period = time.Second / time.Duration(m.ReqMessageRate)
	}
	for i := range v.streams {
		if s := &v.streams[i]; s.group != 0 && (m.ReqStreamId == common.MAV_DATA_STREAM_ALL || m.ReqStreamId == s.group) {
			s.setPeriod(period)
		}
	}
}
