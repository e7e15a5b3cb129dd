package prepare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/prepare/bathy"
	"reefnode/prepare/optics"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// cubeValues is the size, in cells × bands, beyond which a site is worth trimming.
const cubeValues = 16 << 20

// sources are the open inputs that have a place on the ground.
type sources struct {
	priors []*raster.File // the bands that the site keeps
	// infrared is a band that shows land and glint, if the priors have given it up.
	infrared  *raster.File
	depth     *raster.File
	toDepth   float32 // the factor from its values to metres, positive down
	soundings []bathy.Sounding
	boundary  *geo.Area

	opened []*raster.File
}

func (in *sources) close() {
	for _, f := range in.opened {
		f.Close()
	}
}

// open reads the description of each input.
func (in *sources) open(ctx context.Context, s *site.Site, o Options) (err error) {
	hold := func(f *raster.File, err error) (*raster.File, error) {
		if err == nil {
			in.opened = append(in.opened, f)
			f.Progress = func(share float64) { o.report("Reading "+filepath.Base(f.Path), share) }
		}
		return f, err
	}
	paths := raster.Images(o.Priors)
	if len(paths) == 0 {
		paths = o.Priors
	} else if left := len(o.Priors) - len(paths); left > 0 {
		note(s, "Files given as --prior that are masks, headers or metadata are left out: %d.", left)
	}
	for _, path := range paths {
		o.report("Opening "+filepath.Base(path), 0)
		f, err := hold(raster.OpenImage(ctx, path))
		if err != nil {
			return err
		}
		if in.priors = append(in.priors, f); o.KeepClouds {
			f.KeepClouds()
		}
		if f.Product {
			note(s, "The prior is %s.", strings.TrimSuffix(f.Format+"; "+f.Caveat, "; "))
		}
	}
	if o.Depth != "" {
		if in.depth, err = hold(raster.OpenContext(ctx, o.Depth)); err == nil && in.depth.Format == raster.CORAL && len(in.depth.Bands) > 2 {
			in.depth, err = hold(raster.OpenContext(ctx, o.Depth+raster.DepthPart))
		}
		if err != nil {
			return err
		}
	}
	if o.Boundary != "" || o.KeepOuts != nil {
		if in.boundary, err = geo.ReadBoundary(o.Boundary, o.KeepOuts...); err != nil {
			return err
		}
		s.Notes = append(s.Notes, in.boundary.Notes...)
	}
	return nil
}

// bounded reports whether there is an area to stay within, and not only keep-outs.
func (in *sources) bounded() bool { return in.boundary != nil && len(in.boundary.Polygons) > 0 }

// note records, once, something that was assumed or done on the user's behalf.
func note(s *site.Site, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// label gives the priors' bands the wavelengths that their files omit. It returns
// the options without --wavelengths if that is what those were for.
func (in *sources) label(o Options) (Options, error) {
	var all, bare []*raster.Band
	for _, f := range in.priors {
		for i := range f.Bands {
			if all = append(all, &f.Bands[i]); f.Bands[i].Wavelength == 0 {
				bare = append(bare, &f.Bands[i])
			}
		}
	}
	nm, flag := o.PriorWavelengths, "--prior-wavelengths"
	if nm == nil && o.Wavelengths != nil && o.Own.Encoder.Path+o.Own.Unmixer.Path == "" &&
		(o.Library == "" || len(o.Wavelengths) == len(bare) || len(o.Wavelengths) == len(all)) {
		nm, flag, o.Wavelengths = o.Wavelengths, "--wavelengths", nil
	}
	switch len(nm) {
	case 0:
		return o, nil
	case len(all):
		bare = all
	case len(bare):
	default:
		return o, fmt.Errorf("%s gives %d wavelengths, but the priors have %d bands, %d of them without one", flag, len(nm), len(all), len(bare))
	}
	for i, band := range bare {
		if band.Wavelength = nm[i]; nm[i] != 0 && !(nm[i] >= 100 && nm[i] <= 1e5) {
			return o, fmt.Errorf("%s: %g is not in nm (give 0 for a band that is not light)", flag, nm[i])
		}
	}
	return o, nil
}

// trim leaves out the light that does not reach the seabed, where the user did not
// pick the bands: from a satellite's product, and from a cube too large to keep.
func (in *sources) trim(s *site.Site) {
	dry := func(b raster.Band) bool { return b.Wavelength > optics.LastVisible }
	if !slices.ContainsFunc(in.priors, func(f *raster.File) bool {
		return slices.ContainsFunc(f.Bands, func(b raster.Band) bool { return b.Wavelength > 0 && !dry(b) })
	}) {
		return
	}
	var kept, spare []*raster.File
	var nm []float64
	for _, f := range in.priors {
		cube := len(f.Bands) > 16 && s.Grid.Cells() > cubeValues/len(f.Bands)
		var wet []int
		for i, band := range f.Bands {
			if dry(band) && (f.Product || cube) {
				spare, nm = append(spare, f.Select([]int{i})), append(nm, band.Wavelength)
			} else {
				wet = append(wet, i)
			}
		}
		if len(wet) == len(f.Bands) {
			kept = append(kept, f)
		} else if wet != nil {
			kept = append(kept, f.Select(wet))
		}
	}
	if in.priors = kept; spare != nil {
		note(s, "%d bands beyond %d nm do not see the seabed, and are left out.", len(spare), optics.LastVisible)
	}
	if i := optics.Infrared(nm); i >= 0 {
		in.infrared = spare[i]
	}
}

// read resamples every band of some rasters.
func read(g geo.Grid, files ...*raster.File) (bands []site.Band, err error) {
	for _, f := range files {
		if f == nil {
			continue
		}
		layers, err := f.Mean(g)
		if err != nil {
			return nil, err
		}
		for b, values := range layers {
			name := f.Bands[b].Name
			if name == "" {
				name = fmt.Sprintf("%s:%d", filepath.Base(f.Path), b+1)
			}
			bands = append(bands, site.Band{Name: name, Wavelength: f.Bands[b].Wavelength, Values: values})
		}
	}
	return bands, nil
}
