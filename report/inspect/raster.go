package inspect

import (
	"context"
	"math"

	"reefnode/site/geo"
	"reefnode/site/raster"
)

// Raster describes an image. What it lacks is null.
type Raster struct {
	Kind         string      `json:"kind"`
	Format       string      `json:"format"`
	Width        int         `json:"width"`
	Height       int         `json:"height"`
	Bands        int         `json:"bands"`
	EPSG         *int        `json:"epsg"`
	Geotransform *[6]float64 `json:"geotransform"`
	// Swath says that each pixel has its own position, and so there is no geotransform.
	Swath       bool        `json:"swath,omitempty"`
	Centre      *geo.LatLon `json:"centre,omitempty"`
	BandNames   []string    `json:"band_names"`
	Wavelengths []float64   `json:"wavelengths_nm,omitempty"`
	Unit        string      `json:"unit,omitempty"` // of the first band
	BandMeans   []*float64  `json:"band_means"`
	Caveat      string      `json:"caveat,omitempty"`
}

func ofRaster(ctx context.Context, path string, progress func(float64)) (*Raster, error) {
	f, err := raster.OpenContext(ctx, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	f.Progress = progress
	means, err := f.BandMeans()
	if err != nil {
		return nil, err
	}
	r := &Raster{
		Kind: "raster", Format: f.Format, Width: f.Width, Height: f.Height, Bands: len(f.Bands),
		Swath: f.Swath(), Unit: f.Bands[0].Unit, BandMeans: make([]*float64, len(means)), Caveat: f.Caveat,
	}
	if f.EPSG != 0 {
		r.EPSG = &f.EPSG
	}
	if f.Georeferenced {
		r.Geotransform = &f.Transform
	}
	if centre, err := f.Centre(); err == nil {
		r.Centre = &centre
	}
	for b, band := range f.Bands {
		r.BandNames = append(r.BandNames, band.Name)
		if f.Bands[0].Wavelength > 0 {
			r.Wavelengths = append(r.Wavelengths, band.Wavelength)
		}
		if !math.IsNaN(means[b]) {
			r.BandMeans[b] = &means[b]
		}
	}
	return r, nil
}
