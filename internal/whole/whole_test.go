package whole

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func text(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, failure := io.WriteString(w, s)
		return errors.Join(failure, err)
	}
}

func TestAFailedFileLeavesTheOldOne(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := File(path, text("old", nil)); err != nil {
		t.Fatal(err)
	}
	if err := File(path, text("new", io.ErrShortWrite)); err == nil || err.Error() != path+": short write" {
		t.Errorf("the error is %v", err)
	}
	got, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); string(got) != "old" || len(files) != 1 {
		t.Errorf("left %q among %v", got, files)
	}
}

func TestAFolderAppearsWholeOrNotAtAll(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "new", "out")
	fill := func(name string, err error) error {
		return Folder(dir, func(scratch string) error {
			return errors.Join(File(filepath.Join(scratch, name), text("x", nil)), err)
		})
	}
	if fill("a", io.EOF) == nil {
		t.Error("the failure was dropped")
	}
	if files, _ := os.ReadDir(root); len(files) != 0 {
		t.Errorf("a failure left %v", files)
	}
	if err := errors.Join(fill("a", nil), fill("b", nil)); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("two runs left %v", files)
	}
}
