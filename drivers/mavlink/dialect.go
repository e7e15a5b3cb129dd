package mavlink

import (
	"sync"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// Version is the value of a heartbeat's mavlink_version field.
const Version = 3

// known is built on first use, and only read afterwards. The full ArduPilot
// dialect would decode dozens of streams that nobody looks at.
var known = sync.OnceValue(func() *dialect.ReadWriter {
	rw := &dialect.ReadWriter{Dialect: &dialect.Dialect{Version: Version, Messages: []message.Message{
		&ardupilotmega.MessageEkfStatusReport{}, &common.MessageEstimatorStatus{},
		&ardupilotmega.MessageSimstate{},
		&common.MessageAttitude{},
		&common.MessageCommandAck{},
		&common.MessageCommandInt{},
		&common.MessageCommandLong{},
		&common.MessageDistanceSensor{},
		&common.MessageGlobalPositionInt{},
		&common.MessageGpsGlobalOrigin{},
		&common.MessageGpsRawInt{},
		&common.MessageHeartbeat{},
		&common.MessageMissionAck{},
		&common.MessageMissionItemInt{},
		&common.MessageParamRequestRead{},
		&common.MessageParamSet{},
		&common.MessageParamValue{},
		&common.MessageRequestDataStream{},
		&common.MessageSetGpsGlobalOrigin{},
		&common.MessageSetMode{},
		&common.MessageSetPositionTargetGlobalInt{},
		&common.MessageSimState{},
		&common.MessageStatustext{},
		&common.MessageSysStatus{},
	}}}
	must(rw.Initialize())
	return rw
})

// must stops on errors that only a mistake in the program can cause; no input
// reaches it.
func must(err error) {
	if err != nil {
		panic("mavlink: " + err.Error())
	}
}
