package raster

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/internal/vec"
)

// number is a JSON number, or a string such as "nan".
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = number(v)
	return err
}

func TestCorpusReadsAsGDALDoes(t *testing.T) {
	t.Parallel()
	dir := need.Data(t, "format-corpus")
	text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	must(t, err)
	var corpus map[string]struct {
		Width, Height, Bands int
		EPSG                 number
		Geotransform         []float64
		Nodata               *number
		Sums                 []float64 `json:"band_sum_of_finite"`
		Probes               []struct {
			Col, Row int
			Values   []number
		}
	}
	must(t, json.Unmarshal([]byte(strings.ReplaceAll(string(text), `"epsg": null`, `"epsg": 0`)), &corpus))
	viaGDAL := map[string]bool{"rasterio/cogeo.tif": true, "rasterio/goes.tif": true, "rasterio/RGBA.uint16.tif": true}
	for name, want := range corpus {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if viaGDAL[name] {
				need.Program(t, "gdalinfo")
			}
			f := open(t, filepath.Join(dir, name))
			if _, used := f.pixels.(translated); used != viaGDAL[name] {
				t.Errorf("read through GDAL: %v", used)
			}
			equal(t, "size, bands, EPSG, georeferenced", fmt.Sprint(f.Width, f.Height, len(f.Bands), f.EPSG, f.Georeferenced),
				fmt.Sprint(want.Width, want.Height, want.Bands, want.EPSG, want.Geotransform != nil))
			near(t, "transform", f.Transform[:len(want.Geotransform)], want.Geotransform, 1e-12)

			// The corpus records stored numbers, so those under a mask or marked as no
			// data are put back.
			bands := pixels(t, f)
			unmasked := bands
			if viaGDAL[name] {
				raw := filepath.Join(t.TempDir(), "unmasked.img")
				runGDAL(t, "gdal_translate -q -of ENVI -mask none --config GDAL_PAM_ENABLED NO", f.Path, raw)
				unmasked = pixels(t, open(t, raw))
			}
			stored := func(band, i int) float64 {
				switch {
				case !vec.IsNaN(bands[band][i]):
					return float64(bands[band][i])
				case want.Nodata != nil:
					return float64(*want.Nodata)
				}
				return float64(unmasked[band][i])
			}
			means, err := f.BandMeans()
			must(t, err)
			for band, wantSum := range want.Sums {
				sum := 0.0
				for i := range bands[band] {
					if v := stored(band, i); !math.IsNaN(v) {
						sum += v
					}
				}
				valid, count := sumValid(bands[band])
				near(t, "sum and mean", []float64{sum, means[band]}, []float64{wantSum, valid / float64(count)}, 1e-6)
				for _, p := range want.Probes {
					near(t, "probe", []float64{stored(band, p.Row*f.Width+p.Col)}, []float64{float64(p.Values[band])}, 1e-7)
				}
			}
		})
	}
}

func TestRealScenes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		path             string
		epsg             int
		west, north, nm0 float64
	}{
		{"lizard-s2/band_2.hdr", 32755, 329120, 8382280, 0},
		{"lizard-replay/spectra.tif", 32755, 332420, 8376430, 421.04},
		{"swampy-l8-s2/Ls8sub.img", 28355, 636325, 7880850, 443},
		{"swampy-l8-s2/S2_lampi_05-02-16_rrs.img", 32647, 421656.952, 1185680.805, 442.96},
		{"eriboll-substrate/bathy_derived.tif", 27700, 238798.652603939, 969707.531541474, 0},
	} {
		f := open(t, need.Data(t, c.path))
		near(t, c.path, []float64{float64(f.EPSG), f.Transform[0], f.Transform[3], f.Bands[0].Wavelength},
			[]float64{float64(c.epsg), c.west, c.north, c.nm0}, 1e-14)
	}
}
