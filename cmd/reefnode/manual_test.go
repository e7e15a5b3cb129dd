//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-shellwords"

	"reefnode/sim"
	"reefnode/sim/demo"
)

func pages() []string { return append(must(filepath.Glob("../../docs/*.md")), "../../README.md") }

// commandsOf returns the arguments of each reefnode command in a page's sh blocks.
func commandsOf(page string) (commands [][]string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		text := strings.NewReplacer("\\\n", "", `"$(cat start.txt)"`, manualStart, "sudo -u reefnode ", "").Replace(block[1])
		for _, set := range regexp.MustCompile(`(?m)^(\w+)="(.*)"$`).FindAllStringSubmatch(text, -1) {
			text = strings.ReplaceAll(text, "$"+set[1], set[2])
		}
		for _, line := range regexp.MustCompile(`(?m)^ *reefnode ([^#\n]*)`).FindAllStringSubmatch(text, -1) {
			commands = append(commands, must(shellwords.Parse(line[1])))
		}
	}
	return commands
}

const manualStart, manualAutopilot, manualSpectrometer = "-14.693061,145.457194", "tcp:127.0.0.1:5777", "serial:/dev/ttyUSB0:115200"

var (
	// standIns are the generated files, and what is true of them, that take the place of the manual's.
	standIns = map[string]string{
		`landsat\.\w+|LC08_.*|backscatter\.tif`: "prior.tif", `bathymetry\.tif`: "depth.tif", `(area|moorings)\.\w+`: "boundary.geojson",
		`library\.xlsx`: "library.csv", `synthetic-reef\.site`: "reef.site", `grabs\.csv`: "labels.csv",
		"substrate": "label", "up": "down",
	}
	// A command is only parsed if it is a fragment, never ends, or has a device or a file with no stand-in.
	onlyParsed = regexp.MustCompile(`^(hil|tablet|calibrate|infer) |\.\.\.|--(watch|passive|link|camera|calibration|clock|origin|config|keep-out|track|positions|patch-side)\b` +
		`|\.nc\b|band_|\bcard\b|dive\.photos|\bimages\b|one\.db|^inspect encoder|dive\.db --image-model`)
	// shorter are flags that cut a command's work down.
	shorter = map[string]string{
		"run .*--distance": "--distance 150", "^run ": "--clock autopilot --console off", "^sim .*--distance": "--distance 600",
		"^study reef": "--starts 2 --samples 4", "^train patches": "--steps 4", "^train patches grid": "--seeds 1 --r-locs 8 --offsets 0 --classifiers gpr",
	}
)

// TestTheManualsCommands runs each page's commands in order, on a small generated
// reef and against hil. Those that cannot be run must at least be accepted.
func TestTheManualsCommands(t *testing.T) {
	t.Parallel()
	scene := withStandIns(t)
	for _, page := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			must(0, os.CopyFS(dir, os.DirFS(filepath.Dir(scene.Site))))
			for _, args := range commandsOf(page) {
				line := strings.Join(args, " ")
				if err := parse(args); err != nil {
					t.Errorf("reefnode %s: %v", line, err)
				} else if !onlyParsed.MatchString(line) {
					perform(t, dir, scene, args)
				}
			}
		})
	}
}

// withStandIns generates a reef, with a survey of it and tables of samples.
func withStandIns(t *testing.T) sim.Scene {
	dir, flown := t.TempDir(), t.TempDir()
	scene := must(demo.Generate(t.Context(), dir, 4, 24))
	reefnode[any](t, "sim", scene.Site, "--truth-cover", scene.TruthCover, "--start", scene.Start.String(), "--distance", "600", "--out", flown)
	labels := "lat,lon,label\n"
	for i, row := range strings.Split(string(must(os.ReadFile(filepath.Join(flown, "samples.csv")))), "\n")[1:500] {
		if i%10 == 0 {
			labels += fmt.Sprintf("%s,%s\n", strings.Join(strings.Split(row, ",")[:2], ","), []string{"coral", "algae", "sand"}[i/10%3])
		}
	}
	must(0, errors.Join(os.WriteFile(filepath.Join(dir, "labels.csv"), []byte(labels), 0o600), os.Link(scene.Site, filepath.Join(dir, "reef.site")),
		os.Rename(filepath.Join(flown, "samples.csv"), filepath.Join(dir, "samples.csv")), os.Rename(filepath.Join(flown, "survey.db"), filepath.Join(dir, "dive.db"))))
	return scene
}

// parse checks a command's flags and arguments, but not the files that they name.
func parse(args []string) error {
	c, rest, err := root().Find(args)
	if err == nil {
		err = c.ParseFlags(rest)
	}
	if absent := strings.Contains(fmt.Sprint(err), "no such file"); absent || err == nil && (slices.Contains(args, "...") || slices.Contains(args, "--config")) {
		return nil
	} else if err != nil {
		return err
	}
	// --faults waives some required flags as it is checked.
	if err = c.ValidateArgs(c.Flags().Args()); err == nil && c.Flags().Changed("faults") {
		err = c.PreRunE(c, c.Flags().Args())
	}
	return errors.Join(err, c.ValidateRequiredFlags(), c.ValidateFlagGroups())
}

func perform(t *testing.T, dir string, scene sim.Scene, args []string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	line, ports := strings.Join(args, " "), t.TempDir()
	actual := map[string]string{manualStart: scene.Start.String(), manualAutopilot: "serial:" + ports + "/a:115200", manualSpectrometer: "serial:" + ports + "/s:115200"}
	if slices.Contains(args, manualAutopilot) {
		if args[0] == "run" {
			must(0, os.RemoveAll(filepath.Join(dir, "dive.db")))
		}
		hil := start(ctx, t, "armed in GUIDED", "hil", scene.Site, "--truth-cover", scene.TruthCover, "--start", scene.Start.String(), "--speedup", "30",
			"--autopilot", "pty:"+ports+"/a", "--spectrometer", "pty:"+ports+"/s", "--param", "SYSID_MYGCS=1")
		defer hil.Wait() //nolint:errcheck // it is killed
		defer cancel()
	}
	for i, arg := range args {
		for pattern, standIn := range standIns {
			if regexp.MustCompile("^(" + pattern + ")$").MatchString(arg) {
				args[i] = standIn
			}
		}
		if actual[arg] != "" {
			args[i] = actual[arg]
		}
	}
	for pattern, flags := range shorter {
		if regexp.MustCompile(pattern).MatchString(line) {
			args = append(args, strings.Fields(flags)...)
		}
	}
	c := exec.CommandContext(ctx, "reefnode", args...)
	c.Dir = dir
	// What check finds depends on the machine's load and the autopilot's settings.
	if out, err := c.CombinedOutput(); err != nil && (args[0] != "check" || !strings.Contains(string(out), "pass  autopilot")) {
		t.Errorf("reefnode %s: %v\n%s", line, err, out)
	}
}

func TestTheManualsLinks(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			anchors := []string{""}
			for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(string(text)), -1) {
				anchors = append(anchors, "#"+strings.ReplaceAll(regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(heading[1], ""), " ", "-"))
			}
			if err != nil || !slices.Contains(anchors, link[2]) {
				t.Errorf("%s links to %s%s, which does not exist", filepath.Base(page), link[1], link[2])
			}
		}
	}
}
