package route

import (
	"cmp"
	"io"
)

// MAVLink's numbers.
const (
	ardupilot     = 3
	submarine     = 12
	navWaypoint   = 16
	doChangeSpeed = 178
	noFrame       = 2
	// aboveHome is the frame whose altitude is minus the depth. ArduSub accepts
	// waypoints in the absolute frame, and then skips them.
	aboveHome = 3
)

// Items is how many mission items the autopilot must hold, with its home.
func (r *Route) Items() int { return 1 + len(r.items()) }

// items leaves out home, which QGroundControl uploads as item 0 by itself.
func (r *Route) items() []object {
	var items []object
	add := func(command, frame int, params ...any) object {
		item := object{"type": "SimpleItem", "autoContinue": true, "doJumpId": len(items) + 1, "command": command, "frame": frame, "params": params}
		items = append(items, item)
		return item
	}
	for i, p := range r.Waypoints {
		item := add(navWaypoint, aboveHome, p.Hold, 0, 0, nil, p.At.Lat, p.At.Lon, -p.Depth)
		item["Altitude"], item["AltitudeMode"], item["AMSLAltAboveTerrain"] = -p.Depth, 1, nil
		if i == 0 && r.Speed > 0 {
			add(doChangeSpeed, noFrame, 1, r.Speed, -1, 0, 0, 0, 0)
		}
	}
	return items
}

func (r *Route) writeQGC(w io.Writer) error {
	home, speed := r.Waypoints[0].At, cmp.Or(r.Speed, 1)
	return writeJSON(w, object{
		"fileType": "Plan", "version": 1, "groundStation": "QGroundControl",
		"geoFence":    object{"version": 2, "circles": []any{}, "polygons": []any{}},
		"rallyPoints": object{"version": 2, "points": []any{}},
		"mission": object{
			"version": 2, "firmwareType": ardupilot, "vehicleType": submarine, "globalPlanAltitudeMode": 1,
			"cruiseSpeed": speed, "hoverSpeed": speed, "plannedHomePosition": []float64{home.Lat, home.Lon, 0}, "items": r.items(),
		},
	})
}
