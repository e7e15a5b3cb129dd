package raster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"reefnode/internal/gdal"
)

// localDrivers are the formats GDAL may use. Those whose files can name a server
// to fetch from, such as VRT and WMS, are left out.
const localDrivers = "GTiff ENVI netCDF HDF4 HDF4Image HDF5 HDF5Image BAG S102 JP2OpenJPEG PNG JPEG WEBP BMP GIF " +
	"AAIGrid AIG EHdr HFA GPKG XYZ GSAG GSBG GS7BG RRASTER SAGA RST GRIB USGSDEM DTED SRTMHGT"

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
	out, err := gdal.RunContext(f.ctx, "gdalinfo", nil, append([]string{"-json", "-noct", "-norat"}, input...)...)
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
