package link

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// coder reads or writes fields, most significant bit first. Each item describes
// its layout once, in calls that do whichever the coder is for.
type coder struct {
	*layout
	data    []byte
	bits    int // so far
	reading bool
	failed  bool
}

type whole interface {
	~int | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// field codes an unsigned number.
func field[T whole](c *coder, v *T, width int) {
	var read uint64
	for i := width - 1; i >= 0; i-- {
		at, shift := c.bits/8, 7-c.bits%8
		c.bits++
		switch {
		case c.reading && at >= len(c.data):
			c.failed = true
		case c.reading:
			read |= uint64(c.data[at]>>shift&1) << i
		case shift == 7:
			c.data = append(c.data, byte(uint64(*v)>>i&1)<<shift)
		default:
			c.data[at] |= byte(uint64(*v)>>i&1) << shift
		}
	}
	if c.reading {
		*v = T(read)
	}
}

func (c *coder) flag(v *bool) {
	var bit uint8
	if *v {
		bit = 1
	}
	field(c, &bit, 1)
	*v = bit == 1
}

// scale is a field's map from numbers to codes, and back.
type scale struct {
	width    int
	to, from func(float64) float64
}

// steps is the scale of least + code·step.
func steps(width int, least, step float64) scale {
	return scale{width, func(v float64) float64 { return (v - least) / step }, func(code float64) float64 { return least + code*step }}
}

// nearest returns the closest code that the field can hold.
func (s scale) nearest(v float64) uint64 {
	if code := math.Round(s.to(v)); code > 0 {
		return uint64(min(code, float64(uint64(1)<<s.width-1)))
	}
	return 0
}

func (c *coder) number(v *float64, s scale) {
	var code uint64
	if !c.reading {
		code = s.nearest(*v)
	}
	if field(c, &code, s.width); c.reading {
		*v = s.from(float64(code))
	}
}

// list codes a count, then each element.
func list[T any](c *coder, v *[]T, width int, each func(*T)) {
	n := len(*v)
	if field(c, &n, width); c.reading && n > 0 {
		*v = make([]T, n)
	}
	for i := range *v {
		each(&(*v)[i])
	}
}

// choice codes a place in a table; what the table lacks is written as its first.
func choice[T comparable](c *coder, v *T, table []T, width int) {
	i := max(0, slices.Index(table, *v))
	if field(c, &i, width); i >= len(table) {
		c.failed = true
	} else if c.reading {
		*v = table[i]
	}
}

// text codes up to most bytes of UTF-8.
func (c *coder) text(v *string, most int) {
	raw := []byte(clip(*v, most))
	if list(c, &raw, 6, func(b *byte) { field(c, b, 8) }); c.reading {
		*v = string(raw)
		c.failed = c.failed || *v != clip(*v, most)
	}
}

// clip makes text safe to print, and cuts it between characters.
func clip(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	for len(text) > most {
		_, last := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-last]
	}
	return text
}

// phrase codes one of the phrases by its number, or anything else as text.
func (c *coder) phrase(v *string, most int) {
	const spelt = 127
	i := slices.Index(phrases, *v)
	if i < 0 {
		i = spelt
	}
	switch field(c, &i, 7); {
	case i == spelt:
		c.text(v, most)
	case i < len(phrases):
		*v = phrases[i]
	default:
		*v = "(a message from a later release)"
	}
}
