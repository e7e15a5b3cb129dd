package table

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxElement bounds what is held in memory of a part at once: a cell, a text, or
// the list of styles.
const maxElement = 16 << 20

// each decodes every element of a name in a part into v, and calls visit.
func each[T any](b *workbook, part, name string, v *T, visit func() error) error {
	return b.tokens(part, func(decoder *xml.Decoder, start xml.StartElement) error {
		if start.Name.Local != name {
			return nil
		}
		*v = *new(T)
		if err := decoder.DecodeElement(v, &start); err != nil {
			return damaged(err)
		}
		return visit()
	})
}

// tokens visits the start of each element in a part.
func (b *workbook) tokens(part string, visit func(*xml.Decoder, xml.StartElement) error) error {
	return b.Stream(part, func(r io.Reader) error {
		allowed := &io.LimitedReader{R: r}
		for decoder := xml.NewDecoder(allowed); ; {
			allowed.N = maxElement
			token, err := decoder.Token()
			if start, ok := token.(xml.StartElement); ok {
				err = visit(decoder, start)
			} else if err != nil && !errors.Is(err, io.EOF) {
				err = damaged(err)
			}
			switch {
			case allowed.N == 0:
				return fmt.Errorf("beyond the limit of %d MB for one element of a workbook", maxElement>>20)
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			}
		}
	})
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged: %s", strings.Join(strings.Fields(err.Error()), " "))
}
