package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reefnode/internal/gdal"
)

// openWithGDAL describes a file that the readers here cannot read.
func (f *File) openWithGDAL(reason needsGDAL) error {
	info, err := f.askGDAL()
	switch {
	case errors.Is(err, gdal.ErrMissing):
		return fmt.Errorf("reading %w needs GDAL: %w", reason, err)
	case err != nil:
		return fmt.Errorf("not a raster that can be read, or truncated (%w): %w", reason, err)
	case len(info.Bands) == 0 && len(info.Metadata.Subdatasets) > 0 && info.DriverShortName == "netCDF":
		return f.openVariables(subdatasetNames(info))
	case len(info.Bands) == 0 && len(info.Metadata.Subdatasets) > 0:
		return fmt.Errorf("holds several rasters; extract one with gdal_translate: %.300s", strings.Join(subdatasetNames(info), ", "))
	}
	if err := f.describe(info); err != nil {
		return err
	}
	// Most formats reveal that they are truncated when their last pixel is read.
	last := image.Rect(f.Width-1, f.Height-1, f.Width, f.Height)
	return f.pixels.read(newWindow(last, len(f.Bands), new([]float32)))
}

// describe takes GDAL's account of the file.
func (f *File) describe(info *gdalInfo) error {
	if err := f.setSize(info.Size[0], info.Size[1], uint64(len(info.Bands))); err != nil {
		return err
	}
	f.Format = strings.Replace(info.DriverShortName, "GTiff", "GeoTIFF", 1)
	f.Georeferenced = copy(f.Transform[:], info.GeoTransform) == len(f.Transform)
	if f.setWKT(info.CoordinateSystem.WKT); info.degrees && f.Georeferenced {
		f.setSystem(4326)
	}
	for i, band := range info.Bands {
		if strings.HasPrefix(band.Type, "C") {
			return errComplex
		}
		var metadata []keyValue
		for _, domain := range []string{"", "IMAGERY"} {
			items, _ := band.Metadata[domain].(map[string]any)
			for key, value := range items {
				metadata = append(metadata, keyValue{key, fmt.Sprint(value)})
			}
		}
		f.Bands[i] = Band{Name: band.Description, Unit: band.Unit}
		f.Bands[i].setWavelength(metadata)
	}
	first := info.Bands[0]
	f.counts = !strings.HasPrefix(first.Type, "Float") && (first.Scale == nil || *first.Scale == 1) && (first.Offset == nil || *first.Offset == 0)
	f.pixels = translated{f, image.Pt(max(1, first.Block[0]), max(1, first.Block[1]))}
	return f.checkClassicNetCDF(info)
}

func subdatasetNames(info *gdalInfo) []string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(info.Metadata.Subdatasets)) {
		if name := info.Metadata.Subdatasets[key]; strings.HasSuffix(key, "_NAME") {
			names = append(names, name[strings.LastIndex(name, ":")+1:])
		}
	}
	return names
}

var typeBits = regexp.MustCompile(`\d+`)

// checkClassicNetCDF refuses an uncompressed netCDF file too short for its
// pixels, which GDAL would pad with zeros.
func (f *File) checkClassicNetCDF(info *gdalInfo) error {
	var magic [3]byte
	if _, err := f.data.ReadAt(magic[:], 0); err != nil || string(magic[:]) != "CDF" {
		return err
	}
	bits, _ := strconv.Atoi(typeBits.FindString(info.Bands[0].Type))
	need := uint64(f.Width*f.Height) * uint64(len(f.Bands)*max(bits/8, 1))
	stat, err := f.data.Stat()
	if err == nil && uint64(stat.Size()) < need {
		return truncated(stat.Size(), need)
	}
	return err
}

// translated has gdal_translate write each window to a temporary raw file.
type translated struct {
	*File
	block image.Point
}

func (t translated) grain() image.Point { return t.block }

func (t translated) read(w window) error {
	input, err := t.gdalInput()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "reefnode-raster-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// A band's mask is GDAL's verdict on its no-data value, alpha and mask files.
	options := fmt.Sprintf("-q -of ENVI -co INTERLEAVE=BSQ -ot Float32 -unscale -srcwin %d %d %d %d", w.Min.X, w.Min.Y, w.Dx(), w.Dy())
	args := strings.Fields(options)
	var wanted [][]float32
	for i, values := range w.bands {
		if values != nil {
			wanted, args = append(wanted, values), append(args, "-b", strconv.Itoa(i+1), "-b", "mask,"+strconv.Itoa(i+1))
		}
	}
	if wanted == nil {
		return nil
	}
	path := filepath.Join(dir, "window.img")
	if _, err := gdal.RunContext(t.ctx, "gdal_translate", nil, slices.Concat(args, input, []string{path})...); err != nil {
		return fmt.Errorf("truncated or damaged: %w", err)
	}
	data, err := os.Open(path)
	if err != nil {
		return err
	}
	defer data.Close()

	part := File{Width: w.Dx(), Height: w.Dy(), Bands: make([]Band, 2*len(wanted))}
	raw, err := part.rawBlocks(data, sampleType{floating, 4}, "bsq", 0)
	if err != nil {
		return err
	}
	raw.bigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	mask := make([]float32, (w.Dy()-1)*w.stride+w.Dx())
	for band, values := range wanted {
		pair := window{part.bounds(), w.stride, append(make([][]float32, 2*band), values, mask)}
		if err := raw.read(pair); err != nil {
			return err
		}
		for y := range w.Dy() {
			for i := y * w.stride; i < y*w.stride+w.Dx(); i++ {
				if mask[i] == 0 {
					values[i] = nan
				}
			}
		}
	}
	return nil
}
