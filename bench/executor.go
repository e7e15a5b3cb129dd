package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// timing is the best that a program did in some rounds.
type timing struct{ ms, mb, processorMS float64 }

// try runs a program that takes infer's arguments.
func (t *timing) try(environment []string, command ...string) {
	var out bytes.Buffer
	c := exec.Command(command[0], command[1:]...)
	c.Env, c.Stdout, c.Stderr = append(os.Environ(), environment...), &out, os.Stderr
	check(c.Start())
	mb := highWater(c.Process.Pid)
	check(c.Wait())
	var result struct {
		MS float64 `json:"median_ms"`
	}
	check(json.Unmarshal(out.Bytes(), &result))
	if t.mb = max(t.mb, mb); t.ms == 0 || result.MS < t.ms {
		t.ms = result.MS
	}
	if used := ms(c.ProcessState.UserTime() + c.ProcessState.SystemTime()); t.processorMS == 0 || used < t.processorMS {
		t.processorMS = used
	}
}

func executorScript(args ...string) string {
	c := exec.Command(*python, append([]string{"executor.py"}, args...)...)
	c.Stderr = os.Stderr
	return strings.TrimSpace(string(must(c.Output())))
}

// executor times infer against ONNX Runtime, called from Python and from our own
// ort build, which has no interpreter's time or memory. Each figure is the
// median of a process's runs, and the least of some interleaved rounds. The whole
// command is one that loads the model and answers once, in processor time.
func executor() {
	const rounds, apart = 3, ", external weights"
	at := func(name string) string { return filepath.Join(scratch, name) }
	build := exec.Command("go", "build", "-tags", "ort", "-o", at("ort"), "./cmd/reefnode")
	build.Dir, build.Env, build.Stderr = "..", append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	check(build.Run())
	library := []string{"REEFNODE_ORT_LIBRARY=" + executorScript("library")}

	header("model", "rows", "ours, ms", "ORT, ms", "ratio", "ORT in Python, ms", "ours, MB", "ORT, MB", "ratio", "ORT in Python, MB",
		"whole command, ms", "ORT's, ms", "gain from 2 threads", "largest difference")
	for _, c := range []struct {
		name         string
		model        func() []byte
		rows, repeat int
	}{
		{"dense 92-64-32-3", denseEncoder, 1, 50000},
		{"dense 92-64-32-3", denseEncoder, 10000, 100},
		{"ResNet-18", resNet18, 1, 20},
		{"ResNet-18" + apart, resNet18, 1, 20},
		{"AlexNet", alexNet, 1, 20},
		{"MobileNetV3-small", mobileNetV3Small, 1, 200},
		{"EfficientNet-B0", efficientNetB0, 1, 30},
	} {
		check(os.WriteFile(at("model.onnx"), c.model(), 0o600))
		if strings.HasSuffix(c.name, apart) {
			executorScript("separate", at("model.onnx"))
		}
		executorScript("input", at("model.onnx"), at("in.npy"), strconv.Itoa(c.rows))
		infer := func(out string, threads, repeat int, program ...string) []string {
			return append(program, "infer", at("model.onnx"), at("in.npy"), "--out", at(out), "--repeat", strconv.Itoa(repeat), "--threads", strconv.Itoa(threads), "--json")
		}
		var ours, two, ort, script, once, ortOnce timing
		for range rounds {
			ours.try(nil, infer("ours.npy", 1, c.repeat, *binary)...)
			ort.try(library, infer("ort.npy", 1, c.repeat, at("ort"))...)
			two.try(nil, infer("two.npy", 2, c.repeat, *binary)...)
			script.try(nil, infer("script.npy", 1, c.repeat, *python, "executor.py")...)
			once.try(nil, infer("ours.npy", 1, 1, *binary)...)
			ortOnce.try(library, infer("ort.npy", 1, 1, at("ort"))...)
		}
		figure := func(v float64) string {
			return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(v)))), 64)
		}
		row(c.name, c.rows, figure(ours.ms), figure(ort.ms), fmt.Sprintf("%.2f", ours.ms/ort.ms), figure(script.ms),
			figure(ours.mb), figure(ort.mb), fmt.Sprintf("%.2f", ours.mb/ort.mb), figure(script.mb),
			figure(once.processorMS), figure(ortOnce.processorMS), fmt.Sprintf("%.2f", ours.ms/two.ms), executorScript("difference", at("script.npy"), at("ours.npy"), at("two.npy")))
	}
}
