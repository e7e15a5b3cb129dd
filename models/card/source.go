package card

import "maps"

// Source is a user's ONNX file, and what they say of it besides its own card.
type Source struct {
	Path      string // empty for none
	Stated    Card
	Reference []string // an input's file and an output's, or none
}

// Open imports the file, and checks it against the reference.
func (s Source) Open() (*Model, []byte, error) {
	stated := Card{}
	if s.Reference != nil {
		var err error
		if stated, err = Reference(s.Reference[0], s.Reference[1]); err != nil {
			return nil, nil, err
		}
	}
	maps.Copy(stated, s.Stated)
	return Import(s.Path, stated)
}
