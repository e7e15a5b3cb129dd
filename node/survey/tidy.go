package survey

import (
	"os"
	"path/filepath"
	"strings"
)

// tidy removes from a folder the scratch files of those whose names begin so.
// One that cannot be removed only takes up room.
func tidy(dir, name string) {
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if strings.HasPrefix(f.Name(), "."+name) && strings.Contains(f.Name(), ".part-") {
			_ = os.Remove(filepath.Join(dir, f.Name()))
		}
	}
}
