// Bench measures reefnode against its peers and baselines, and prints Markdown
// tables. With no arguments it runs every measurement; otherwise those named.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

var (
	dataDir   = flag.String("data", "../../shared/data", "folder of the public data")
	python    = flag.String("python", "python3", "a Python with NumPy, SciPy, scikit-learn, threadpoolctl, pandas, rasterio and onnxruntime")
	binary    = flag.String("reefnode", "../bin/reefnode", "the binary to time")
	draws     = flag.Int("draws", 40, "random draws to average; half as many surveys")
	starts    = flag.Int("starts", 49, "starts of each study")
	firstSeed = flag.Uint64("seed", 101, "first of the three generated scenes")

	scratch string
)

type measurement struct {
	name string
	run  func()
}

var measurements = slices.Concat([]measurement{
	{"kernels", kernels},
	{"executor", executor},
	{"rasters", rasters},
	{"downloads", downloads},
	{"soundings", soundings},
	{"training", training},
	{"patch-steps", patchSteps},
	{"patch-sites", patchSites},
	{"guidance", guidance},
	{"reference", reference},
	{"traverse", traverse},
	{"efficiency", efficiency},
	{"robustness", robustness},
	{"intervals", intervals},
	{"exact", exact},
	{"update", update},
	{"flat", flat},
	{"scaling", scaling},
	{"halving", halving},
	{"reach", reach},
	{"replan", replan},
	{"tablet", tablet},
	{"healing", healing},
	{"habitat", habitat},
	{"labels", pointLabels},
	{"camera", camera},
	{"divers", divers},
	{"fleet", fleet},
}, onboardMeasurements, commandMeasurements, faultMeasurements)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	scratch = must(os.MkdirTemp("", "reefnode-bench"))
	defer os.RemoveAll(scratch)
	for _, m := range measurements {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), m.name) {
			fmt.Printf("\n## %s\n", m.name)
			began := time.Now()
			m.run()
			fmt.Fprintf(os.Stderr, "%s took %s\n", m.name, time.Since(began).Round(time.Second))
		}
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func header(names ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(names, " | "), strings.Repeat(" --- |", len(names)))
}

func row(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}
