package main

import (
	"cmp"
	"flag"
	"fmt"
	"regexp"
)

var (
	chosen    = flag.String("command", "", "for commands and console: a `pattern` of the rows to run, such as 'map.*usual'")
	inputsDir = flag.String("inputs", "", "for commands and console: a `folder` to keep the inputs in, and to reuse them from")
)

var commandMeasurements = []measurement{
	{"commands", commands},
	{"console", consoleTimes},
}

// trial is a row of the sweep for each of its sizes. Its command lines run in
// the size's folder, where $ names stand for the size's figures and an input
// is made when it is first named.
type trial struct {
	name, input, command string
	sizes                []size // all three, if nil
	peer                 peer
	hil                  string // flags of a hil that plays beside it
	until                string // it is interrupted once it has logged this
	lasts                string // seconds that it would take in real time
}

type peer struct{ name, command string }

const (
	fromTruth = " --truth-cover cover.tif --truth-spectra spectra.tif --start $start "
	onPorts   = " --autopilot serial:autopilot:115200 --spectrometer serial:spectrometer:115200 "
	toPorts   = " --autopilot pty:autopilot --spectrometer pty:spectrometer "
	warp      = "gdalwarp -q -r average -ot Float32 -co COMPRESS=DEFLATE "
	landsat   = "$data/landsat-c2/LC08_L2SP_008059_20191201_20200825_02_T1_SR_B2.TIF"
	sonar     = "$data/fernandina-mbes/back_10_filled_5x5.tiff"
	lampi     = "$data/swampy-l8-s2/S2_lampi_05-02-16_rrs.img"
)

func script(task string) peer { return peer{"scikit-learn", "python sweep.py " + task} }

var once = []size{usual}

var trials = []trial{
	{name: "version", command: "version", sizes: once},
	{name: "key", command: "key out/fleet.key", sizes: once},
	{name: "demo", command: "demo --out out/demo --seed $seed", sizes: once, lasts: "4000"},

	{name: "prepare", input: "4 bands, $cells cells", command: "prepare --prior prior.tif --out out/x.site", peer: peer{"gdalwarp", warp + "prior.tif out/x.tif"}},
	{name: "prepare", input: "53 bands onto $cells cells", command: "prepare --prior spectra.tif --cell 30 --out out/x.site", peer: peer{"gdalwarp", warp + "-tr 30 30 spectra.tif out/x.tif"}},
	{name: "prepare", input: "deflated counts onto $cells cells", command: "prepare --prior packed.tif --cell 30 --out out/x.site", peer: peer{"gdalwarp", warp + "-tr 30 30 packed.tif out/x.tif"}},
	{name: "prepare", input: "Landsat band", command: "prepare --prior " + landsat + " --mask none --cell 500 --out out/x.site", sizes: once, peer: peer{"gdalwarp", warp + "-tr 500 500 " + landsat + " out/x.tif"}},
	{name: "prepare", input: "Fernandina sonar", command: "prepare --prior " + sonar + " --cell 20 --out out/x.site", sizes: once, peer: peer{"gdalwarp", warp + "-tr 20 20 " + sonar + " out/x.tif"}},
	{name: "prepare", input: "Lampi Sentinel-2", command: "prepare --prior " + lampi + " --cell 5 --out out/x.site", sizes: once, peer: peer{"gdalwarp", warp + "-tr 5 5 " + lampi + " out/x.tif"}},
	{name: "prepare --library", input: "$cells cells, $samples spectra", command: "prepare --prior prior.tif --depth depth.tif --library mixtures.csv --out out/x.site", peer: script("prepare prior.tif depth.tif mixtures.csv")},
	{name: "prepare --soundings", input: "$cells cells, $samples soundings", command: "prepare --prior prior.tif --soundings soundings.csv --out out/x.site", peer: script("soundings prior.tif soundings.csv")},

	{name: "sim", input: "$cells cells, $metres m", command: "sim reef.site" + fromTruth + "--distance $metres --out out/sim", lasts: "$metres"},
	{name: "sim --vehicles 4", input: "$cells cells, $short m each", command: "sim reef.site" + fromTruth + "--distance $short --vehicles 4 --out out/sim", lasts: "$short"},
	{name: "sim --sensors camera", input: "$cells cells, $short m", command: "sim camera.site --truth-cover cover.tif --start $start --distance $short --out out/sim", lasts: "$short"},
	{name: "study", input: "$cells cells, 6 runs", command: "study reef.site" + fromTruth + "--planner default,info-gain,lawnmower --model default --starts 2 --out out/study"},
	{name: "plan", input: "$cells cells, $metres m", command: "plan reef.site --start $start --distance $metres --out out/route.gpx"},
	{name: "check", input: "$cells cells", command: "check reef.site --survey out/dive.db --distance 500" + onPorts, hil: toPorts + "--speedup 5 --param SYSID_MYGCS=1 --param FS_GCS_ENABLE=4"},
	{name: "run", input: "$cells cells, $short m at 10 Hz", command: "run reef.site --survey out/dive.db --distance $short --auto-start --clock autopilot --console 127.0.0.1:0" + onPorts, hil: toPorts + "--rate 10 --speedup 300 --lockstep", lasts: "$short"},
	{name: "tablet", input: "$cells cells, until it serves", command: tabletLine, until: "console"},
	{name: "calibrate", input: "an STS's dark", command: "calibrate dark --device sts --spectrometer serial:spectrometer:115200 --calibration out/sts.json", sizes: once, hil: toPorts + "--device sts --show dark --speedup 20"},

	{name: "map --spectra", input: "$cells cells, $samples spectra", command: "map reef.site --spectra samples.csv --out out/map", peer: script("map_spectra prior.tif samples.csv library.csv")},
	{name: "map --labels", input: "$cells cells, $few labels", command: "map reef.site --labels labels.csv --out out/map", peer: script("map_labels prior.tif labels.csv")},
	{name: "map --photos", input: "$cells cells, $few photos", command: "map camera.site --photos photos --positions positions.csv --out out/map", peer: script("map_photos prior.tif positions.csv photos")},
	{name: "export", input: "$cells cells, $metres m", command: "export flown/survey.db --out out/map"},

	{name: "inspect raster", input: "53 bands, 9 × $cells pixels", command: "inspect spectra.tif", peer: peer{"gdalinfo", "gdalinfo -stats spectra.tif"}},
	{name: "inspect raster", input: "4 bands of deflated counts, 81 × $cells pixels", command: "inspect packed.tif", peer: peer{"gdalinfo", "gdalinfo -stats packed.tif"}},
	{name: "inspect raster", input: "Fernandina sonar", command: "inspect " + sonar, sizes: once, peer: peer{"gdalinfo", "gdalinfo -stats " + sonar}},
	{name: "inspect site", input: "$cells cells", command: "inspect reef.site"},
	{name: "inspect survey", input: "$metres m", command: "inspect flown/survey.db"},

	{name: "train spectra", input: "$samples spectra", command: "train spectra --library mixtures.csv --method pca --out out/models", peer: script("train_spectra mixtures.csv")},
	{name: "train photos", input: "$few photos", command: "train photos photos --points photos/points.csv --out out/photos.onnx", peer: script("train_photos photos")},
	{name: "train patches", input: "$cells cells, 100 steps", command: "train patches --prior prior.tif --depth depth.tif --steps 100 --out out/patches.onnx"},
	{name: "infer", input: "dense, $cells rows", command: "infer dense.onnx rows.npy --out out/y.npy", peer: peer{"ONNX Runtime", "python executor.py infer dense.onnx rows.npy --out out/y.npy"}},
}

func isChosen(names ...any) bool {
	return regexp.MustCompile(*chosen).MatchString(fmt.Sprintln(names...))
}

// commands times every command through the binary, and its peer, on one core.
// Growth is the CPU time over that of the size before, a tenth as large. The ratio
// is the peer's CPU time, or real time, over ours.
func commands() {
	header("command", "input", "CPU s", "MB", "growth", "s on all cores", "beside", "its CPU s", "its MB", "ratio")
	for _, t := range trials {
		if t.sizes == nil {
			t.sizes = sizes
		}
		var before cost
		for _, s := range t.sizes {
			if isChosen(t.name, t.input, s.name) {
				before = t.measure(s, before)
			}
		}
	}
}

// repeatable is the most CPU seconds of a command that is run again on all cores.
const repeatable = 6

// measure prints the trial's row for one size, and its hil's if that flew.
func (t trial) measure(s size, before cost) cost {
	var player *process
	if t.hil != "" {
		player = s.start("reefnode hil reef.site" + fromTruth + t.hil)
		defer player.stop()
		player.await("GUIDED")
	}
	ours := least(t.hil == "", func() cost { return s.run("reefnode "+t.command, t.until) })
	if t.hil == "" && ours.cpu < repeatable {
		ours.shared = least(true, func() cost { return s.run("GOMAXPROCS= reefnode "+t.command, t.until) }).wall
	}
	t.print(s, ours, before)
	if player != nil {
		if played := player.interrupt(); t.lasts != "" {
			trial{name: "hil", input: "beside that run", lasts: t.lasts}.print(s, played, cost{})
		}
	}
	return ours
}

func (t trial) print(s size, ours, before cost) {
	growth, beside := "", []any{"", "", "", ""}
	if before.cpu > 0 {
		growth = fmt.Sprintf("%.1f", ours.cpu/before.cpu)
	}
	switch {
	case t.peer.name != "":
		theirs := least(t.peer.name != script("").name, func() cost { return s.run(t.peer.command, "") })
		cpu := cmp.Or(theirs.work, theirs.cpu)
		beside = []any{t.peer.name, seconds(cpu), theirs.mb, fmt.Sprintf("%.1f", cpu/ours.cpu)}
	case t.lasts != "":
		var lasts float64
		must(fmt.Sscan(s.expand(t.lasts), &lasts))
		beside = []any{"real time", lasts, "", int(lasts / ours.cpu)}
	}
	row(append([]any{"`" + t.name + "`", s.expand(t.input), seconds(ours.cpu), ours.mb, growth, seconds(ours.shared)}, beside...)...)
}

func seconds(s float64) string {
	if s == 0 {
		return ""
	} else if s < 1 {
		return fmt.Sprintf("%.3f", s)
	}
	return fmt.Sprintf("%.1f", s)
}
