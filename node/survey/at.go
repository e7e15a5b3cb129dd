package survey

import "errors"

// At returns the record with a sequence number, which must be below [File.Len].
func (f *File) At(sequence uint64) (found Record, err error) {
	enough := errors.New("enough")
	err = f.Replay(sequence, func(r Record) error {
		found = r
		return enough
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return found, err
}
