// Package need finds what some tests need from outside the repository: public
// data sets and independent programs. A test skips without them, saying so, or
// fails when REEFNODE_NO_SKIP is set.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Data returns a path under REEFNODE_DATA, which defaults to ../shared/data
// beside the checkout.
func Data(tb testing.TB, parts ...string) string {
	tb.Helper()
	root := os.Getenv("REEFNODE_DATA")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(append([]string{root}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		lacks(tb, "public data (set REEFNODE_DATA)", err)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lacks(tb, name, err)
	}
	return path
}

// Path returns the file or folder that an environment variable names.
func Path(tb testing.TB, variable, what string) string {
	tb.Helper()
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		lacks(tb, what+" (set "+variable+")", err)
	}
	return path
}

func lacks(tb testing.TB, what string, err error) {
	tb.Helper()
	if os.Getenv("REEFNODE_NO_SKIP") != "" {
		tb.Fatalf("needs %s: %v", what, err)
	}
	tb.Skipf("needs %s: %v", what, err)
}
