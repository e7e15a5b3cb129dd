package mavlink

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// pymavlink 2.4.41 made this frame of position(1), a tick into 2016, with the
// SHA-256 of "coral reef" as its key.
const (
	peerFrame = "fd1b010000070921000001000000fefd000000000000000000000000000000000000000001996e0001303541de02f695500cf811"
	peerKey   = "c020225b0cef86585bbd40390498da4c7d1a3c6c1808df9653c7887b7a1e2dea"
)

var newYear = time.Date(2016, 1, 1, 0, 0, 0, 0, time.UTC)

func signer(passphrase string, now time.Time) *Signer {
	key, err := parseKey([]byte(passphrase))
	must(err)
	return NewSigner(key, func() time.Time { return now })
}

func signed(s *Signer, p Packet) []byte {
	e := NewEncoder(p.System, p.Component)
	e.Signer = s
	e.Encode(p.Message)
	return e.Drain()
}

func TestSignaturesAreThoseOfPymavlink(t *testing.T) {
	frame := signed(signer("coral reef", newYear), position(1))
	if got := hex.EncodeToString(frame); got != peerFrame {
		t.Errorf("got %s", got)
	}
	d := NewDecoder()
	d.Signer = signer(peerKey, newYear)
	if got := decodeInChunks(d, frame, 1); !reflect.DeepEqual(got, []Packet{position(1)}) {
		t.Errorf("decoded %v, and skipped %+v", got, d.Counts())
	}
}

func TestASignedLinkRefusesAndCounts(t *testing.T) {
	peer := signer("coral reef", newYear)
	first, second, third := signed(peer, position(1)), signed(peer, position(2)), signed(peer, position(3))
	redated := slices.Clone(third)
	redated[len(redated)-digest-1]++
	stranger := position(6)
	stranger.System++

	d := NewDecoder()
	d.Signer = signer("coral reef", newYear)
	got := d.Decode(slices.Concat(
		second, second, first, encode(position(4)), signed(signer("other", newYear), position(5)), redated,
		signed(signer("coral reef", newYear.Add(-61*time.Second)), stranger), third,
	))
	if !reflect.DeepEqual(got, []Packet{position(2), position(3)}) || d.Counts() != (Counts{Unsigned: 1, WrongKey: 2, Replayed: 3}) {
		t.Errorf("decoded %v, and skipped %+v", got, d.Counts())
	}
}

func TestAWrongClockCatchesUpWithItsPeer(t *testing.T) {
	slow, right := NewDecoder(), NewDecoder()
	slow.Signer, right.Signer = signer("coral reef", time.Unix(0, 0)), signer("coral reef", newYear)
	before := len(right.Decode(signed(slow.Signer, position(1))))
	slow.Decode(signed(right.Signer, position(2)))
	if after := len(right.Decode(signed(slow.Signer, position(3)))); before != 0 || after != 1 {
		t.Errorf("it was heard %d times, then %d", before, after)
	}
}

func TestKeyFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	read := func(text string) (*Key, error) {
		must(os.WriteFile(path, []byte(text), 0o600))
		return ReadKey(path)
	}
	for _, text := range []string{"coral reef", "coral reef\n", "\uFEFFcoral reef\r\n\r\n", peerKey, strings.ToUpper(peerKey) + " \n"} {
		if key, err := read(text); err != nil || hex.EncodeToString(key[:]) != peerKey {
			t.Errorf("%q: %x, %v", text, key, err)
		}
	}
	for _, text := range []string{"", " \n", "coral\nreef", "c\x00o\x00", strings.Repeat("0", 64), strings.Repeat("x", 2000)} {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzKey(f *testing.F) {
	f.Add([]byte(peerKey))
	f.Fuzz(func(t *testing.T, text []byte) {
		if key, err := parseKey(text); err == nil && *key == (Key{}) {
			t.Error("a key of zeros")
		}
	})
}

func FuzzSignedDecoder(f *testing.F) {
	good := signed(signer("coral reef", newYear), position(1))
	f.Add(good)
	f.Add(encode(position(1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		d := NewDecoder()
		d.Signer = signer("coral reef", newYear)
		if got := d.Decode(data); len(got) > 1 || len(got) == 1 && !bytes.Contains(data, good) {
			t.Errorf("admitted %v", got)
		}
	})
}
