package study

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is part I, counted from 1, of a study that is cut into N.
type Shard struct{ I, N int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	i, errI := strconv.Atoi(first)
	n, errN := strconv.Atoi(second)
	if errI != nil || errN != nil || i < 1 || i > n || n > mostRuns {
		return Shard{}, errors.New("give I/N, with I from 1 to N, such as 2/8")
	}
	return Shard{i, n}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.I, s.N) }

func (s Shard) has(job int) bool { return job%s.N == s.I-1 }

// lacking words the shards, of n, that have runs still to do, or is empty.
func lacking(runs []*Run, n int) string {
	const most = 12
	var names []string
	for i := range n {
		left, all := 0, 0
		for job := i; job < len(runs); job += n {
			if all++; runs[job] == nil {
				left++
			}
		}
		if shard := (Shard{i + 1, n}); left == all && all > 0 {
			names = append(names, fmt.Sprintf("%v is missing", shard))
		} else if left > 0 {
			names = append(names, fmt.Sprintf("%v lacks %d of its %d runs", shard, left, all))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
