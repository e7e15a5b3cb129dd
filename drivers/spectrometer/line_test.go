package spectrometer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// receive describes what l makes of text in chunks of the given size.
func receive(l *Line, text string, size int) string {
	var out []string
	for chunk := range slices.Chunk([]byte(text), size) {
		for _, r := range l.Receive(chunk) {
			if r.Err != nil {
				out = append(out, r.Err.Error())
			} else {
				out = append(out, fmt.Sprint(r.Values))
			}
		}
	}
	return strings.Join(out, "; ")
}

func TestLines(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"1,2,3,\n4,5\n6", "[1 2 3]; [4 5]"},
		{"0.25,.5,7.,\r\n\r\n\n-1.5, +2 ,3e2, \r\n", "[0.25 0.5 7]; [-1.5 2 300]"},
		{"0.1000000000000000000001\n", "[0.1]"},
		{"1,,2\n3\n", `spectrum value 2 is not a number: ""; [3]`},
		{"1,2.3.4\n", `spectrum value 2 is not a number: "2.3.4"`},
		{".\n", `spectrum value 1 is not a number: "."`},
		{"NaN\n", `spectrum value 1 is not a number: "NaN"`},
		{"1e39\n", `spectrum value 1 is not a number: "1e39"`},
		{"0x1p2\n", `spectrum value 1 is not a number: "0x1p2"`},
		{strings.Repeat("1,", 2*maxLine) + "\n2\n", errTooLong.Error() + "; [2]"},
	} {
		for _, size := range []int{1, 5, len(c.text)} {
			if got := receive(&Line{}, c.text, size); got != c.want {
				t.Errorf("%.30q in chunks of %d: got %.80s, want %s", c.text, size, got, c.want)
			}
		}
	}
}

func TestResetDropsOneLine(t *testing.T) {
	var l Line
	before := receive(&l, "1,\n2,", 2)
	l.Reset()
	if after := receive(&l, "3,4,\n5,\n6,\n", 2); before != "[1]" || after != "[5]; [6]" {
		t.Errorf("got %s before and %s after", before, after)
	}
}

func TestAppendLine(t *testing.T) {
	got := AppendLine([]byte("x"), []float32{0, 16383, 0.05, -1.5, 0.999999, -1e-9, 0.000014, 1 << 50, float32(math.NaN())})
	if want := "x0,16383,0.05,-1.5,1,0,0.00001,1.125899906842624e+15,NaN,\n"; string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, 3000)
	for i := range values {
		values[i] = float32(rng.NormFloat64() * math.Pow(10, float64(rng.IntN(22)-6)))
	}
	got := new(Line).Receive(AppendLine(nil, values))
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5 }
	if len(got) != 1 || !slices.EqualFunc(got[0].Values, values, near) {
		t.Errorf("%d readings do not match the values written", len(got))
	}
}

func FuzzLine(f *testing.F) {
	f.Add([]byte("1,0.25,\r\n-3e2, 4\nx\n5"), byte(2))
	f.Add([]byte("999999999.9999999,.\n"), byte(0))
	f.Fuzz(func(t *testing.T, data []byte, size byte) {
		whole, cut := receive(&Line{}, string(data), len(data)+1), receive(&Line{}, string(data), int(size)+1)
		if whole != cut {
			t.Fatalf("whole: %s; in chunks: %s", whole, cut)
		}
	})
}

func BenchmarkRoundTrip288(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, 288)
	for i := range values {
		values[i] = rng.Float32()
	}
	var l Line
	var text []byte
	for b.Loop() {
		text = AppendLine(text[:0], values)
		l.Receive(text)
	}
}
