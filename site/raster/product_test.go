package raster

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/site/geo"
)

const landsatID = "LC09_L2SP_096070_20230721_20230802_02_T1"

// saveCounts writes 16-bit numbers, as GeoTIFF or lossless JPEG 2000, with no no-data value.
func saveCounts(tb testing.TB, path string, g geo.Grid, values []float32) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	options := "-co TILED=YES -co COMPRESS=DEFLATE"
	if filepath.Ext(path) == ".jp2" {
		options = "-co REVERSIBLE=YES -co QUALITY=100"
	}
	runGDAL(tb, "gdal_translate -q -ot UInt16 -a_nodata none --config GDAL_PAM_ENABLED NO "+options, saveLayers(tb, g, Layer{Values: values}), path)
}

// pack archives a folder; the name's ending picks the format. A zip is stored
// unless its name has "deflated" in it.
func pack(tb testing.TB, dir, name string) string {
	tb.Helper()
	var out bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		w := zip.NewWriter(&out)
		if !strings.Contains(name, "deflated") {
			must(tb, filepath.WalkDir(dir, func(path string, d os.DirEntry, err error) error {
				if err == nil && !d.IsDir() {
					content, _ := os.ReadFile(path)
					member, _ := w.CreateHeader(&zip.FileHeader{Name: filepath.ToSlash(path[len(dir)+1:])})
					_, err = member.Write(content)
				}
				return err
			}))
		} else {
			must(tb, w.AddFS(os.DirFS(dir)))
		}
		must(tb, w.Close())
	} else {
		w := tar.NewWriter(&out)
		must(tb, errors.Join(w.AddFS(os.DirFS(dir)), w.Close()))
	}
	content := out.Bytes()
	if strings.HasSuffix(name, ".gz") {
		content = gzipped(content)
	}
	return save(tb, filepath.Join(tb.TempDir(), name), content)
}

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content)
	w.Close()
	return out.Bytes()
}

func mean(tb testing.TB, f *File, g geo.Grid) [][]float32 {
	tb.Helper()
	layers, err := f.Mean(g)
	must(tb, err)
	return layers
}

func TestLandsatAsDownloaded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(part string) string { return filepath.Join(dir, landsatID+"_"+part) }
	// Clear water, clear land, then fill, dilated cloud, cirrus, cloud and shadow, as the product codes them.
	qa := slices.Repeat([]float32{21952}, reef.Cells())
	copy(qa, []float32{21952, 21824, 1, 21762, 54596, 22280, 23888})
	saveCounts(t, in("QA_PIXEL.TIF"), reef, qa)
	mtl := "GROUP = LANDSAT_METADATA_FILE\n"
	var want [][]float32
	for _, b := range []int{2, 3, 5} {
		values := noise(uint64(b), reef.Cells(), 0)
		scaled := make([]float32, len(values))
		for i := range values {
			values[i] += 8000
			scaled[i] = values[i]*3e-5 - 0.2 // not the usual scale, to show that it is read
		}
		values[40], scaled[40] = 0, nan
		fill(scaled[2:7], nan)
		want = append(want, scaled)
		saveCounts(t, in(fmt.Sprintf("SR_B%d.TIF", b)), reef, values)
		mtl += fmt.Sprintf(`GROUP = LEVEL2_SURFACE_REFLECTANCE_PARAMETERS
			REFLECTANCE_MULT_BAND_%d = 3e-05
			REFLECTANCE_ADD_BAND_%[1]d = -0.2
		END_GROUP = LEVEL2_SURFACE_REFLECTANCE_PARAMETERS
		GROUP = LEVEL1_RADIOMETRIC_RESCALING
			REFLECTANCE_MULT_BAND_%[1]d = 2.0000E-05
			REFLECTANCE_ADD_BAND_%[1]d = -0.100000
		END_GROUP = LEVEL1_RADIOMETRIC_RESCALING
`, b)
	}
	save(t, in("MTL.txt"), []byte(mtl))
	save(t, in("ST_B10.TIF"), []byte("never opened"))

	archive := pack(t, dir, "scene.tar")
	for _, path := range []string{dir, in("MTL.txt"), archive, pack(t, dir, "scene.tar.gz"), pack(t, dir, "deflated.zip")} {
		f := open(t, path)
		equal(t, path, fmt.Sprint(f.Format, f.Bands, f.Caveat), "Landsat Collection 2 Level-2[{SR_B2  482} {SR_B3  561} {SR_B5  865}]")
		near(t, path, slices.Concat(mean(t, f, reef)...), slices.Concat(want...), 1e-7)
	}
	one, err := OpenImage(t.Context(), in("SR_B3.TIF"))
	must(t, err)
	defer one.Close()
	near(t, "one band", slices.Concat(mean(t, one, reef)...), want[1], 1e-7)
	near(t, "chosen bands", slices.Concat(mean(t, open(t, archive+":3,1"), reef)...), slices.Concat(want[2], want[0]), 1e-7)
	equal(t, "auxiliary", fmt.Sprint(auxiliary(in("QA_PIXEL.TIF")), auxiliary(in("ST_B10.TIF")), auxiliary(in("SR_B1.TIF")), auxiliary(in("MTL.txt"))), "true true false false")

	cloudy := open(t, archive+":1")
	cloudy.KeepClouds()
	_, known := sumValid(mean(t, cloudy, reef)[0])
	equal(t, "pixels with clouds kept", known, reef.Cells()-1)
	for _, name := range []string{"B02.tif", strings.Replace(landsatID, "L2SP", "L1TP", 1) + "_B2.TIF"} {
		lone, err := OpenImage(t.Context(), save(t, filepath.Join(t.TempDir(), name), encodeLayers(t, reef, Layer{Values: qa})))
		must(t, err)
		equal(t, name+" alone", lone.Format, "GeoTIFF")
		lone.Close()
	}

	content, _ := os.ReadFile(archive)
	_, err = Open(save(t, archive, content[:len(content)/2+100]))
	refused(t, err, archive, "truncated")
	save(t, in("MTL.txt"), []byte(mtl[:200]))
	_, err = Open(dir)
	refused(t, err, dir, "REFLECTANCE_MULT_BAND_3 is not in")
	save(t, filepath.Join(dir, strings.Replace(landsatID, "0721", "0806", 1)+"_SR_B2.TIF"), nil)
	_, err = Open(dir)
	refused(t, err, dir, "several products")
}

func TestRealLandsat(t *testing.T) {
	t.Parallel()
	stem := filepath.Join(need.Data(t, "landsat-c2"), "LC08_L2SP_008059_20191201_20200825_02_T1_")
	qa, green := pixels(t, open(t, stem+"QA_PIXEL.TIF"))[0], pixels(t, open(t, stem+"SR_B3.TIF"))[0]
	for i := range green {
		if green[i] = green[i]*2.75e-5 - 0.2; int(qa[i])%32 != 0 {
			green[i] = nan
		}
	}
	// The folder also holds the metadata of two other scenes.
	for _, path := range []string{filepath.Dir(stem), stem + "MTL.txt"} {
		near(t, path, pixels(t, open(t, path))[2], green, 1e-6)
	}
	for _, form := range []string{".txt", ".xml", ".json"} {
		text, err := os.ReadFile(stem + "MTL" + form)
		must(t, err)
		groups, err := parseMTL(text, form)
		must(t, err)
		scale2, offset2, err2 := groups.reflectance("2", 4)
		scale1, offset1, err1 := groups.reflectance("1", 4)
		must(t, errors.Join(err1, err2))
		const sun = 0.8394992 // the sine of 57.087°
		near(t, form, []float64{scale2 * 1e5, offset2, scale1 * 1e5, offset1}, []float64{2.75, -0.2, 2 / sun, -0.1 / sun}, 1e-5)
	}
}

func sentinelXML(baseline, offsets string) []byte {
	return []byte(`<n1:Level-2A_User_Product xmlns:n1="urn:psd"><n1:General_Info>
	<Product_Info><PROCESSING_BASELINE>` + baseline + `</PROCESSING_BASELINE></Product_Info>
	<Product_Image_Characteristics><QUANTIFICATION_VALUES_LIST>
	<BOA_QUANTIFICATION_VALUE unit="none">10000</BOA_QUANTIFICATION_VALUE><AOT_QUANTIFICATION_VALUE unit="none">1000.0</AOT_QUANTIFICATION_VALUE>
	</QUANTIFICATION_VALUES_LIST>` + offsets + `</Product_Image_Characteristics></n1:General_Info></n1:Level-2A_User_Product>`)
}

const sentinelOffsets = `<BOA_ADD_OFFSET_VALUES_LIST><BOA_ADD_OFFSET band_id="0">-1000</BOA_ADD_OFFSET><BOA_ADD_OFFSET band_id="1">-1000</BOA_ADD_OFFSET></BOA_ADD_OFFSET_VALUES_LIST>`

func TestSentinelAsDownloaded(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	dir := filepath.Join(root, "S2B_MSIL2A_20230721T002709_N0509_R016_T55LCD_20230721T020000.SAFE")
	granule := filepath.Join(dir, "GRANULE", "L2A_T55LCD_A033278_20230721T002711")
	image := func(layer string, metres int) string {
		return filepath.Join(granule, "IMG_DATA", fmt.Sprintf("R%dm", metres), fmt.Sprintf("T55LCD_20230721T002709_%s_%dm.jp2", layer, metres))
	}
	coarse := geo.Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 20, Width: 12, Height: 6}
	fine := coarse.Subdivide(2)
	classes, coastal, blue := slices.Repeat([]float32{6}, coarse.Cells()), noise(1, coarse.Cells(), 0), noise(2, fine.Cells(), 0)
	for class := range 12 {
		classes[class] = float32(class)
	}
	blue[100] = 0
	saveCounts(t, image("SCL", 20), coarse, classes)
	saveCounts(t, image("B01", 20), coarse, coastal)
	saveCounts(t, image("B02", 10), fine, blue)
	save(t, image("B02", 20), []byte("the coarser copy"))
	must(t, os.Mkdir(filepath.Join(granule, "QI_DATA"), 0o700))
	save(t, filepath.Join(granule, "QI_DATA", "MSK_DETFOO_B02.jp2"), []byte("not a band"))
	want := func(offset float32) []float32 {
		both := make([]float32, 2*fine.Cells())
		for i := range blue {
			under, _ := coarse.Index(fine.Centre(i))
			both[i], both[len(blue)+i] = (coastal[under]+offset)/1e4, (blue[i]+offset)/1e4
			if slices.Contains([]int{0, 1, 3, 8, 9, 10}, under) {
				both[i], both[len(blue)+i] = nan, nan
			}
		}
		both[len(blue)+100] = nan
		return both
	}

	metadata := save(t, filepath.Join(dir, "MTD_MSIL2A.xml"), sentinelXML("05.09", sentinelOffsets))
	for _, path := range []string{metadata, pack(t, root, "stored.zip"), pack(t, root, "deflated.zip")} {
		f := open(t, path)
		equal(t, path, fmt.Sprint(f.Format, f.Bands, f.Width), "Sentinel-2 Level-2A[{B01  443} {B02  492}] 24")
		near(t, path, slices.Concat(mean(t, f, fine)...), want(-1000), 1e-7)
	}
	one, err := OpenImage(t.Context(), image("B02", 10))
	must(t, err)
	defer one.Close()
	near(t, "one band", mean(t, one, fine)[0], want(-1000)[len(blue):], 1e-7)

	save(t, metadata, sentinelXML("03.01", ""))
	near(t, "before 2022", slices.Concat(mean(t, open(t, dir), fine)...), want(0), 1e-7)
	save(t, metadata, sentinelXML("04.00", ""))
	_, err = Open(dir)
	refused(t, err, dir, "no offset for B01")
}

func TestArchivesBeyondTheLimitsAreRefusedUnread(t *testing.T) {
	t.Parallel()
	dir, band := t.TempDir(), landsatID+"_SR_B2.TIF"
	var huge, many, bomb bytes.Buffer
	must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: band, Size: maxUnpacked + 1}))
	w := zip.NewWriter(&many)
	for i := range maxMembers + 1 {
		_, err := w.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i)})
		must(t, err)
	}
	must(t, w.Close())
	w = zip.NewWriter(&bomb)
	_, err := w.CreateRaw(&zip.FileHeader{Name: band, Method: zip.Deflate, UncompressedSize64: 1 << 40})
	must(t, errors.Join(err, w.Close()))
	for path, cause := range map[string]string{
		save(t, filepath.Join(dir, "huge.tar.gz"), gzipped(huge.Bytes())): "4 GB once unpacked",
		save(t, filepath.Join(dir, "bomb.zip"), bomb.Bytes()):             "4 GB once unpacked",
		save(t, filepath.Join(dir, "many.zip"), many.Bytes()):             "20000 files",
		save(t, filepath.Join(dir, "cut.zip"), many.Bytes()[:999]):        "truncated",
		dir: "no band of",
	} {
		_, err := Open(path)
		refused(t, err, path, cause)
	}
}

func TestReadingStopsWithItsContext(t *testing.T) {
	t.Parallel()
	path := saveLayers(t, reef, Layer{Values: noise(1, reef.Cells(), 0)})
	ctx, cancel := context.WithCancel(t.Context())
	f, err := OpenContext(ctx, path)
	must(t, err)
	defer f.Close()
	var shares []float64
	f.limit, f.Progress = 100, func(share float64) {
		if shares = append(shares, share); share > 0.5 {
			cancel()
		}
	}
	if _, err = f.Mean(reef.Subdivide(2)); !errors.Is(err, context.Canceled) || !slices.IsSorted(shares) || slices.Max(shares) > 0.7 {
		t.Errorf("got %v after %v", err, shares)
	}
}

func FuzzProductMetadata(f *testing.F) {
	f.Add(sentinelXML("05.09", sentinelOffsets))
	f.Add([]byte("GROUP = LEVEL2_SURFACE_REFLECTANCE_PARAMETERS\nREFLECTANCE_MULT_BAND_1 = 2.75e-05\n"))
	f.Add([]byte(`{"LANDSAT_METADATA_FILE": {"IMAGE_ATTRIBUTES": {"SUN_ELEVATION": "57"}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if unit, offsets, err := parseSentinel(text); err == nil && (!(unit > 0) || len(offsets) != len(sentinelBands)) {
			t.Errorf("accepted %g and %v", unit, offsets)
		}
		for _, form := range []string{".txt", ".xml", ".json"} {
			groups, _ := parseMTL(text, form)
			_, _, _ = groups.reflectance("1", 1)
		}
	})
}

func FuzzArchive(f *testing.F) {
	dir := f.TempDir()
	save(f, filepath.Join(dir, landsatID+"_SR_B2.TIF"), encodeLayers(f, reef, Layer{Values: make([]float32, reef.Cells())}))
	for _, name := range []string{"a.tar", "a.zip", "deflated.zip", "a.tar.gz"} {
		content, _ := os.ReadFile(pack(f, dir, name))
		f.Add(content, strings.HasSuffix(name, ".zip"))
	}
	f.Fuzz(func(t *testing.T, content []byte, zipped bool) {
		t.Setenv("PATH", "")
		name := map[bool]string{true: "a.zip", false: "a.tar"}[zipped]
		if f, err := Open(save(t, filepath.Join(t.TempDir(), name), content)); err == nil {
			_, _ = f.Mean(reef)
			f.Close()
		}
	})
}

func TestAPatternGivesEachBandOnce(t *testing.T) {
	const id = "LC08_L2SP_096070_20230721_20230802_02_T1_"
	for given, want := range map[string]string{
		"a.hdr a.img a.img.aux.xml b.hdr c c.hdr d.dat d.dat.hdr":                             "a.img b.hdr c d.dat",
		"@ANG.txt @MTL.txt @MTL.xml @QA_PIXEL.TIF @SR_B2.TIF @SR_stac.json @thumb_large.jpeg": "@SR_B2.TIF",
		"@stack.tif @SR_B2_clip.tif @ST_B10.TIF":                                              "@stack.tif @SR_B2_clip.tif",
		"@MTL.txt sonar.tif":                                                                  "@MTL.txt sonar.tif",
	} {
		got := strings.Join(Images(strings.Fields(strings.ReplaceAll(given, "@", id))), " ")
		equal(t, given, strings.ReplaceAll(got, id, "@"), want)
	}
}
