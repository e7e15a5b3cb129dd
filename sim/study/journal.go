package study

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"reefnode/internal/whole"
)

// A journal holds a shard's finished runs. Each record is one appended write:
// a newline, a checksum and JSON. So a torn record spoils no later one, and
// nothing is ever truncated or locked, which suits a cluster's shared disks.
const (
	journalFolder = "journal"
	journalName   = "%d-of-%d.log"
)

type record struct {
	Study string `json:"study"`
	Job   int    `json:"job"`
	*Run
}

func checksum(body []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(body)) }

func journalPath(dir string, s Shard) string {
	return filepath.Join(dir, journalFolder, fmt.Sprintf(journalName, s.I, s.N))
}

func (m *manifest) encode(job int, run *Run) ([]byte, error) {
	body, err := json.Marshal(record{m.ID, job, run})
	return slices.Concat([]byte("\n"), checksum(body), []byte(" "), body), err
}

// readJournals adds the runs in a folder's journals, and returns their shards.
func (m *manifest) readJournals(dir string, runs []*Run) ([]Shard, error) {
	entries, err := os.ReadDir(filepath.Join(dir, journalFolder))
	if err != nil && !os.IsNotExist(err) {
		return nil, whole.Blame(filepath.Join(dir, journalFolder), err)
	}
	var shards []Shard
	for _, entry := range entries {
		var s Shard
		path := filepath.Join(dir, journalFolder, entry.Name())
		if _, err := fmt.Sscanf(entry.Name(), journalName, &s.I, &s.N); err != nil || path != journalPath(dir, s) || s.N < 1 || s.N > mostRuns {
			continue
		}
		data, err := os.ReadFile(path)
		if err == nil {
			err = m.decode(data, runs)
		}
		if err != nil {
			return nil, whole.Blame(path, err)
		}
		shards = append(shards, s)
	}
	return shards, nil
}

// decode passes over damaged records, whose runs are then simply not done.
func (m *manifest) decode(journal []byte, runs []*Run) error {
	for line := range bytes.Lines(journal) {
		sum, body, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		var r record
		if !bytes.Equal(sum, checksum(body)) || json.Unmarshal(body, &r) != nil {
			continue
		}
		if r.Study != m.ID || !m.Design.fits(r.Job, r.Run) {
			return errors.New("it holds runs of another study")
		}
		runs[r.Job] = r.Run
	}
	return nil
}

// fits reports whether a run has the shape of a job's.
func (d *Design) fits(job int, run *Run) bool {
	if job < 0 || job >= d.jobs() || run == nil {
		return false
	}
	points := 1
	if job < d.traverses() {
		s, _ := d.traverse(job)
		points = len(d.marks(s))
	}
	return len(run.Curve) == points && !slices.ContainsFunc(run.Stations, func(i int) bool { return i < 0 || i >= len(run.Track) })
}
