package survey

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
)

const keySize = 16 // of a batch

// batch is where some records lie, without their key before or their seal after.
type batch struct {
	span
	origin, first, count uint64
}

func (b batch) next() uint64 { return b.first + b.count }

// batchAt checks the batch whose key is at an offset. If its size is not known,
// which 0 says, it ends at the first record that is followed by a seal.
func (d *disk) batchAt(at, size int64) (b batch, ok bool) {
	key := d.read(at, keySize)
	if key == nil {
		return b, false
	}
	b = batch{span: span{at: at + keySize}, origin: binary.BigEndian.Uint64(key), first: binary.BigEndian.Uint64(key[8:])}
	for crc := crc32.Checksum(key, castagnoli); size == 0 || b.size < size; {
		head := d.read(b.end(), recordHead)
		if head == nil {
			break
		}
		record := span{b.end(), recordHead + int64(le.Uint32(head[9:]))}
		if record.end() > d.size || size == 0 && !plausible(head) {
			break
		}
		crc, b.size, b.count = d.sum(crc, record), b.size+record.size, b.count+1
		if (size == 0 || b.size == size) && d.holds(b.end(), crc) {
			return b, true
		}
	}
	return b, false
}

// audit is what a file's tree leads to.
type audit struct {
	*tree
	header, site span   // each is empty unless its seal is right
	records      uint64 // by the log's own count
	counted      bool
	unwritten    bool // see [Unwritten]
}

// inspect checks every page and every seal but the snapshot's, and gives each
// sound batch to found. With no fault, bbolt may be trusted with the file.
func inspect(d *disk, found func(batch)) audit { return inspectFrom(d, nil, found) }

// inspectFrom is inspect, but passes over most of the log before a key, if it is given one.
func inspectFrom(d *disk, from []byte, found func(batch)) audit {
	a := audit{tree: openTree(d)}
	single := func(b entry) (value span) {
		a.bucket(b, func(e entry) {
			if e.value.size -= 4; e.key == string(only) && d.sealed([]byte(b.key), e.value) {
				value = e.value
			}
		})
		return value
	}
	var last batch
	a.walk(a.root, 0, func(b entry) {
		switch b.key {
		case string(headerBucket):
			a.header = single(b)
		case string(siteBucket):
			a.site = single(b)
		case string(logBucket):
			a.from = string(from)
			defer func() { a.from = "" }()
			a.records, a.counted = a.bucket(b, func(e entry) {
				next, ok := d.batchAt(e.value.at-keySize, max(1, e.value.size-4))
				if ok = ok && len(e.key) == keySize; !ok || next.first != last.next() && (last.at != 0 || e.key > a.from) {
					a.fail("record %d is unreadable", last.next())
				}
				if ok {
					last = next
					found(next)
				}
			}), true
		default:
			a.unwritten = a.unwritten || b.key == string(unwrittenBucket)
			a.bucket(b, func(entry) {})
		}
	})
	switch {
	case a.header.at == 0:
		a.fail("its settings are unreadable")
	case a.site.at == 0:
		a.fail("its site is unreadable")
	case !a.counted || a.records != last.next():
		a.fail("record %d is unreadable", last.next())
	}
	return a
}

// errNewer is a file that is not damaged, but a later release's.
type errNewer int

func (e errNewer) Error() string {
	return fmt.Sprintf("survey format %d is newer than this reefnode reads (%d): upgrade reefnode", int(e), Format)
}

func decodeHeader(text []byte) (h Header, err error) {
	h.Mission.Onboard = defaultOnboard() // for whatever an earlier format lacks
	if err = json.Unmarshal(text, &h); h.Format > Format {
		err = errNewer(h.Format)
	}
	return h, err
}
