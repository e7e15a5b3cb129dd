package link

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Key is the secret of those who may give orders to each other's vehicles.
type Key [32]byte

// WriteKey makes a file with a new random key, which only its owner may read.
func WriteKey(path string) error {
	var key Key
	_, _ = rand.Read(key[:]) // it never fails
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: it exists, and a key is never written over a file: choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, hex.EncodeToString(key[:]))
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

// sign returns the first 8 bytes of the HMAC-SHA-256 of some numbers, 8 bytes
// each, and then an item whose own seal is zero.
func (l *Link) sign(it item, numbers ...uint64) uint64 {
	mac := hmac.New(sha256.New, l.config.Key[:])
	for _, n := range append([]uint64{Version, uint64(l.me.site)}, numbers...) {
		mac.Write(be.AppendUint64(nil, n))
	}
	if it != nil {
		mac.Write(l.encode(it).data)
	}
	return be.Uint64(mac.Sum(nil))
}

const proofBits = 24

// proof ties a status to its frame. An order's life runs from such a frame, so
// without it a forged frame from the future would let an order be kept for later.
func (l *Link) proof(h *hello, tag uint32, frame int) uint32 {
	return uint32(l.sign(nil, 'P', h.origin, h.revision(frame), uint64(tag)) >> (64 - proofBits))
}

func (l *Link) sealOrder(o order, from, to *hello) uint64 {
	o.seal = 0
	return l.sign(&o, 'O', from.origin, uint64(from.epoch), to.origin, to.revision(0))
}

func (l *Link) sealReply(r reply, from, to *hello) uint32 {
	r.seal = 0
	return uint32(l.sign(&r, 'R', from.origin, uint64(from.epoch), to.origin, uint64(to.epoch)) >> 32)
}
