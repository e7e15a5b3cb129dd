"""Reads NMEA sentences with pynmea2, and prints what each says as a line of JSON."""

import json
import sys

import pynmea2  # type: ignore[import-not-found,unused-ignore]

METRES = 1852


def place(lat: str, north: str, lon: str, east: str) -> dict[str, float]:
    return {
        "lat": pynmea2.dm_to_sd(lat) * {"N": 1, "S": -1}[north],
        "lon": pynmea2.dm_to_sd(lon) * {"E": 1, "W": -1}[east],
    }


for line in sys.stdin:
    s = pynmea2.parse(line, check=True)
    said: dict[str, object] = {"Kind": s.sentence_type}
    if s.sentence_type == "WPL":
        said |= {"Name": s.waypoint_id, "To": place(s.lat, s.lat_dir, s.lon, s.lon_dir)}
    elif s.sentence_type == "RMB":
        said |= {
            "Name": s.dest_waypoint_id,
            "To": place(s.dest_lat, s.dest_lat_dir, s.dest_lon, s.dest_lon_dir),
            "Bearing": float(s.dest_true_bearing),
            "Range": METRES * float(s.dest_range),
            "OffTrack": METRES * float(s.cross_track_error) * {"L": 1, "R": -1}[s.cte_correction_dir],
            "Arrived": s.arrival_alarm == "A",
            "Live": s.is_valid,
        }
    else:
        said |= {
            "Name": s.waypoint_name,
            "To": place(s.lat_next, s.lat_next_direction, s.lon_next, s.lon_next_direction),
            "Bearing": float(s.true_track or 0),
            "Magnetic": float(s.mag_track) if s.mag_track else None,
            "Range": METRES * float(s.range_next or 0),
            "Live": bool(s.true_track),
            "Time": s.timestamp.strftime("%H:%M:%S"),
        }
    print(json.dumps(said))
