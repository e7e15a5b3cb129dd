package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"reefnode/sim/demo"
)

// The test binary stands in for reefnode on the tests' PATH.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"reefnode": main}) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// TestScripts runs testdata/*.txtar, each with a small generated reef in reef/.
func TestScripts(t *testing.T) {
	reef := t.TempDir()
	scene := must(demo.Generate(t.Context(), reef, 4, 24))
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("START", scene.Start.String())
			env.Setenv("SITE", filepath.Join("reef", demo.SiteFile))
			return os.CopyFS(filepath.Join(env.WorkDir, "reef"), os.DirFS(reef))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// fails STATUS ARGS... wants that exit status, one line on stderr, and no file left.
			"fails": func(ts *testscript.TestScript, _ bool, args []string) {
				before := must(filepath.Glob(ts.MkAbs("*")))
				err := ts.Exec("reefnode", args[1:]...)
				if fmt.Sprint(err) != "exit status "+args[0] || strings.Count(ts.ReadFile("stderr"), "\n") != 1 || ts.ReadFile("stdout") != "" {
					ts.Fatalf("want exit status %s and one line, got %v", args[0], err)
				}
				if after := must(filepath.Glob(ts.MkAbs("*"))); len(after) != len(before) {
					ts.Fatalf("it left %v", after)
				}
			},
			// cut FROM TO BYTES copies the start of a file.
			"cut": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(args[0])[:must(strconv.Atoi(args[2]))]), 0o600))
			},
		},
	})
}

// reefnode runs a command that must succeed, and decodes its JSON result.
func reefnode[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	c := exec.Command("reefnode", append(args, "--json")...)
	var stderr strings.Builder
	c.Stderr = &stderr
	out, err := c.Output()
	if err != nil {
		t.Fatalf("reefnode %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	must(0, json.Unmarshal(out, &result))
	return result
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, c := range root().Commands() {
		if !strings.Contains(c.Example, "reefnode "+c.Name()) {
			t.Errorf("%s has none", c.Name())
		}
	}
}
