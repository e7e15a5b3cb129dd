package sim

import (
	"path/filepath"

	"reefnode/internal/whole"
	"reefnode/node/survey"
)

// LabelledDir is the folder of labelled synthetic photos that a simulation
// writes if its site has no image model, for `train photos` to make one from.
const LabelledDir = "synthetic-photos"

// withAlbum gives publish an album for a simulation's photos, or nil without a
// camera. Once it has succeeded, they replace those of the survey that it replaced.
func (w *World) withAlbum(path string, origin uint64, publish func(*survey.Album) error) error {
	dir, earlier := survey.AlbumDir(path), &survey.Album{}
	if old, err := survey.Open(path); err == nil {
		earlier, err = survey.OpenAlbum(dir, old.Origin)
		if old.Close(); err != nil {
			return err
		}
	}
	replace := func(album *survey.Album) error {
		if err := publish(album); err != nil {
			return err
		}
		return earlier.Discard()
	}
	if w.lens == nil {
		return replace(nil)
	}
	err := whole.Folder(dir, func(scratch string) error {
		album, err := survey.OpenAlbum(scratch, origin)
		if err != nil {
			return err
		}
		album.Quota, album.Hurried = int64(w.scene.Camera.QuotaMB*1e6), true
		return replace(album)
	})
	if err != nil || w.Site.Image != nil {
		return err
	}
	return w.lens.painter.WriteLabelled(filepath.Join(filepath.Dir(path), LabelledDir), 60, 1)
}
