package still

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Index finds files by the names that annotation programs give them, which may
// be another computer's path, in another case, or lack the extension.
type Index map[string][]int

func parts(name string) []string {
	if name = strings.ToLower(strings.ReplaceAll(name, `\`, "/")); Named(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.Split(name, "/")
}

// Alike reports whether two names may be one file's: one is an ending of the other.
func Alike(a, b string) bool {
	x, y := parts(a), parts(b)
	n := min(len(x), len(y))
	return slices.Equal(x[len(x)-n:], y[len(y)-n:])
}

// NewIndex indexes paths by each of their endings.
func NewIndex(paths []string) Index {
	index := Index{}
	for i, p := range paths {
		for rest := parts(p); len(rest) > 0; rest = rest[1:] {
			key := strings.Join(rest, "/")
			index[key] = append(index[key], i)
		}
	}
	return index
}

// Find returns the path that shares the longest ending with name, or -1.
func (x Index) Find(name string) (int, error) {
	for rest := parts(name); len(rest) > 0; rest = rest[1:] {
		if found := x[strings.Join(rest, "/")]; len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return -1, fmt.Errorf("%d photos are named %.80q", len(found), name)
		}
	}
	return -1, nil
}
