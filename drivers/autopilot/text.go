package autopilot

import (
	"math"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
)

// Severity runs from 0, emergency, to 7, debug.
type Severity int

// The severities in use. Ground stations read out a Warning or worse.
const (
	Critical Severity = 2
	Warning  Severity = 4
	Notice   Severity = 5
)

const textSize = 50 // bytes in one STATUSTEXT

// Tell shows a line on the ground station. A long one goes in numbered pieces,
// the last of which must be short, even if empty.
func (d *Driver) Tell(s Severity, text string) {
	m := common.MessageStatustext{Severity: common.MAV_SEVERITY(s)}
	if len(text) > textSize {
		d.textID = d.textID%math.MaxUint16 + 1 // 0 means "in one piece"
		m.Id = d.textID
		for ; len(text) >= textSize; m.ChunkSeq++ {
			m.Text, text = text[:textSize], text[textSize:]
			d.out.Encode(&m)
		}
	}
	m.Text = text
	d.out.Encode(&m)
}
