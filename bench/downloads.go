package main

import (
	endian "encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"reefnode/site/geo"
)

// downloads measures prepare on generated inputs of full size, which take 2 GB of disk.
func downloads() {
	dir := must(os.MkdirTemp(scratch, ""))
	defer os.RemoveAll(dir)
	run := func(command string) *os.ProcessState {
		words := strings.Fields(strings.Replace(command, "reefnode ", must(filepath.Abs(*binary))+" ", 1))
		c := exec.Command(words[0], words[1:]...)
		c.Dir = dir
		if out, err := c.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%s: %v: %s", command, err, out))
		}
		return c.ProcessState
	}
	// Lizard Island, enlarged. Its green band stands for every visible one.
	enlarge := func(band, side, pixel int, options, to string, copies ...string) {
		run(fmt.Sprintf("gdal_translate -q -r bilinear -outsize %d %[1]d -a_ullr 300000 8400000 %d %d %s %s %s", side, 300000+side*pixel, 8400000-side*pixel, options,
			must(filepath.Abs(filepath.Join(*dataDir, "lizard-s2", fmt.Sprintf("band_%d.img", band)))), to))
		for _, name := range copies {
			run("cp " + to + " " + name)
		}
	}
	run("mkdir landsat sentinel")
	const l, tiled = "landsat/LC08_L2SP_096070_20160721_20200906_02_T1_", "-co TILED=YES -co COMPRESS=DEFLATE -co ZLEVEL=1 -scale 0 10000 "
	enlarge(3, 7700, 30, tiled+"7273 43636", l+"SR_B1.TIF", l+"SR_B2.TIF", l+"SR_B3.TIF", l+"SR_B4.TIF")
	enlarge(8, 7700, 30, tiled+"7273 43636", l+"SR_B5.TIF", l+"SR_B6.TIF", l+"SR_B7.TIF")
	enlarge(8, 7700, 30, tiled+"21952 21952", l+"QA_PIXEL.TIF")
	run("tar cf landsat.tar landsat")
	const s, lossless = "sentinel/T55LCD_20160721T002711_", "-co REVERSIBLE=YES -co QUALITY=100"
	enlarge(3, 10980, 10, lossless, s+"B02_10m.jp2", s+"B03_10m.jp2", s+"B04_10m.jp2", s+"B08_10m.jp2")
	enlarge(3, 5490, 20, lossless, s+"B01_20m.jp2", s+"B05_20m.jp2", s+"B11_20m.jp2")
	enlarge(3, 5490, 20, lossless+" -ot Byte -scale 0 10000 6 6", s+"SCL_20m.jp2")
	flightLine(filepath.Join(dir, "line"))
	var ring []string
	for _, p := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}} {
		at := geo.Grid{EPSG: 32755}.Unproject(geo.XY{X: 350000 + 1500*p[0], Y: 8335000 + 1500*p[1]})
		ring = append(ring, fmt.Sprintf("[%f,%f]", at.Lon, at.Lat))
	}
	check(os.WriteFile(filepath.Join(dir, "3km.json"), []byte(`{"type":"Polygon","coordinates":[[`+strings.Join(ring, ",")+`]]}`), 0o600))

	header("prior", "site", "peak memory, MB", "processor time, s")
	for _, c := range [][2]string{
		{"landsat.tar", "--boundary 3km.json"}, {"landsat.tar", "--cell 120"},
		{"sentinel", "--boundary 3km.json"}, {"line.img", "--boundary 3km.json"}, {"line.img", "--cell 60"},
	} {
		state := run("reefnode prepare --assume-depth 5 --out big.site --prior " + c[0] + " " + c[1])
		row(c[0], c[1], state.SysUsage().(*syscall.Rusage).Maxrss>>10, fmt.Sprintf("%.1f", (state.UserTime()+state.SystemTime()).Seconds()))
	}
}

// flightLine writes 10 GB of rotated ENVI in AVIRIS-NG's layout. It is sparse but for noise under the boundary.
func flightLine(stem string) {
	const samples, lines, bands = 648, 9100, 425
	var nm []string
	for b := range bands {
		nm = append(nm, fmt.Sprint(377+5*b))
	}
	check(os.WriteFile(stem+".hdr", fmt.Appendf(nil, `ENVI
samples = %d
lines = %d
bands = %d
data type = 4
interleave = bil
map info = {UTM, 1, 1, 345250, 8337750, 5.2, 5.2, 55, South, WGS-84, rotation=42}
wavelength = {%s}
`, samples, lines, bands, strings.Join(nm, ",")), 0o600))
	f := must(os.Create(stem + ".img"))
	defer f.Close()
	line, rng := make([]byte, samples*bands*4), rand.New(rand.NewPCG(1, 19))
	check(f.Truncate(int64(lines * len(line))))
	for y := 500; y < 1500; y++ {
		for i := 0; i < len(line); i += 4 {
			endian.LittleEndian.PutUint32(line[i:], math.Float32bits(0.1*rng.Float32()))
		}
		must(f.WriteAt(line, int64(y*len(line))))
	}
}
