package photos

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"reefnode/site"
)

// Group makes several labels one class. The label "*" is every other.
type Group struct {
	Class  string
	Labels []string
}

// fold makes one label of those that differ in case, or in how an accent is stored.
func fold(label string) string { return strings.ToLower(norm.NFKC.String(label)) }

// legend gives each folded label its class, or -1 if it is ignored.
type legend struct {
	classes []string
	of      map[string]int
}

// newLegend makes a class of each group and then of each other label.
func newLegend(shots []*shot, groups []Group, ignore []string) (legend, error) {
	spelling := map[string]string{}
	for _, s := range slices.Backward(shots) {
		spelling[fold(s.folder)] = s.folder
		for _, p := range slices.Backward(s.points) {
			spelling[fold(p.Label)] = p.Label
		}
	}
	delete(spelling, "")
	labels := slices.Sorted(maps.Keys(spelling))
	named := map[string]string{} // the class that each label was given
	for _, g := range append([]Group{{"", ignore}}, groups...) {
		for _, label := range g.Labels {
			key := fold(strings.TrimSpace(label))
			if class, twice := named[key]; twice && class != g.Class {
				return legend{}, fmt.Errorf("the label %q is in two of --group and --ignore", label)
			}
			named[key] = g.Class
		}
	}
	l := legend{of: map[string]int{}}
	class := func(name string) int {
		i := slices.IndexFunc(l.classes, func(c string) bool { return strings.EqualFold(c, name) })
		if i < 0 && name != "" {
			i, l.classes = len(l.classes), append(l.classes, name)
		}
		return i
	}
	for _, g := range groups {
		class(g.Class)
	}
	used := map[int]bool{}
	for _, label := range labels {
		name, ok := named[label]
		if !ok {
			if name, ok = named["*"]; !ok {
				name = norm.NFC.String(spelling[label])
			}
		}
		l.of[label] = class(name)
		used[l.of[label]] = true
	}
	for i, name := range l.classes {
		if !used[i] {
			return l, fmt.Errorf("--group %s has none of the photos' labels, which are %.300s", name, strings.Join(labels, ", "))
		}
	}
	switch n := len(l.classes); {
	case n < 2:
		return l, fmt.Errorf("the labels make fewer than two classes (%s): give a subfolder for each, or --points", strings.Join(l.classes, ""))
	case n > site.MaxClasses:
		return l, fmt.Errorf("the labels make %d classes, over the limit of %d: merge some with --group", n, site.MaxClasses)
	}
	return l, nil
}
