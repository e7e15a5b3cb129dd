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

// note records a command for a POSIX shell, and the files that it names. An
// absolute path is cut to its last name, as a report is made to be sent on.
func (r *Recipe) note(words []string) {
	for i, word := range words {
		for _, path := range []string{word, partName.ReplaceAllString(word, "")} {
			info, err := os.Stat(path)
			if i < 2 || err != nil { // the first two are the program and its command
				continue
			}
			input := Input{Name: path}
			if filepath.IsAbs(path) {
				input.Name, word = filepath.Base(path), filepath.Base(word)
			}
			if info.Mode().IsRegular() {
				input.Bytes, input.SHA256 = info.Size(), hash(path, info.Size())
			}
			if !slices.Contains(r.Inputs, input) {
				r.Inputs = append(r.Inputs, input)
			}
			break
		}
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		r.Command += word + " "
	}
	r.Command += "--out again"
}

func hash(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if size > maxHashed {
		return ""
	} else if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
