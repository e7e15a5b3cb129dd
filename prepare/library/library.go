package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reefnode/internal/whole"
	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/site"
	"reefnode/site/raster"
	"reefnode/site/table"
)

// MaxBands bounds the cube of it that principal components cost.
const MaxBands = 4096

// Source says where a library is, and what is wanted of it.
type Source struct {
	Path  string
	Cover string // a raster of cover, if Path is one of spectra
	// Classes orders the classes of mixtures, and picks among pure spectra. May be nil.
	Classes     []string
	Wavelengths []float64 // to resample to; may be nil
	// Rows is the most to keep. 0 keeps all of a table, and 3,000 pixels of rasters.
	Rows int
	Seed uint64
}

// Read returns a library with Classes and Cover set.
func (s Source) Read() (l *table.Library, err error) {
	extension := strings.ToLower(filepath.Ext(s.Path))
	if extension == ".nc" && s.Cover == "" { // CORAL's has both
		s.Cover = s.Path + raster.CoverPart
	}
	switch {
	case s.Cover != "":
		l, err = s.readRasters()
		s.Rows = cmp.Or(s.Rows, train.PaperRows)
	case raster.IsENVI(s.Path) || slices.Contains([]string{".tif", ".tiff"}, extension):
		if l, err = raster.ReadLibrary(s.Path); errors.Is(err, raster.ErrNotLibrary) {
			err = fmt.Errorf("%w: give its cover as --library-cover", err)
		}
	case extension == ".sli" || extension == ".lib":
		err = fmt.Errorf("%s: an ENVI spectral library needs its .hdr beside it", s.Path)
	default:
		l, err = table.ReadLibrary(s.Path)
	}
	if err != nil {
		return nil, err
	}
	if l, err = s.conform(l); err != nil {
		return nil, whole.Blame(s.Path, err)
	}
	return l, nil
}

func (s Source) conform(l *table.Library) (_ *table.Library, err error) {
	if l.Names != nil {
		err = group(l, s.Classes)
	} else if s.Classes != nil {
		err = reorder(l, s.Classes)
	}
	if err = cmp.Or(err, CheckClasses(l.Classes), sortBands(l)); err == nil && s.Wavelengths != nil {
		err = resample(l, s.Wavelengths)
	}
	if err != nil {
		return nil, err
	}
	if len(l.Wavelengths) > MaxBands {
		return nil, fmt.Errorf("it has %d wavelengths, over the limit of %d: choose fewer with --wavelengths", len(l.Wavelengths), MaxBands)
	}
	if _, peak := train.Peaks(l.Spectra); peak <= 0 {
		return nil, errors.New("its spectra have no positive values")
	}
	return train.Select(l, cmp.Or(s.Rows, len(l.Spectra)), s.Seed)
}

// CheckClasses refuses names that a site cannot have. It may have none.
func CheckClasses(classes []string) error {
	if len(classes) == 1 || len(classes) > site.MaxClasses {
		return fmt.Errorf("a site has from 2 to %d classes, not %d", site.MaxClasses, len(classes))
	}
	for i, name := range classes {
		if name == "" || slices.ContainsFunc(classes[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("the class name %q is empty or repeated", name)
		}
	}
	return nil
}

func reorder(l *table.Library, classes []string) error {
	from := chain.Order(l.Classes, classes)
	if from == nil {
		return fmt.Errorf("its classes are %s, but --classes gives %s", strings.Join(l.Classes, ","), strings.Join(classes, ","))
	}
	l.Classes = classes
	for _, row := range l.Cover {
		was := slices.Clone(row)
		for i, j := range from {
			row[i] = was[j]
		}
	}
	return nil
}

// group gives pure spectra their cover. Without classes, each name is one. With
// them, a spectrum belongs to the longest that is the first words of its name,
// as "coral_2" is coral, and any other is left out.
func group(l *table.Library, classes []string) error {
	var distinct []string
	for _, name := range l.Names {
		if len(distinct) <= site.MaxClasses && !slices.ContainsFunc(distinct, func(d string) bool { return strings.EqualFold(d, name) }) {
			distinct = append(distinct, name)
		}
	}
	if classes == nil {
		if classes = distinct; len(classes) > site.MaxClasses {
			return fmt.Errorf("its spectra have over %d different names: pick or group them with --classes", site.MaxClasses)
		}
	}
	if err := CheckClasses(classes); err != nil {
		return err
	}
	all, seen := l.Spectra, make([]bool, len(classes))
	l.Classes, l.Spectra = classes, nil
	for i, name := range l.Names {
		best := -1
		for c, class := range classes {
			if begins(name, class) && (best < 0 || len(class) > len(classes[best])) {
				best = c
			}
		}
		if best >= 0 {
			cover := make([]float32, len(classes))
			cover[best], seen[best] = 1, true
			l.Spectra, l.Cover = append(l.Spectra, all[i]), append(l.Cover, cover)
		}
	}
	if c := slices.Index(seen, false); c >= 0 {
		return fmt.Errorf("none of its spectra is named %s; it has %.300s", classes[c], strings.Join(distinct, ", "))
	}
	l.Names = nil
	return nil
}

func begins(name, class string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(class))
	last, _ := utf8.DecodeLastRuneInString(class)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLetter(next) && (!unicode.IsDigit(last) || !unicode.IsDigit(next))
}
