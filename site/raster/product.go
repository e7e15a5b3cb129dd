package raster

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// safeLevels is how far below a product's folder its images may lie.
const safeLevels = 5

// recipe says how a satellite product's files make one raster.
type recipe struct {
	format string
	bands  []productBand
	finest int    // the band whose pixels the others are read onto
	mask   member // has no name if it is missing
	hidden func(mask float32) bool
}

type productBand struct {
	Band
	file          member
	scale, offset float64
}

// isProduct reports whether a path is a folder, an archive or a product's metadata.
func isProduct(info fs.FileInfo) bool {
	return info.IsDir() || archiveName.MatchString(info.Name()) || isMetadata(info.Name())
}

func isMetadata(name string) bool {
	return sentinelMetadata.MatchString(name) || landsatName.MatchString(name) && strings.Contains(strings.ToUpper(name), "_MTL.")
}

// companion is a file that describes or pictures a raster or a product.
var companion = regexp.MustCompile(`(?i)(\.(aux\.xml|ovr|msk|tfw|wld|prj|sta|enp)|_(ANG\.txt|MD5\.txt|stac\.json|thumb_\w+\.jpe?g|TCI(_\d0m)?\.jp2))$`)

// Images drops what else a pattern such as scene/* catches: masks, sidecars, and
// a header or a product's metadata whose bands are listed too.
func Images(paths []string) []string {
	images := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return auxiliary(path) || companion.MatchString(path) })
	return slices.DeleteFunc(slices.Clone(images), func(path string) bool {
		id := landsatName.FindStringSubmatch(filepath.Base(path))
		return slices.ContainsFunc(images, func(other string) bool {
			if name := filepath.Base(other); id != nil && isMetadata(id[0]) {
				band := landsatName.FindStringSubmatch(name)
				return band != nil && band[1] == id[1] && landsatBand.MatchString(band[4])
			}
			return strings.EqualFold(filepath.Ext(path), ".hdr") && other != path && (other == stem(path) || stem(other) == stem(path))
		})
	})
}

// auxiliary reports whether path is named as a part of a satellite product that
// is not reflectance, such as its cloud mask.
func auxiliary(path string) bool {
	name := filepath.Base(path)
	if m := landsatName.FindStringSubmatch(name); m != nil {
		return landsatOther.MatchString(m[4])
	}
	m := sentinelName.FindStringSubmatch(name)
	return m != nil && !strings.EqualFold(m[1][:1], "B")
}

// OpenImage is [OpenContext] for a picture of the ground. A single band of a
// Landsat or Sentinel-2 product is scaled and masked as the product would be, and
// -9999 is fill even if the file does not say so, as in many flight lines.
func OpenImage(ctx context.Context, path string) (*File, error) {
	f, err := OpenContext(ctx, path)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(path)
	if len(f.Bands) == 1 && !auxiliary(path) && (landsatName.MatchString(name) || sentinelName.MatchString(name)) && !isMetadata(name) {
		band := &File{Path: path, ctx: ctx, limit: windowValues}
		if err := band.openProduct(name); !errors.Is(err, errNoBands) && !errors.Is(err, errNoMTL) {
			f.Close()
			return band.opened(err)
		}
		band.Close()
	}
	if stored, ok := f.pixels.(*blocks); ok {
		for i, s := range stored.scalings {
			if math.IsNaN(s.nodata) {
				stored.scalings[i].nodata = -9999
			}
		}
	}
	return f, nil
}

var errNoBands = errors.New("no band of a Landsat Collection 2 or Sentinel-2 product is in its folder or archive under the original name: give the raster files themselves")

// openProduct makes f the product at its path; or, if only names a file, that band.
func (f *File) openProduct(only string) error {
	c := &catalog{ctx: f.ctx}
	f.owned = append(f.owned, c)
	info, err := os.Stat(f.Path)
	if err != nil {
		return err
	}
	chosen, find := "", []func([]member, string) (*recipe, error){landsat, sentinel}
	switch name := info.Name(); {
	case info.IsDir():
		err = c.listFolder(f.Path, safeLevels)
	case archiveName.MatchString(name):
		err = c.listArchive(f.Path, info.Size())
	case landsatName.MatchString(name):
		chosen, err = name, c.listFolder(filepath.Dir(f.Path), 0)
	default:
		chosen, find, err = name, find[1:], c.listSentinel(f.Path)
	}
	var r *recipe
	for i := 0; err == nil && r == nil && i < len(find); i++ {
		r, err = find[i](c.members, chosen)
	}
	if err != nil {
		return err
	}
	if r != nil && only != "" {
		r.bands, r.finest = slices.DeleteFunc(r.bands, func(b productBand) bool { return b.file.name != only }), 0
	}
	// A lone B02.tif could be any satellite's.
	if r == nil || len(r.bands) == 0 || r.format == bareSentinel && r.mask.name == "" && strings.HasPrefix(strings.ToUpper(only), "B") {
		return errNoBands
	}
	f.Product = true
	return f.assemble(r)
}

// listSentinel lists the product that a file belongs to: the folder above it that
// has the metadata, or else the files beside it from the same scene.
func (c *catalog) listSentinel(path string) error {
	dir, err := filepath.Abs(path)
	for level := 0; err == nil && level < safeLevels; level++ {
		dir = filepath.Dir(dir)
		if firstFile(filepath.Join(dir, "MTD_MSIL"), "2A.xml", "1C.xml") != "" || sentinelMetadata.MatchString(filepath.Base(path)) {
			return c.listFolder(dir, safeLevels)
		}
	}
	scene := func(name string) string {
		if at := sentinelName.FindStringSubmatchIndex(name); at != nil {
			return name[:at[2]] + filepath.Ext(name)
		}
		return ""
	}
	err = c.listFolder(filepath.Dir(path), 0)
	c.members = slices.DeleteFunc(c.members, func(m member) bool { return scene(m.name) != scene(filepath.Base(path)) })
	return err
}

func (f *File) assemble(r *recipe) error {
	s := &stack{recipe: r, whole: f, open: map[string]*File{}}
	first, err := s.file(r.bands[r.finest].file)
	if err != nil {
		return err
	}
	f.Format, f.Width, f.Height, f.Transform, f.Georeferenced = r.format, first.Width, first.Height, first.Transform, first.Georeferenced
	f.EPSG, f.projection, f.foreign, f.wkt = first.EPSG, first.projection, first.foreign, first.wkt
	f.dataPath, f.within, f.pixels, s.blocks = first.dataPath, first.within, s, first.pixels.grain()
	for _, b := range r.bands {
		f.Bands = append(f.Bands, b.Band)
	}
	if r.mask.name == "" {
		f.Caveat = "it has no cloud mask (QA_PIXEL or SCL), so clouds are not left out"
	}
	return nil
}
