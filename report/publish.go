package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"reefnode/internal/whole"
)

// Publish calls fill with a scratch folder, and puts what it writes in dir, all
// or nothing. It replaces the outputs of an earlier result, as that one's
// summary lists them, and refuses to replace an input or any other file.
func Publish(dir string, inputs []string, fill func(scratch string) error) error {
	earlier := slices.DeleteFunc(listed(dir), func(name string) bool {
		return slices.ContainsFunc(inputs, func(input string) bool { return whole.Same(input, filepath.Join(dir, name)) })
	})
	var written []string
	err := whole.Folder(dir, func(scratch string) error {
		if err := fill(scratch); err != nil {
			return err
		}
		written = listed(scratch)
		for _, name := range written {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !slices.Contains(earlier, name) {
				return fmt.Errorf("%s: an output would replace this file: choose another --out", filepath.Join(dir, name))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// What this result lacks would otherwise be taken for its own.
	for _, name := range earlier {
		if path := filepath.Join(dir, name); !slices.Contains(written, name) {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return whole.Blame(path, err)
			}
		}
	}
	return nil
}

// listed returns the outputs that a folder's summary names, if it has one.
func listed(dir string) []string {
	var summary Summary
	text, err := os.ReadFile(filepath.Join(dir, summaryFile))
	if err != nil || json.Unmarshal(text, &summary) != nil || summary.Model == "" {
		return nil
	}
	return slices.DeleteFunc(summary.Files, func(name string) bool { return name != filepath.Base(name) })
}
