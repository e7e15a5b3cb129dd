package raster

import (
	"strconv"
	"strings"
)

// setLegend takes the names of a class map's values from GDAL's categories, or
// from metadata as [WriteClasses] writes it.
func (f *File) setLegend(n bandNotes) {
	name := func(id int, class string) {
		if f.Legend == nil {
			f.Legend = map[int]string{}
		}
		f.Legend[id] = class
	}
	for id, class := range n.Categories {
		if class != "" {
			name(id, class)
		}
	}
	for _, item := range n.Metadata {
		if number, found := strings.CutPrefix(item.Key, "CLASS_"); found {
			if id, err := strconv.Atoi(number); err == nil {
				name(id, item.Value)
			}
		}
	}
}
