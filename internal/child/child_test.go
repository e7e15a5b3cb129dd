//go:build unix

package child

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"reefnode/internal/need"
)

// The program and one that it starts hold a named pipe open, which reads as
// ended only once both are gone.
func TestCloseEndsAStubbornProgramAndWhatItStarted(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Start(need.Program(t, "sh") + ` -c 'trap "" TERM PIPE; exec 3>"$0"; sleep 3600 & read word; echo "$word!"; wait' '` + pipe + `'`)
	if err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if line, err := p.Ask([]byte("hello")); string(line) != "hello!" {
		t.Errorf("it answers %q, %v", line, err)
	}
	p.Close()
	if _, err := io.ReadAll(held); err != nil {
		t.Error(err)
	}
	if line, err := p.Ask(nil); err == nil {
		t.Errorf("it still answers %q", line)
	}
}
