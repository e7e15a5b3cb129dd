package report

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"reefnode/site/geo"
)

// Extras are what a command may ask of any result, beyond the usual outputs.
type Extras struct {
	// SpectraAt lists places to report the predicted spectrum for.
	SpectraAt []geo.LatLon
	// Cube asks for the predicted spectrum of every cell.
	Cube bool
	// CubeProgress, if set, is told how many of the cube's pixels are done.
	CubeProgress func(done, total int)
	// Command returns the words that were run, but for where the result goes. May be nil.
	Command func() []string
}

// Recipe is what it takes to make a result again.
type Recipe struct {
	Version string  `json:"version"`
	Command string  `json:"command,omitempty"`
	Inputs  []Input `json:"inputs,omitempty"`
}

// Input is a file or a folder that a command named.
type Input struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes,omitempty"`
	SHA256 string `json:"sha256,omitempty"` // not of a folder, or of a file over maxHashed
}

// maxHashed keeps a flight line, of which only a window was read, from being read whole.
const maxHashed = 512 << 20

var (
	plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	// partName is a sheet of a workbook, a variable of a netCDF file or a weight.
	partName = regexp.MustCompile(`[:#][^:#/\\]*$`)
)

// Spell writes a command for a POSIX shell, and returns the paths that it names. An
// absolute one is cut to its last name, as a report is made to be sent on.
func Spell(words []string) (command string, paths []string) {
	words = slices.Clone(words)
	for i, word := range words {
		for _, path := range []string{word, partName.ReplaceAllString(word, "")} {
			if _, err := os.Stat(path); err == nil && i > 1 { // the first two are the program and its command
				words[i], paths = shown(word), append(paths, path)
				break
			}
		}
		if !plainWord.MatchString(words[i]) {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " "), paths
}

func shown(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Base(path)
	}
	return path
}

func (r *Recipe) note(words []string) {
	command, paths := Spell(words)
	r.Command = command + " --out again"
	for _, path := range paths {
		input := Input{Name: shown(path)}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if input.Bytes = info.Size(); input.Bytes <= maxHashed {
				input.SHA256 = hash(path)
			}
		}
		if !slices.Contains(r.Inputs, input) {
			r.Inputs = append(r.Inputs, input)
		}
	}
}

// hash is empty for a file that can no longer be read.
func hash(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
