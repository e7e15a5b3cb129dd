package track

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"reefnode/site/geo"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// swim heads east across the antimeridian for 20 minutes, with a gap in the tenth.
func swim() *Track {
	t := &Track{Name: "dive.gpx"}
	for s := 0; s <= 1200; s += 5 {
		if s <= 540 || s >= 600 {
			t.Fixes = append(t.Fixes, Fix{Time: noon.Add(time.Duration(s) * time.Second), At: geo.LatLon{Lat: -17, Lon: 179.99999 + float64(s)*5e-6}.Wrapped()})
		}
	}
	return t
}

func stamps(t *testing.T, texts ...string) []Stamp {
	all := make([]Stamp, len(texts))
	for i, text := range texts {
		var err error
		if all[i], err = ParseStamp(text, false); err != nil && text != "" {
			t.Fatal(err)
		}
	}
	return all
}

func TestEveryWayOfWritingATimeGivesOnePlace(t *testing.T) {
	brisbane, err := ParseZone("Australia/Brisbane")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"2026-03-04T12:00:03Z", "2026-03-04 22:00:03.000+10:00", "2026-03-04T06:30:03-0530", "2026-03-04 12:00:03 UTC", "Wed Mar 04 22:00:03 GMT+10:00 2026",
		"1772625603", "1772625603000", "1.772625603e15", "2026:03:04 22:00:03", "04/03/2026 22:00:03", "3/4/26 10:00:03 PM", "04.03.2026 22:00:03,0",
		"22:00:03", "12:00:03Z", "Wed Mar 04 22:00:03 EST 2026", "4-Mar-2026 22:00:03", "46085.91670139",
	} {
		places, _, err := Placer{Track: swim(), Zone: brisbane}.Place(stamps(t, text))
		if err != nil || places[0].Err != nil || math.Abs(places[0].At.Lon+179.999995) > 1e-9 {
			t.Errorf("%s: got %v, %v", text, places, err)
		}
	}
	for _, text := range []string{"12.5", "2026-03-04", "2026-13-04 10:00", "25:00", "noon"} {
		if _, err := ParseStamp(text, false); err == nil {
			t.Errorf("took %q for a time", text)
		}
	}
}

func TestGapsAndEndsAreNotBridged(t *testing.T) {
	all := stamps(t, "12:09:00Z", "12:09:30Z", "12:20:01Z", "", "12:20:00Z")
	places, note, err := Placer{Track: swim()}.Place(all)
	for i, want := range []error{nil, InGap, Outside, NoTime, nil} {
		if err != nil || !errors.Is(places[i].Err, want) || !strings.HasPrefix(note, "2 of 5") {
			t.Fatalf("got %v, %q, %v", places, note, err)
		}
	}
	if places, _, _ = (Placer{Track: swim(), MaxGap: time.Minute}).Place(all); places[1].Err != nil {
		t.Errorf("with a longer gap allowed: %v", places)
	}
}

func TestClocksAreNotGuessed(t *testing.T) {
	for _, c := range []struct {
		p           Placer
		times, want string
	}{
		{Placer{}, "12:01:00,12:19:00", "taken as UTC"},
		{Placer{}, "22:01:00,22:19:00", "give --time-zone (they fit the track best in +10:00)"},
		{Placer{}, "2021-01-01 12:01:00", "none would put them on the track"},
		{Placer{}, "13:01:00Z,13:19:00Z", "100% would be with --clock-offset -1h"},
		{Placer{Offset: new(-time.Hour)}, "13:01:00Z,13:19:00Z", "2 of 2 placed"},
		{Placer{Offset: new(time.Duration)}, "13:01:00Z", "from 2026-03-04 12:00:00 UTC to"},
		{Placer{}, "12:09:30Z", "--max-gap"},
		{Placer{}, "12:01Z", "a minute out"},
	} {
		c.p.Track = swim()
		if _, note, err := c.p.Place(stamps(t, strings.Split(c.times, ",")...)); !strings.Contains(fmt.Sprint(note, err), c.want) {
			t.Errorf("%s: got %q, %v; want %s", c.times, note, err, c.want)
		}
	}
	// On a long track, several zones fit.
	long := &Track{}
	for minute := range 240 {
		long.Fixes = append(long.Fixes, Fix{Time: noon.Add(time.Duration(minute) * time.Minute)})
	}
	if _, _, err := (Placer{Track: long}).Place(stamps(t, "13:30:00")); err == nil || !strings.Contains(err.Error(), "--time-zone") {
		t.Errorf("on a long track: %v", err)
	}
}

func TestJoinRefusesTwoPlacesAtOnce(t *testing.T) {
	a := swim()
	if all, err := Join(&Track{Fixes: a.Fixes[100:]}, &Track{Fixes: a.Fixes[:101]}); err != nil || len(all.Fixes) != len(a.Fixes) {
		t.Errorf("two halves: %v", err)
	}
	if _, err := Join(a, a); err == nil || !strings.Contains(err.Error(), "overlaps") {
		t.Errorf("two at once: %v", err)
	}
	if _, err := Join(&Track{Fixes: append(a.Fixes, a.Fixes[9])}); err == nil || !strings.Contains(err.Error(), "steps back") {
		t.Errorf("a step back: %v", err)
	}
}

const gpx = `<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1"><wpt lat="1" lon="1"><time>2026-03-04T12:00:00Z</time></wpt><trk>
<trkseg><trkpt lat="-17.2" lon="178"><time>2026-03-04T22:10:00+10:00</time></trkpt><trkpt lat="0" lon="0"><time>2026-03-04T12:11:00Z</time></trkpt></trkseg>
<trkseg><trkpt lat="-17.1" lon="178"><time>2026-03-04T12:00:00</time></trkpt><trkpt lat="-17" lon="178"/></trkseg></trk></gpx>`

func TestGPX(t *testing.T) {
	var got Track
	if err := got.parseGPX([]byte(gpx)); err != nil || len(got.Fixes) != 2 || got.Fixes[0].At.Lat != -17.1 || got.end().Sub(noon) != 10*time.Minute {
		t.Errorf("got %v, %v", got, err)
	}
	for size := range len(gpx) {
		if new(Track).parseGPX([]byte(gpx[:size])) == nil {
			t.Errorf("took %d bytes for a whole file", size)
		}
	}
}

func FuzzTimesAndGPX(f *testing.F) {
	for _, text := range []string{gpx, "3/4/26 10:00:03 PM", "Wed Mar 04 22:00:03 GMT+10:00 2026", "1772625603"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_ = new(Track).parseGPX([]byte(text))
		if stamp, err := ParseStamp(text, false); err == nil {
			if places, _, err := (Placer{Track: swim()}).Place([]Stamp{stamp}); err == nil && places[0].At.Lat != -17 {
				t.Errorf("%q is at %v", text, places)
			}
		}
	})
}
