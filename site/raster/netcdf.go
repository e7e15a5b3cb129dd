package raster

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"path"
	"slices"
	"strings"

	"reefnode/internal/gdal"
)

// CORAL is the format of the spectra in a CORAL file.
const CORAL = "CORAL Level-2"

// The parts of a CORAL Level-2 file, to follow its path.
const (
	SpectraPart = ":Rb"
	CoverPart   = ":cover"
	DepthPart   = ":depth"
)

var (
	coralClasses = []string{"coral", "algae", "sand"}
	// coralWavelengths names the variable that has each cube's wavelengths.
	coralWavelengths = map[string]string{"Rb": "benthic_wavelength", "Kd": "benthic_wavelength", "Rsw": "wavelength"}
)

// openNamed opens a variable of the netCDF file at f.dataPath.
func (f *File) openNamed(name string) (err error) {
	if f.data, err = os.Open(f.dataPath); err != nil {
		return err
	}
	info, err := f.askGDAL()
	switch {
	case errors.Is(err, gdal.ErrMissing):
		return fmt.Errorf("reading netCDF needs GDAL: %w", err)
	case err != nil:
		return fmt.Errorf("not a netCDF file that can be read, or truncated: %w", err)
	case info.DriverShortName != "netCDF" || len(info.Metadata.Subdatasets) == 0:
		return errors.New("is not a netCDF file of several variables, such as CORAL's")
	}
	f.variable = name
	return f.openVariables(subdatasetNames(info))
}

// openVariables makes f the variable that it names, or else CORAL's benthic
// reflectance, from among those listed.
func (f *File) openVariables(listed []string) error {
	find := func(name string) string {
		i := slices.IndexFunc(listed, func(full string) bool { return full == name || strings.EqualFold(path.Base(full), name) })
		if i < 0 {
			return ""
		}
		return listed[i]
	}
	names := []string{cmp.Or(f.variable, SpectraPart[1:])}
	if names[0] == CoverPart[1:] && find(names[0]) == "" {
		names = coralClasses
	}
	for i, name := range names {
		if names = slices.Clone(names); find(name) == "" && f.variable == "" {
			return fmt.Errorf("holds several rasters; add a colon and the name of one: %.300s", strings.Join(listed, ", "))
		} else if names[i] = find(name); names[i] == "" {
			return fmt.Errorf("it has no variable %s, only %.300s", name, strings.Join(listed, ", "))
		}
	}
	layers, err := f.variables(names...)
	if err != nil {
		return err
	}
	first, data := layers[0].view(), f.data
	*f = *first
	f.data, f.pixels, f.Bands = data, joined(layers), nil
	for _, layer := range layers {
		if f.Bands = append(f.Bands, layer.Bands...); len(layer.Bands) == 1 {
			f.Bands[len(f.Bands)-1].Name = path.Base(layer.variable)
		}
	}
	if name := coralWavelengths[path.Base(first.variable)]; name != "" {
		f.Format = CORAL
		f.readWavelengths("/sensor_band_parameters/" + name)
	}
	lon, lat := cmp.Or(find("longitude"), find("lon")), cmp.Or(find("latitude"), find("lat"))
	if lon == "" || lat == "" || f.Georeferenced && f.checkPlaced() == nil {
		return nil
	}
	return f.readPositions(lon, lat)
}

// variables describes variables that must be of one size.
func (f *File) variables(names ...string) (layers []*File, err error) {
	for _, name := range names {
		v := &File{Path: f.Path, dataPath: f.dataPath, variable: name, data: f.data, ctx: f.ctx, limit: f.limit}
		info, err := v.askGDAL()
		if err == nil {
			err = v.describe(info)
		}
		if err != nil {
			return nil, fmt.Errorf("its variable %s: %w", name, err)
		}
		if layers = append(layers, v); v.bounds() != layers[0].bounds() {
			return nil, fmt.Errorf("its variables %s and %s differ in size", names[0], name)
		}
	}
	return layers, nil
}

// readWhole reads variables of one band each, which must be of a given size.
func (f *File) readWhole(size image.Point, names ...string) ([][]float32, error) {
	layers, err := f.variables(names...)
	if err != nil {
		return nil, err
	}
	if got := layers[0].bounds().Size(); got != size || slices.ContainsFunc(layers, func(v *File) bool { return len(v.Bands) > 1 }) {
		return nil, fmt.Errorf("its variable %s is %d x %d, not %d x %d", names[0], got.X, got.Y, size.X, size.Y)
	}
	w := newWindow(layers[0].bounds(), len(layers), new([]float32))
	return w.bands, joined(layers).read(w)
}

// readWavelengths leaves the bands without wavelengths if the variable does not fit them.
func (f *File) readWavelengths(name string) {
	if values, err := f.readWhole(image.Pt(len(f.Bands), 1), name); err == nil {
		for i, v := range values[0] {
			f.Bands[i].setWavelength([]keyValue{{"wavelength", fmt.Sprint(v)}})
		}
	}
}

func (f *File) readPositions(lon, lat string) error {
	if float64(f.Width)*float64(f.Height) > maxSwath {
		return fmt.Errorf("%d x %d pixels is beyond the limit of %d with positions of their own", f.Width, f.Height, maxSwath)
	}
	positions, err := f.readWhole(f.bounds().Size(), lon, lat)
	if err == nil {
		f.Georeferenced, f.Transform = false, [6]float64{}
		f.swath, err = newSwath(f.Width, positions[0], positions[1])
	}
	return err
}

// joined reads rasters of one size as the bands of one.
type joined []*File

func (j joined) grain() image.Point { return j[0].pixels.grain() }

func (j joined) read(w window) error {
	rest := w.bands
	for _, f := range j {
		n := min(len(f.Bands), len(rest))
		if err := f.pixels.read(window{w.Rectangle, w.stride, rest[:n]}); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}
