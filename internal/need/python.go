package need

import (
	"os/exec"
	"testing"
)

// Python returns the path of a python3 that can import a module: the one on
// PATH, or the system's, for which Debian installs its packages.
func Python(tb testing.TB, module string) string {
	tb.Helper()
	var err error
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if err = exec.Command(python, "-c", "import "+module).Run(); err == nil {
			return python
		}
	}
	lacks(tb, "Python's "+module, err)
	return ""
}
