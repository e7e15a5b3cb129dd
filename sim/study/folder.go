package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"reefnode/internal/whole"
	"reefnode/report"
)

// Write flies the runs of a shard that a folder does not hold yet. If the shard
// is the whole study, it then writes the outputs there and returns the result,
// which is otherwise nil.
func Write(ctx context.Context, o Options, dir string, shard Shard) (*Result, error) {
	st, err := newStage(o)
	if err != nil {
		return nil, err
	}
	m, err := newManifest(st)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if err := m.claim(dir); err != nil {
		return nil, err
	}
	runs := make([]*Run, st.jobs())
	if _, err := m.readJournals(dir, runs); err != nil {
		return nil, err
	}
	path := journalPath(dir, shard)
	journal, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer journal.Close()
	err = st.fly(ctx, runs, shard, o.Progress, func(job int) error {
		line, err := m.encode(job, runs[job])
		if err == nil {
			_, err = journal.Write(line)
		}
		if err != nil {
			return whole.Blame(path, err)
		}
		return nil
	})
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted: the finished runs are kept in %s, and the same command resumes", dir)
	}
	if err = cmp.Or(err, journal.Sync()); err != nil || shard.N > 1 {
		return nil, err
	}
	return m.finish(dir, runs)
}

// Merge joins the shards in some folders, and writes the outputs in out, which
// may be one of them. It flies nothing, and needs neither the site nor the truth.
func Merge(dirs []string, out string) (*Result, error) {
	var first *manifest
	var runs []*Run
	count := 1
	for _, dir := range dirs {
		m, err := readManifest(dir)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first, runs = m, make([]*Run, m.Design.jobs())
		}
		if how := first.foreign(m); how != "" {
			return nil, fmt.Errorf("%s: it is not a shard of the study in %s, but of %s", dir, dirs[0], how)
		}
		shards, err := m.readJournals(dir, runs)
		if err != nil {
			return nil, err
		}
		for _, s := range shards {
			count = max(count, s.N)
		}
	}
	if gaps := lacking(runs, count); gaps != "" {
		return nil, fmt.Errorf("the study is not finished: shard %s", gaps)
	}
	if err := first.claim(out); err != nil {
		return nil, err
	}
	// With every run in its own journal, the folder can outlive the shards'.
	err := whole.File(journalPath(out, Shard{1, 1}), func(w io.Writer) error {
		for job, run := range runs {
			line, err := first.encode(job, run)
			if _, failed := w.Write(line); err != nil || failed != nil {
				return cmp.Or(err, failed)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return first.finish(out, runs)
}

// finish writes the outputs. The summary is last, so a folder that has it has all.
func (m *manifest) finish(dir string, runs []*Run) (*Result, error) {
	r := summarise(m.Design, runs)
	outputs := append(r.tables(),
		output{report.PageFile, func(w io.Writer) error { return r.writePage(w, m.Map) }},
		output{"summary.json", func(w io.Writer) error { return writeJSON(w, r) }})
	for _, o := range outputs {
		if err := whole.File(filepath.Join(dir, o.name), o.write); err != nil {
			return nil, err
		}
	}
	return r, nil
}

type output struct {
	name  string
	write func(io.Writer) error
}
