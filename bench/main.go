// Bench measures reefnode against its peers and baselines, and prints Markdown
// tables. With no arguments it runs every measurement; otherwise those named.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

var (
	dataDir   = flag.String("data", "../../shared/data", "folder of the public data")
	python    = flag.String("python", "python3", "a Python with scikit-learn, pandas, rasterio, onnx, onnxruntime and PyTorch")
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
	{"rankings", rankings},
	{"masks", masks},
	{"replan", replan},
	{"tablet", tablet},
	{"healing", healing},
	{"habitat", habitat},
	{"labels", pointLabels},
	{"camera", camera},
	{"photos", realPhotos},
	{"divers", divers},
	{"fleet", fleet},
	{"firmware", firmware},
}, onboardMeasurements, commandMeasurements, faultMeasurements)

func main() {
	flag.Parse()
	var names, failed []string
	for _, m := range measurements {
		names = append(names, m.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			fmt.Fprintf(os.Stderr, "no measurement is called %s: choose from %s\n", name, strings.Join(names, ", "))
			os.Exit(2)
		}
	}
	runtime.GOMAXPROCS(1)
	scratch = must(os.MkdirTemp("", "reefnode-bench"))
	for _, m := range measurements {
		if (flag.NArg() == 0 || slices.Contains(flag.Args(), m.name)) && !m.take() {
			failed = append(failed, m.name)
		}
	}
	if check(os.RemoveAll(scratch)); failed != nil {
		fmt.Fprintln(os.Stderr, "failed:", strings.Join(failed, ", "))
		os.Exit(1)
	}
}

// take runs a measurement. One that panics is reported, and does not cost the
// rest of a long run.
func (m measurement) take() (ok bool) {
	fmt.Printf("\n## %s\n", m.name)
	defer func(began time.Time) {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "%v\n%s", cause, debug.Stack())
		}
		fmt.Fprintf(os.Stderr, "%s took %s\n", m.name, time.Since(began).Round(time.Second))
	}(time.Now())
	m.run()
	return true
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
