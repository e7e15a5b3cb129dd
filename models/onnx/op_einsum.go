package onnx

import (
	"slices"
	"strings"
)

// term is an operand of Einsum, with a different letter for each axis.
type term struct {
	value
	letters string
}

// only returns those of some letters that are in a set, or else not in it.
func only(letters, set string, in bool) string {
	return string(slices.DeleteFunc([]byte(letters), func(b byte) bool { return strings.IndexByte(set, b) >= 0 != in }))
}

func (t term) places(letters string) []int {
	list := make([]int, len(letters))
	for i := range list {
		list[i] = strings.IndexByte(t.letters, letters[i])
	}
	return list
}

func (t term) pick(letters string) value { return t.permuted(t.places(letters)...) }

// ellipsis stands for the axes under "...", counted from the last.
const ellipsis = "0123456789:;"

// newTerm names an operand's axes, and takes the diagonal where a letter repeats.
func newTerm(v value, text string) term {
	if n := v.rank() - len(text) + 3; n >= 0 {
		text = strings.Replace(text, "...", ellipsis[maxRank-min(n, maxRank):], 1)
	}
	require(len(text) == v.rank() && !strings.Contains(text, "."), "term %q does not fit shape %v", text, v)
	t := term{value: v.with(nil)}
	for i, a := range v.axes {
		if k := strings.IndexByte(t.letters, text[i]); k < 0 {
			t.letters, t.axes = t.letters+text[i:i+1], append(t.axes, a)
		} else {
			require(a.size == t.axes[k].size && a.within+t.axes[k].within == 0, "shape %v has no diagonal %q", v, text)
			t.axes[k].stride += a.stride
		}
	}
	return t
}

// summed adds over the letters that are not among those kept.
func (c *compiler) summed(t term, kept string) term {
	if axes := t.places(only(t.letters, kept, false)); len(axes) > 0 {
		return term{c.sum(t.value, axes, 1).without(axes), only(t.letters, kept, true)}
	}
	return t
}

// lowerEinsum takes one operand or two. Keras writes attention so.
func lowerEinsum(c *call) value {
	a, _ := c.attribute("equation", holdsString)
	inputs, out, explicit := strings.Cut(strings.ReplaceAll(a.text, " ", ""), "->")
	texts := strings.Split(inputs, ",")
	require(len(texts) == len(c.in), "equation %q does not fit %d inputs", a.text, len(c.in))
	x, y := newTerm(c.real(0), texts[0]), term{}
	if len(texts) == 2 {
		y = newTerm(c.real(1), texts[1])
	}
	all := x.letters + y.letters
	if !explicit {
		once := slices.DeleteFunc([]byte(inputs), func(b byte) bool { return b < 'A' || strings.Count(inputs, string(rune(b))) > 1 })
		slices.Sort(once)
		out = "..." + string(once)
	}
	out = strings.Replace(out, "...", only(ellipsis, all, true), 1)
	require(only(out, all, false) == "", "equation %q does not fit its inputs", a.text)
	if x = c.summed(x, out+y.letters); len(texts) == 2 {
		x = c.contracted(x, c.summed(y, out+x.letters), out)
	}
	return x.permuted(places(x.places(out), x.rank())...)
}

// contracted multiplies two terms as stacks of matrices.
func (c *call) contracted(x, y term, out string) term {
	both := only(x.letters, y.letters, true)
	stack, depth, rows, columns := only(both, out, true), only(both, out, false), only(x.letters, both, false), only(y.letters, both, false)
	require(sameShape(x.pick(both).axes, y.pick(both).axes), "cannot multiply shapes %v and %v", x.value, y.value)
	matrices := func(t term, first, second string) value {
		sizes := append(c.logicalSizes(t.pick(stack).axes), c.logicalCount(t.pick(first).axes), c.logicalCount(t.pick(second).axes))
		return c.reshaped(t.pick(stack+first+second), sizes)
	}
	z := c.product(matrices(x, rows, depth), matrices(y, depth, columns))
	return term{c.reshaped(z, c.logicalSizes(slices.Concat(x.pick(stack+rows).axes, y.pick(columns).axes))), stack + rows + columns}
}
