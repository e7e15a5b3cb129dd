package photos

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/internal/still"
	"reefnode/internal/whole"
	"reefnode/site/table"
)

// shot is a photo and what is said of it.
type shot struct {
	path   string
	folder string // the label of all of it, if it has no points
	points []table.Point
	source string // the file that the points came from
}

func (s *shot) labelled() bool { return s.folder != "" || len(s.points) > 0 }

// gather finds the photos and their labels. It also counts the annotated photos
// that are not there.
func gather(o Options) (shots []*shot, absent int, err error) {
	var paths, beside []string
	for _, dir := range o.Folders {
		err := still.Walk(dir, func(name string) {
			path := filepath.Join(dir, name)
			if isCPCe(name) {
				beside = append(beside, path)
			} else if still.Named(name) {
				s := &shot{path: path}
				if folder, _, within := strings.Cut(name, "/"); within && !slices.Contains([]string{"unlabelled", "unlabeled"}, strings.ToLower(folder)) {
					s.folder = folder
				}
				shots, paths = append(shots, s), append(paths, path)
			}
		})
		if err != nil {
			return nil, 0, whole.Blame(dir, err)
		}
	}
	if shots == nil {
		return nil, 0, fmt.Errorf("%s: it holds no JPEG or PNG photos", strings.Join(o.Folders, ", "))
	}
	files, err := annotationFiles(o.Points)
	if o.Points == nil {
		files = beside
	}
	// Subfolders that leave nothing to suggest, with nothing to fit, are a camera's and not classes.
	if files != nil || o.Out == "" && !slices.ContainsFunc(shots, func(s *shot) bool { return !s.labelled() }) {
		for _, s := range shots {
			s.folder = ""
		}
	}
	if err != nil || files == nil {
		return shots, 0, err
	}
	index, missing := still.NewIndex(paths), map[string]bool{}
	for _, file := range files {
		if err := annotate(shots, index, file, missing); err != nil {
			return nil, 0, err
		}
	}
	if !slices.ContainsFunc(shots, (*shot).labelled) {
		return nil, 0, fmt.Errorf("%s: it labels none of the photos in %s", files[0], strings.Join(o.Folders, ", "))
	}
	return shots, len(missing), nil
}

func isCPCe(path string) bool { return strings.EqualFold(filepath.Ext(path), ".cpc") }

// annotationFiles puts the CPCe files in a folder in its place.
func annotationFiles(given []string) (files []string, err error) {
	for _, path := range given {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err := still.Walk(path, func(name string) {
			if isCPCe(name) {
				files = append(files, filepath.Join(path, name))
			}
		})
		if len(files) == before {
			return nil, whole.Blame(path, cmp.Or(err, errors.New("it holds no .cpc files")))
		}
	}
	return files, nil
}

func annotate(shots []*shot, index still.Index, file string, missing map[string]bool) error {
	read, namesake := table.ReadPoints, -1
	if isCPCe(file) {
		// CPCe names its file after the photo, and the two are often renamed together.
		read = table.ReadCPCe
		namesake, _ = index.Find(strings.TrimSuffix(file, filepath.Ext(file)))
	}
	points, err := read(file)
	if err != nil {
		return err
	}
	called := map[int]string{}
	for _, p := range points {
		i := namesake
		if i < 0 {
			if i, err = index.Find(p.Photo); err != nil {
				return fmt.Errorf("%s: line %d: %w", file, p.Line, err)
			}
		}
		switch {
		case i < 0:
			missing[p.Photo] = true
		case shots[i].source != "" && shots[i].source != file:
			return fmt.Errorf("%s: it labels %s, and so does %s", file, shots[i].path, shots[i].source)
		case called[i] != "" && !still.Alike(called[i], p.Photo):
			return fmt.Errorf("%s: line %d: both %.80q and %.80q would label %s: give the folders of both, or the points of one",
				file, p.Line, called[i], p.Photo, shots[i].path)
		default:
			shots[i].points, shots[i].source = append(shots[i].points, p), file
			if len(p.Photo) > len(called[i]) {
				called[i] = p.Photo
			}
		}
	}
	return nil
}
