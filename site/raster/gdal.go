package raster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"reefnode/site/geo"
)

// localDrivers are the formats GDAL may use. Those whose files can name a server
// to fetch from, such as VRT and WMS, are left out.
const localDrivers = "GTiff ENVI netCDF HDF4 HDF4Image HDF5 HDF5Image BAG S102 JP2OpenJPEG PNG JPEG WEBP BMP GIF " +
	"AAIGrid AIG EHdr HFA GPKG XYZ GSAG GSBG GS7BG RRASTER SAGA RST GRIB USGSDEM DTED SRTMHGT"

var errNoGDAL = errors.New("its programs are not installed (package gdal-bin)")

// runGDAL runs one of GDAL's programs and returns what it prints.
func runGDAL(ctx context.Context, program string, input []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	// libjpeg otherwise fills the rest of a truncated image with grey.
	// GDAL's cache would otherwise grow to a twentieth of the computer's memory.
	cmd.Env = append(os.Environ(), "PROJ_NETWORK=OFF", "GDAL_ERROR_ON_LIBJPEG_WARNING=TRUE", "GDAL_CACHEMAX=64")
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errNoGDAL
	case errors.As(err, &exit):
		if m := gdalComplaint.FindSubmatch(exit.Stderr); m != nil {
			return nil, fmt.Errorf("%s: %s", program, bytes.TrimSpace(m[1]))
		}
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return out, err
}

var gdalComplaint = regexp.MustCompile(`ERROR \d+: (.*)`)

// gdalInput returns the arguments that name f's data. An absolute path cannot be
// taken for an option or a connection string.
func (f *File) gdalInput() ([]string, error) {
	var args []string
	for driver := range strings.FieldsSeq(localDrivers) {
		args = append(args, "-if", driver)
	}
	path, err := filepath.Abs(f.dataPath)
	switch {
	case f.variable != "":
		path = `NETCDF:"` + path + `":` + f.variable
	case f.within.size > 0:
		path = fmt.Sprintf("/vsisubfile/%d_%d,%s", f.within.start, f.within.size, path)
	}
	return append(args, path), err
}

var degreesEast = regexp.MustCompile(`"(lon|longitude|x)#units": ?"degrees?_east"`)

// gdalInfo is the part of gdalinfo's JSON that is used.
type gdalInfo struct {
	DriverShortName  string
	Size             [2]uint64
	GeoTransform     []float64
	CoordinateSystem struct{ WKT string }
	Metadata         struct{ Subdatasets map[string]string }
	Bands            []struct {
		Type, Description, Unit string
		Scale, Offset           *float64
		Block                   [2]int
		Metadata                map[string]any // by domain
	}
	degrees bool
}

func (f *File) askGDAL() (*gdalInfo, error) {
	input, err := f.gdalInput()
	if err != nil {
		return nil, err
	}
	out, err := runGDAL(f.ctx, "gdalinfo", nil, append([]string{"-json", "-noct", "-norat"}, input...)...)
	if err != nil {
		return nil, err
	}
	var info gdalInfo
	if err := json.Unmarshal(out, &info); err != nil {
		return nil, fmt.Errorf("gdalinfo's answer is unreadable: %w", err)
	}
	// netCDF's convention gives plain longitudes a unit, and no coordinate system.
	info.degrees = info.DriverShortName == "netCDF" && info.CoordinateSystem.WKT == "" && degreesEast.Match(out)
	return &info, nil
}

// askSystem has GDAL describe a foreign coordinate system.
func (f *File) askSystem() error {
	info, err := f.askGDAL()
	if err == nil {
		f.setWKT(info.CoordinateSystem.WKT)
	}
	return err
}

var wktCode = regexp.MustCompile(`ID\["EPSG",(\d+)\]\]$`)

func (f *File) setWKT(wkt string) {
	code := 0
	if m := wktCode.FindStringSubmatch(wkt); m != nil {
		code, _ = strconv.Atoi(m[1])
	}
	f.setSystem(cmp.Or(code, f.EPSG))
	// A local system has axes but no place on the Earth.
	f.wkt, f.foreign = wkt, f.foreign && wkt != "" && !strings.HasPrefix(wkt, "ENGCRS")
}

// transformWithGDAL converts points between two systems, east before north in
// both. A point that has no place in the second becomes NaN.
func transformWithGDAL(ctx context.Context, points []geo.XY, from, to string) error {
	var input []byte
	for _, p := range points {
		input = fmt.Appendf(input, "%.17g %.17g\n", p.X, p.Y)
	}
	out, err := runGDAL(ctx, "gdaltransform", input, "-s_srs", from, "-t_srs", to, "-output_xy")
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if len(lines) != len(points) {
		return fmt.Errorf("gdaltransform returned %d of %d points", len(lines), len(points))
	}
	for i, line := range lines {
		if _, err := fmt.Sscan(line, &points[i].X, &points[i].Y); err != nil {
			points[i] = geo.XY{X: float64(nan), Y: float64(nan)}
		}
	}
	return nil
}
