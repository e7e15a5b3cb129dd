package raster

import (
	"bytes"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/site/geo"
)

// encodeHeader returns a plain TIFF up to its first tile.
func encodeHeader(fields map[uint16]any) []byte {
	return appendDirectory([]byte("II*\x00\x08\x00\x00\x00"), fields)
}

// checkCOGs has GDAL validate each file, and compare its last band and that
// band's first overview with the pattern written.
const checkCOGs = `
import sys, numpy
from osgeo import gdal
from osgeo_utils.samples.validate_cloud_optimized_geotiff import validate
gdal.UseExceptions()
for path in sys.argv[1:]:
    f = gdal.Open(path)
    band = f.GetRasterBand(f.RasterCount)
    want = numpy.arange(f.RasterXSize * f.RasterYSize).reshape(f.RasterYSize, -1) % 3
    over = band.GetOverview(0).ReadAsArray()
    print(validate(path, full_check=True)[:2], f.GetMetadata("IMAGE_STRUCTURE")["LAYOUT"], band.GetOverviewCount(),
          (band.ReadAsArray() == want).all(), (over[:-1, :-1] == want[1::2, 1::2]).all(),
          band.GetDescription(), band.GetNoDataValue(), band.GetCategoryNames(), band.GetColorTable() and band.GetColorTable().GetColorEntry(2))
`

func TestGDALValidatesWhatIsWritten(t *testing.T) {
	python, dir := need.Python(t, "osgeo_utils"), t.TempDir()
	g := geo.Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 10, Width: 1031, Height: 277}
	values, classes := make([]float32, g.Cells()), make([]uint8, g.Cells())
	for i := range values {
		values[i], classes[i] = float32(i%3), uint8(i%3)
	}
	var layers, class, names bytes.Buffer
	cube, err := os.Create(filepath.Join(dir, "cube.tif"))
	if err != nil {
		t.Fatal(err)
	}
	nm := make([]float64, 40)
	nm[39] = 680.5
	for _, err := range []error{
		WriteGeoTIFF(&layers, g, []Layer{{"a", make([]float32, g.Cells())}, {"b & c", values}}),
		WriteClasses(&class, g, classes, []string{"coral", "<sand>"}, []color.RGBA{{}, {1, 2, 3, 255}}),
		WriteCategories(&names, []string{"coral", "<sand>"}),
		WriteCube(cube, g, nm, func(cells []int) (spectra []float32, _ error) {
			for _, cell := range cells {
				spectra = append(append(spectra, make([]float32, 38)...), float32(math.NaN()), values[cell])
			}
			return spectra, nil
		}),
		cube.Close(),
		os.WriteFile(filepath.Join(dir, "layers.tif"), layers.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "class.tif"), class.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "class.tif.aux.xml"), names.Bytes(), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	check := exec.Command(python, "-c", checkCOGs, "layers.tif", "class.tif", "cube.tif")
	check.Dir = dir
	out, err := check.CombinedOutput()
	want := strings.ReplaceAll("@ b & c nan None None\n@ class 0.0 ['not mapped', 'coral', '<sand>'] (1, 2, 3, 255)\n@ 680.5 nm nan None None\n", "@", "([], []) COG 2 True True")
	if err != nil || string(out) != want {
		t.Errorf("GDAL says:\n%s%v", out, err)
	}
}
