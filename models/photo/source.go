package photo

import (
	"errors"
	"fmt"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/site"
)

// Source is a user's ONNX file, and what they say of it besides its own card.
type Source card.Source

// Validate takes the name of the flag that gives the path.
func (s Source) Validate(flag string) error {
	if s.Path == "" && len(s.Stated)+len(s.Reference) > 0 {
		return fmt.Errorf("the --image- flags describe a network: give %s too", flag)
	}
	if s.Reference != nil && len(s.Reference) != 2 {
		return errors.New("--image-reference takes two files: IN.npy,OUT.npy")
	}
	return nil
}

func (s Source) open() (*card.Model, []byte, error) { return card.Source(s).Open() }

// AddTo makes the file a site's classifier. A site with no classes takes the model's.
func (s Source) AddTo(to *site.Site) error {
	_, file, err := s.open()
	if err != nil {
		return err
	}
	m, err := Load(file)
	switch {
	case err != nil:
	case len(m.Classes) > site.MaxClasses:
		err = fmt.Errorf("it has %d classes, over the limit of %d: fit cover on it with `train photos --encoder`", len(m.Classes), site.MaxClasses)
	case len(to.Classes) > 0:
		err = m.Arrange(to.Classes)
	}
	if err != nil {
		return whole.Blame(s.Path, err)
	}
	to.Classes, to.Image = m.Classes, &site.Image{Model: file, CoverRMSE: m.CoverRMSE}
	return nil
}

// OfSite loads a site's classifier, or returns nil if it has none.
func OfSite(s *site.Site) (*Model, error) {
	if s.Image == nil {
		return nil, nil
	}
	m, err := Load(s.Image.Model)
	if err == nil {
		err = m.Arrange(s.Classes)
	}
	if err != nil {
		return nil, fmt.Errorf("the site's image model: %w", err)
	}
	return m, nil
}
