package raster

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"reefnode/site/geo"
)

const (
	wgs84 = "EPSG:4326"

	// footprintSteps is the number of intervals along each side at which a
	// reprojected raster is measured.
	footprintSteps = 64

	// zoneReach is how far from its meridian, in degrees, a UTM zone is used.
	zoneReach = 30
)

// Centre is the position of the middle of the raster.
func (f *File) Centre() (geo.LatLon, error) {
	if f.swath != nil {
		return f.swath.centre, nil
	}
	places, err := f.locate([]geo.XY{f.middle()})
	if err != nil {
		return geo.LatLon{}, f.fault(err)
	}
	return places[0], nil
}

// Footprint returns the box around the raster and the side of a square with a
// pixel's area, in the metres of a UTM system. They are exact if that is the
// file's own. Of a raster far wider than a zone, the box holds the part within
// 30 degrees of the zone's meridian.
func (f *File) Footprint(epsg int) (lo, hi geo.XY, pixel float64, err error) {
	if f.swath != nil {
		lo, hi, _, err = f.placed().Footprint(epsg)
		return lo, hi, f.swath.pixel, err
	}
	zone, err := f.zone(epsg)
	if err != nil {
		return lo, hi, 0, f.fault(err)
	}
	w, h := float64(f.Width), float64(f.Height)
	if zone == f.projection {
		lo, hi = geo.Bounds([]geo.XY{f.toMap(geo.XY{}), f.toMap(geo.XY{X: w}), f.toMap(geo.XY{Y: h}), f.toMap(geo.XY{X: w, Y: h})})
		return lo, hi, math.Sqrt(math.Abs(f.determinant())), nil
	}

	m := f.middle()
	pixels := []geo.XY{m, {X: m.X + 1, Y: m.Y}, {X: m.X, Y: m.Y + 1}}
	for row := range footprintSteps + 1 {
		for column := range footprintSteps + 1 {
			pixels = append(pixels, geo.XY{X: w * float64(column) / footprintSteps, Y: h * float64(row) / footprintSteps})
		}
	}
	places, err := f.locate(pixels)
	if err != nil {
		return lo, hi, 0, f.fault(err)
	}
	meridian := zone.Inverse(geo.XY{X: 500e3, Y: 5000e3}).Lon
	var points []geo.XY
	for _, p := range places[3:] {
		if p.Check() == nil {
			p.Lon = meridian + max(-zoneReach, min(zoneReach, math.Remainder(p.Lon-meridian, 360)))
			points = append(points, zone.Forward(p))
		}
	}
	lo, hi = geo.Bounds(points)
	if math.Abs(math.Remainder(places[0].Lon-meridian, 360)) > zoneReach {
		zone, _ = geo.ByEPSG(geo.UTMZone(places[0]))
	}
	o, a, b := zone.Forward(places[0]), zone.Forward(places[1]), zone.Forward(places[2])
	return lo, hi, math.Sqrt(math.Abs((a.X-o.X)*(b.Y-o.Y) - (a.Y-o.Y)*(b.X-o.X))), nil
}

// zone returns the projection of a UTM system that f can be placed in.
func (f *File) zone(epsg int) (geo.Projection, error) {
	if !geo.IsUTM(epsg) {
		return nil, fmt.Errorf("cannot be placed in EPSG:%d, which is not a UTM zone", epsg)
	}
	zone, _ := geo.ByEPSG(epsg)
	return zone, f.checkPlaced()
}

// checkPlaced says why f's pixels have no place on the Earth, or returns nil.
func (f *File) checkPlaced() error {
	if !f.Georeferenced {
		return errors.New("is not georeferenced")
	}
	if corner := f.toPixel(f.toMap(geo.XY{})); math.IsNaN(corner.X+corner.Y) || math.IsInf(f.determinant(), 0) {
		return fmt.Errorf("its geotransform %v is not usable", f.Transform)
	}
	if f.foreign && f.wkt == "" {
		if err := f.askSystem(); err != nil {
			return fmt.Errorf("its coordinate system is not UTM, geographic or Web Mercator on WGS 84, so it needs GDAL: %w", err)
		}
	}
	if f.projection == nil && !f.foreign {
		return errors.New("is not georeferenced: it has no coordinate system")
	}
	return nil
}

func (f *File) middle() geo.XY { return geo.XY{X: float64(f.Width) / 2, Y: float64(f.Height) / 2} }

func (f *File) determinant() float64 {
	return f.Transform[1]*f.Transform[5] - f.Transform[2]*f.Transform[4]
}

// toMap takes a fractional column and row to the file's own coordinates.
func (f *File) toMap(p geo.XY) geo.XY {
	t := &f.Transform
	return geo.XY{X: t[0] + p.X*t[1] + p.Y*t[2], Y: t[3] + p.X*t[4] + p.Y*t[5]}
}

// toPixel undoes toMap.
func (f *File) toPixel(p geo.XY) geo.XY {
	t := &f.Transform
	x, y := p.X-t[0], p.Y-t[3]
	return geo.XY{X: (x*t[5] - y*t[2]) / f.determinant(), Y: (y*t[1] - x*t[4]) / f.determinant()}
}

// locate returns the positions of points given as columns and rows. The first
// must be on the Earth; the others may be NaN.
func (f *File) locate(pixels []geo.XY) ([]geo.LatLon, error) {
	if err := f.checkPlaced(); err != nil {
		return nil, err
	}
	points := make([]geo.XY, len(pixels))
	for i, p := range pixels {
		points[i] = f.toMap(p)
	}
	projection := f.projection
	if f.foreign {
		if err := geo.Transform(points, f.wkt, wgs84); err != nil {
			return nil, err
		}
		projection, _ = geo.ByEPSG(4326)
	}
	places := make([]geo.LatLon, len(points))
	for i, p := range points {
		places[i] = projection.Inverse(p)
	}
	if places[0].Check() != nil {
		return nil, fmt.Errorf("its coordinates %.10g do not fit its coordinate system", f.toMap(pixels[0]))
	}
	return places, nil
}

// reproject takes points near one another from a zone to the file's own system.
func (f *File) reproject(points []geo.XY, zone geo.Projection) error {
	projection := f.projection
	if f.foreign {
		projection, _ = geo.ByEPSG(4326)
	}
	for i, p := range points {
		points[i] = projection.Forward(zone.Inverse(p))
	}
	if f.foreign {
		if err := geo.Transform(points, wgs84, f.wkt); err != nil {
			return err
		}
	}
	// Where x wraps round the Earth, take the turn that is nearest the raster.
	period := f.period()
	if period == 0 {
		return nil
	}
	nearest := func(x, to float64) float64 { return x - period*math.Round((x-to)/period) }
	anchor := nearest(points[len(points)/2].X, f.toMap(f.middle()).X)
	for i := range points {
		points[i].X = nearest(points[i].X, anchor)
	}
	return nil
}

// period is the Earth's circumference along x, or 0 if x does not go round it.
func (f *File) period() float64 {
	switch {
	case geo.IsGeographic(f.EPSG) || strings.HasPrefix(f.wkt, "GEOGCRS"):
		return 360
	case f.EPSG == 3857:
		return 2 * f.projection.Forward(geo.LatLon{Lon: 180}).X
	}
	return 0
}

// InFeet reports whether the raster's coordinates are in feet. It knows only once
// the raster has been placed, as by [File.Footprint].
func (f *File) InFeet() bool {
	_, axes, _ := strings.Cut(f.wkt, "CS[Cartesian")
	return strings.Contains(strings.ToLower(axes), "foot")
}
