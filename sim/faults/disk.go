package faults

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"syscall"

	"reefnode/node/survey"
)

// disk is the node's real survey file, on a card that can fail.
type disk struct {
	*survey.File
	trial *trial
	torn  bool // the power has gone
	// current says that the file has the node's phase: in its log, or in its mark of being behind.
	current bool
}

func (d *disk) Append(records []survey.Record) error {
	if len(records) == 0 {
		return nil
	}
	return d.write(false, func() error { return d.File.Append(records) })
}

func (d *disk) Keep(s survey.Snapshot) error {
	return d.write(false, func() error { return d.File.Keep(s) })
}

// SetUnwritten needs no more room than the file has.
func (d *disk) SetUnwritten(u *survey.Unwritten) (err error) {
	if u != nil || d.Unwritten() != nil {
		err = d.write(true, func() error { return d.File.SetUnwritten(u) })
	}
	d.current = err == nil
	return err
}

func (d *disk) write(inPlace bool, transaction func() error) error {
	t := d.trial
	switch {
	case d.torn, t.active[WriteError] != nil && t.rng.IntN(2) == 0:
		return syscall.EIO
	case t.active[DiskFull] != nil && !inPlace:
		return syscall.ENOSPC
	case t.process.tear == 0 || t.over:
		err := transaction()
		t.process.err, t.archive.committed = errors.Join(t.process.err, err), d.Len()
		return err
	}
	d.torn = true
	before, err := os.ReadFile(d.Path())
	err = errors.Join(err, transaction())
	after, unread := os.ReadFile(d.Path())
	if err = errors.Join(err, unread, d.Close()); err == nil {
		err = os.WriteFile(d.Path(), tear(before, after, t.rng), 0o666)
	}
	t.process.err = err
	return syscall.EIO
}

// tear returns a file as a power cut in the middle of a commit may leave it.
// bbolt writes its new pages, in any order, and only once they are down the one of
// its first two pages that points to them. That pointer lies in one sector.
func tear(before, after []byte, rng *rand.Rand) []byte {
	const sector, pageSizeAt = 512, 24
	page := int(binary.LittleEndian.Uint32(after[pageSizeAt:]))
	torn := bytes.Clone(after)
	before = append(before, make([]byte, max(0, len(after)-len(before)))...)
	if rng.IntN(4) == 0 {
		return torn // it is all down, and the node never learns so
	}
	copy(torn[:2*page], before)
	for at := 2 * page; at+sector <= len(torn); at += sector {
		if s := torn[at : at+sector]; !bytes.Equal(s, before[at:at+sector]) {
			switch rng.IntN(3) {
			case 0:
				copy(s, before[at:])
			case 1:
				scramble(s, rng)
			}
		}
	}
	return torn
}

func scramble(data []byte, rng *rand.Rand) []byte {
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}
