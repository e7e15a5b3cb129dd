package mavlink

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"

	"reefnode/internal/whole"
)

// Key is the secret that both ends of a signed link share.
type Key [32]byte

const maxKeyFile = 1024 // bytes

// ReadKey reads a file of one line: the key as 64 hexadecimal digits, or else a
// passphrase, whose SHA-256 is the key, as in MAVProxy.
func ReadKey(path string) (*Key, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxKeyFile+1))
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	key, err := parseKey(text)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	return key, nil
}

func parseKey(text []byte) (*Key, error) {
	line := bytes.TrimRight(bytes.TrimPrefix(text, []byte("\uFEFF")), "\r\n")
	if len(text) > maxKeyFile || len(bytes.TrimSpace(line)) == 0 || bytes.ContainsAny(line, "\r\n\x00") {
		return nil, errors.New("a signing key is one line of text: a passphrase, or 64 hexadecimal digits")
	}
	key := Key(sha256.Sum256(line))
	if raw, err := hex.DecodeString(string(bytes.TrimSpace(line))); err == nil && len(raw) == len(key) {
		key = Key(raw)
	}
	if key == (Key{}) {
		return nil, errors.New("a key of zeros turns an autopilot's signing off")
	}
	return &key, nil
}

// A signature's timestamp counts ticks since the start of 2015.
const (
	tick       = 10 * time.Microsecond
	epoch      = 1420070400 // Unix seconds
	staleAfter = uint64(time.Minute / tick)
	digest     = 6 // bytes of the hash that a frame carries
)

// Signer is one end of a signed link, shared by its Encoder and Decoder. Its
// timestamp never falls behind a peer's, so a wrong clock locks nobody out.
type Signer struct {
	key       Key
	clock     func() time.Time
	timestamp uint64
	latest    map[[3]byte]uint64 // by system, component and link
}

// NewSigner returns a signer, or nil, for an unsigned link, if key is nil.
// Without a clock, the timestamp moves only with the traffic.
func NewSigner(key *Key, clock func() time.Time) *Signer {
	if key == nil {
		return nil
	}
	return &Signer{key: *key, clock: clock, latest: map[[3]byte]uint64{}}
}

func (s *Signer) now() uint64 {
	if s.clock != nil {
		ticks := (s.clock().UnixMicro() - epoch*1e6) / tick.Microseconds()
		s.timestamp = max(s.timestamp, uint64(max(ticks, 0)))
	}
	return s.timestamp
}

// sign completes a frame whose checksum is set.
func (s *Signer) sign(f *frame.V2Frame) {
	s.timestamp = s.now() + 1
	f.SignatureTimestamp = s.timestamp
	f.Signature = f.GenerateSignature((*frame.V2Key)(&s.key))
}

// admit judges the bytes of a whole frame, and counts a refusal. A sender's
// timestamps must rise, and its first may be no more than a minute old.
func (s *Signer) admit(raw []byte, counts *Counts) bool {
	if raw[0] != frame.V2MagicByte || raw[2] != frame.V2FlagSigned {
		counts.Unsigned++
		return false
	}
	signed, tail := raw[:len(raw)-digest], raw[len(raw)-signature:]
	if sum := sha256.Sum256(slices.Concat(s.key[:], signed)); subtle.ConstantTimeCompare(sum[:digest], raw[len(signed):]) != 1 {
		counts.WrongKey++
		return false
	}
	sender, timestamp := [3]byte{raw[5], raw[6], tail[0]}, binary.LittleEndian.Uint64(tail[1:])&(1<<48-1)
	if last, met := s.latest[sender]; met && timestamp <= last || !met && timestamp+staleAfter < s.now() {
		counts.Replayed++
		return false
	}
	s.latest[sender], s.timestamp = timestamp, max(s.timestamp, timestamp)
	return true
}
