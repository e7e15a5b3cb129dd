package sim

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Partition is a time for which some vehicles hear only each other.
type Partition struct {
	Members []int         // from 1
	At, For time.Duration // since the launch; for ever if For is 0
}

// ParsePartition reads MEMBERS@TIME or MEMBERS@TIME+DURATION, such as 1,2@5m+20m.
func ParsePartition(text string) (p Partition, err error) {
	members, when, _ := strings.Cut(text, "@")
	var ok bool
	p.At, p.For, ok = parseSpan(when)
	for number := range strings.SplitSeq(members, ",") {
		member, err := strconv.Atoi(strings.TrimSpace(number))
		if !ok || err != nil || member < 1 || slices.Contains(p.Members, member) {
			return Partition{}, errors.New("give vehicles' numbers and a time, as in 1,2@5m or 1,2@5m+20m")
		}
		p.Members = append(p.Members, member)
	}
	return p, nil
}

func (p Partition) cuts(from, to int, now time.Duration) bool {
	return Fault{At: p.At, For: p.For}.covers(now) && slices.Contains(p.Members, from) != slices.Contains(p.Members, to)
}
