package tablet

import (
	"errors"

	"reefnode/node"
	"reefnode/site/geo"
)

// suits refuses settings that cannot work with the site, or with the mission,
// which may be that of a survey being resumed. It warns of what a diver must know.
func (o Options) suits(n *node.Node) error {
	m, placed := n.Mission, o.Position != ""
	switch {
	case m.Swims() && !placed && m.Entry == geo.LatLon{} && m.Recovery == geo.LatLon{} && !n.Resumed:
		return errors.New("a swim needs --position, or --start to say where it begins")
	case !m.Swims() && (o.Guidance != "" || o.AutoStart):
		return errors.New("--guidance and --auto-start need a swim: give --time")
	case !m.Swims() && !placed && o.Spectrometer.URL != "":
		return errors.New("nothing would place the spectra: give --position, or --time for a swim")
	case !m.Swims() && !placed && o.Link.URL == "" && !n.Resumed:
		return errors.New("give --link to follow a vehicle, --time for a swim, or --position to log by eye")
	case o.Spectrometer.Calibration != "" && n.Site.Chart == nil:
		return errors.New("counts are corrected by the charted depth, and the site has none: prepare it with --depth or --assume-depth")
	case !m.Swims():
		return nil
	}
	o.Log.Warn("this is not a dive computer: it knows nothing of your depth, gas or decompression, and --time must leave room for the ascent")
	if n.Site.Chart == nil {
		o.Log.Warn("the site has no depth: stations may be at any depth, and routes may cross land, unless the site's boundary keeps them out")
	}
	return nil
}
