package raster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"

	"reefnode/internal/whole"
	"reefnode/site/geo"
)

// Limits on a raster, far above a full satellite scene or a flight line.
const (
	maxSide   = 1 << 20
	maxBands  = 4096
	maxValues = 1 << 35 // width × height × bands
	maxText   = 8 << 20 // bytes of a header or sidecar
)

// File is an open raster.
type File struct {
	Path          string
	Format        string // "GeoTIFF", "ENVI", a product's name or that of GDAL's driver
	Width, Height int
	Bands         []Band
	EPSG          int        // 0 if the coordinate system is missing or has no code
	Transform     [6]float64 // GDAL's order
	Georeferenced bool       // Transform is set; the coordinate system may still be missing
	Product       bool       // it is from a satellite's download, scaled and masked
	Caveat        string     // what a user should know of it, as a phrase; mostly empty
	// Legend names the values of a class map, or is nil.
	Legend map[int]string

	// Progress, if set, hears what share of a long read is done.
	Progress func(share float64)

	ctx        context.Context
	dataPath   string  // differs from Path when that is an ENVI header
	within     stretch // has a size if the data is inside an archive
	variable   string  // of a netCDF file that has several
	owned      []io.Closer
	counts     bool   // its values are whole numbers, as stored
	swath      *swath // set if each pixel has its own position
	data       *os.File
	pixels     source
	limit      int            // values read at once
	projection geo.Projection // nil if the system is missing or foreign
	foreign    bool           // the file has a system that only GDAL knows
	wkt        string         // GDAL's description of it, once asked for
}

// Band describes one layer of a raster.
type Band struct {
	Name, Unit string
	Wavelength float64 // nm, 0 if unknown
}

// source supplies pixel values.
type source interface {
	// read fills w from the first len(w.bands) bands, skipping those that are nil.
	read(w window) error
	// grain is the size of the blocks that can only be read whole.
	grain() image.Point
}

// window holds a rectangle of pixels; rows of a band lie stride values apart.
type window struct {
	image.Rectangle
	stride int
	bands  [][]float32
}

func (w window) offset(x, y int) int { return (y-w.Min.Y)*w.stride + x - w.Min.X }

// needsGDAL names what a sound file uses that only GDAL reads.
type needsGDAL string

func (n needsGDAL) Error() string { return string(n) }

// Open reads the description of a raster. The path is one of:
//
//   - a file; for ENVI, either the data or its header
//   - a Landsat or Sentinel-2 product's folder, archive or metadata
//   - FILE:1,2,3 for some of its bands
//   - FILE.nc:NAME for a variable; "cover" is CORAL's coral, algae and sand
func Open(path string) (*File, error) { return OpenContext(context.Background(), path) }

// OpenContext is [Open] for a file whose reading stops when ctx does.
func OpenContext(ctx context.Context, path string) (*File, error) {
	f := &File{Path: path, dataPath: path, ctx: ctx, limit: windowValues}
	info, err := os.Stat(path)
	if colon := strings.LastIndex(path, ":"); err != nil && colon > 1 {
		if _, missing := os.Stat(path[:colon]); missing == nil {
			return f.openPart(path[:colon], path[colon+1:])
		}
	}
	switch {
	case err != nil:
		return nil, whole.Blame(path, err)
	case isProduct(info):
		return f.opened(f.openProduct(""))
	}
	return f.opened(f.openFile())
}

// opened returns f if there was no error, and otherwise closes it.
func (f *File) opened(err error) (*File, error) {
	if err != nil {
		f.Close()
		return nil, f.fault(err)
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() error {
	for _, part := range slices.Backward(f.owned) {
		part.Close()
	}
	if f.data == nil {
		return nil
	}
	return f.data.Close()
}

func (f *File) openFile() error {
	err := f.openNative()
	if reason, ok := errors.AsType[needsGDAL](err); ok {
		*f = File{Path: f.Path, dataPath: f.dataPath, within: f.within, variable: f.variable, data: f.data, ctx: f.ctx, limit: f.limit}
		err = f.openWithGDAL(reason)
	}
	if err == nil && f.foreign && f.EPSG == 0 && f.wkt == "" {
		// Pixels need no coordinate system, so a failure waits until one is used.
		_ = f.askSystem()
	}
	return err
}

var errEmpty = errors.New("the file is empty")

func (f *File) openNative() error {
	header, err := f.findENVIPair()
	if err != nil {
		return err
	}
	info, err := os.Stat(f.dataPath)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("is a folder or device, not a raster file")
	case info.Size() == 0:
		return errEmpty
	}
	if f.data, err = os.Open(f.dataPath); err != nil {
		return err
	}
	var stored *blocks
	switch content := io.NewSectionReader(f.data, f.within.start, cmp.Or(f.within.size, info.Size())); {
	case isTIFF(content):
		stored, err = f.openTIFF(content)
	case header != "":
		stored, err = f.openENVI(header, content)
	default:
		return needsGDAL("a format other than GeoTIFF or ENVI with its .hdr")
	}
	if err != nil {
		return err
	}
	f.pixels = stored
	err = f.applySidecars(stored)
	f.counts = stored.sample.kind != floating && stored.scalings[0].scale == 1 && stored.scalings[0].offset == 0
	return err
}

// setSize records the dimensions if they are within the limits.
func (f *File) setSize(width, height, bands uint64) error {
	if width == 0 || height == 0 || bands == 0 {
		return fmt.Errorf("has no pixels: %d x %d with %d bands", width, height, bands)
	}
	if width > maxSide || height > maxSide || bands > maxBands || width*height*bands > maxValues {
		return fmt.Errorf("%d x %d pixels with %d bands is beyond the limit of %d a side, %d bands and %d values",
			width, height, bands, maxSide, maxBands, uint64(maxValues))
	}
	f.Width, f.Height, f.Bands = int(width), int(height), make([]Band, bands)
	return nil
}

func (f *File) bounds() image.Rectangle { return image.Rect(0, 0, f.Width, f.Height) }

// fault puts the file's name before err.
func (f *File) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// readText reads a header or sidecar.
func readText(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxText {
		return nil, fmt.Errorf("%s is beyond the limit of %d MB for a header", path, maxText>>20)
	}
	return os.ReadFile(path)
}

// firstFile returns the first of stem+suffix, in lower or upper case, that is a
// file, or "".
func firstFile(stem string, suffixes ...string) string {
	for _, suffix := range suffixes {
		for _, path := range []string{stem + suffix, stem + strings.ToUpper(suffix)} {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return path
			}
		}
	}
	return ""
}
