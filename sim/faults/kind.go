package faults

// Kind is a kind of fault.
type Kind string

// The kinds. docs/reliability.md says what each does.
const (
	Kill       Kind = "kill"
	Stop       Kind = "stop"
	TornWrite  Kind = "torn write"
	WriteError Kind = "failed writes"
	DiskFull   Kind = "full disk"

	Stall          Kind = "node stalls"
	ClockAhead     Kind = "node's clock leaps"
	ClockBehind    Kind = "node's clock stands"
	Date           Kind = "node's date jumps"
	AutopilotClock Kind = "autopilot's clock jumps"

	LinkLoss   Kind = "MAVLink lost"
	LinkNoise  Kind = "MAVLink corrupted"
	LinkDelay  Kind = "MAVLink delayed"
	ModemLoss  Kind = "thin link lost"
	ModemNoise Kind = "thin link corrupted"

	Reboot         Kind = "autopilot reboots"
	PositionLoss   Kind = "position lost"
	PositionFreeze Kind = "position freezes"
	PositionJump   Kind = "position jumps"

	Takeover Kind = "takeover"
	HandBack Kind = "pilot hands back"
	Order    Kind = "order"
	Label    Kind = "diver's label"

	SpectrometerHang Kind = "spectrometer hangs"
	SpectrometerLie  Kind = "spectrometer lies"
	CameraHang       Kind = "camera hangs"
	CameraLie        Kind = "camera lies"
	RangeHang        Kind = "rangefinder hangs"
	RangeLie         Kind = "rangefinder lies"
	GaugeHang        Kind = "battery monitor hangs"
	GaugeLie         Kind = "battery monitor lies"

	Current     Kind = "current"
	Shoal       Kind = "chart too deep"
	Rock        Kind = "uncharted rock"
	Snag        Kind = "snag"
	Leak        Kind = "leak"
	Sink        Kind = "sinking"
	FlatBattery Kind = "battery fails"
)

// What some kinds do, besides a mode's name or an order's verb.
const (
	bothWays, toNode, toAutopilot = "both ways", "to the node", "to the autopilot"
	disarm                        = "disarm"
	withOrder, withoutOrder       = "with a start order", "with no order"
	stuck, garbled, wild          = "stuck", "garbled", "wild"
)

// span is a range that is drawn from evenly in its logarithm, so that short
// faults are as common as long ones.
type span struct{ least, most float64 }

// recipe says how a kind is drawn.
type recipe struct {
	kind    Kind
	weight  int
	seconds span    // that it lasts; zero for one that happens once
	forGood float64 // the chance that it never ends
	size    span
	unit    string
	signed  bool // the size may be negative
	aimed   bool // it has a bearing
	what    []string
	ends    bool // it will usually end the survey, so it is kept from the first half
	subOnly bool
}

var recipes = []recipe{
	{kind: Kill, weight: 14, seconds: span{0.1, 60}},
	{kind: Stop, weight: 1, seconds: span{1, 20}, ends: true},
	{kind: TornWrite, weight: 6, seconds: span{0.5, 30}},
	{kind: WriteError, weight: 4, seconds: span{2, 60}},
	{kind: DiskFull, weight: 5, seconds: span{3, 180}},
	{kind: Stall, weight: 3, seconds: span{0.5, 30}},
	{kind: ClockAhead, weight: 2, size: span{0.5, 3600}, unit: "s"},
	{kind: ClockBehind, weight: 2, seconds: span{0.5, 30}},
	{kind: Date, weight: 1, size: span{10, 3e8}, unit: "s", signed: true},
	{kind: AutopilotClock, weight: 3, size: span{0.5, 300}, unit: "s", signed: true},
	{kind: LinkLoss, weight: 6, seconds: span{0.5, 60}, what: []string{bothWays, toNode, toAutopilot}},
	{kind: LinkNoise, weight: 6, seconds: span{5, 120}, size: span{2, 60}, unit: "% of frames"},
	{kind: LinkDelay, weight: 4, seconds: span{5, 120}, size: span{0.2, 2.5}, unit: "s"},
	{kind: ModemLoss, weight: 1, seconds: span{5, 120}},
	{kind: ModemNoise, weight: 1, seconds: span{20, 200}, size: span{10, 60}, unit: "% of frames"},
	{kind: Reboot, weight: 2, ends: true},
	{kind: PositionLoss, weight: 7, seconds: span{0.5, 25}, forGood: 0.1},
	{kind: PositionFreeze, weight: 2, seconds: span{0.5, 20}},
	{kind: PositionJump, weight: 5, seconds: span{0.3, 90}, forGood: 0.3, size: span{1, 60}, unit: "m", aimed: true},
	{kind: Takeover, weight: 6, what: []string{"MANUAL", "ALT_HOLD", "POSHOLD", "SURFACE", disarm}},
	{kind: HandBack},
	{kind: Order, weight: 4, what: []string{"hold", "hold", "look", "look", "return", "surface", "start"}},
	{kind: Label, weight: 1},
	{kind: SpectrometerHang, weight: 2, seconds: span{5, 150}, forGood: 0.2},
	{kind: SpectrometerLie, weight: 3, seconds: span{2, 60}, what: []string{stuck, garbled, wild}},
	{kind: CameraHang, weight: 4, seconds: span{10, 150}, forGood: 0.2},
	{kind: CameraLie, weight: 4, seconds: span{10, 90}, what: []string{stuck, garbled}},
	{kind: RangeHang, weight: 2, seconds: span{3, 120}, forGood: 0.2},
	{kind: RangeLie, weight: 3, seconds: span{0.3, 40}, size: span{0.5, 10}, unit: "m", signed: true},
	{kind: GaugeHang, weight: 2, seconds: span{5, 120}, forGood: 0.2},
	{kind: GaugeLie, weight: 2, seconds: span{0.5, 60}, size: span{3, 90}, unit: "%", signed: true},
	{kind: Current, weight: 4, seconds: span{10, 200}, forGood: 0.2, size: span{0.15, 1.3}, unit: "m/s", aimed: true},
	{kind: Shoal, weight: 2, size: span{0.3, 4}, unit: "m"},
	{kind: Rock, weight: 3, size: span{1.5, 8}, unit: "m"},
	{kind: Snag, weight: 2, seconds: span{10, 90}},
	{kind: Leak, weight: 1, ends: true, subOnly: true},
	{kind: Sink, weight: 1, seconds: span{3, 60}, subOnly: true},
	{kind: FlatBattery, weight: 1, ends: true},
}

func recipeOf(k Kind) recipe {
	for _, r := range recipes {
		if r.kind == k {
			return r
		}
	}
	return recipe{kind: k}
}
