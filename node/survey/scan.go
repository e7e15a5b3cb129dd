package survey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
)

// plausible reports whether a record could begin so: with a kind that exists,
// at a time under two years, and with a body under 256 MB.
func plausible(head []byte) bool {
	return head[8] == 0 && head[12] < 16 && known(kind(head[0]))
}

// scan finds batches by their seals alone, wherever they lie. Many are found
// twice, as bbolt leaves a page's old copy until it needs the room.
func (d *disk) scan() (found []batch) {
	const least = keySize + recordHead
	peek := &disk{file: d.file, size: d.size}
	// Bytes that were made to look like long batches must not take for ever.
	patience := 64*d.size + 1<<30
	for at := int64(0); d.size-at >= least && patience > 0; {
		b, i := d.read(at, min(32*stride, d.size-at)), 0
		for ; i <= len(b)-least && patience > 0; i++ {
			// No survey has 2^40 records.
			if b[i+8]|b[i+9]|b[i+10] != 0 || !plausible(b[i+keySize:]) {
				continue
			}
			next, ok := peek.batchAt(at+int64(i), 0)
			if ok {
				found, i = append(found, next), int(next.end()-at)
			} else {
				patience -= next.size
			}
		}
		at += int64(i)
	}
	return found
}

// commonest is the origin of most batches. Others are blocks of another survey
// that a damaged file system has put in the file.
func commonest(batches []batch) (origin uint64) {
	counts := map[uint64]int{}
	for _, b := range batches {
		counts[b.origin]++
	}
	for _, o := range slices.Sorted(maps.Keys(counts)) {
		if counts[o] > counts[origin] {
			origin = o
		}
	}
	return origin
}

// choose puts batches in order, with each record once. Where two claim a record,
// the one that the tree leads to has it: the other's commit may never have ended.
func choose(indexed, scanned []batch) (chosen []batch) {
	order := func(a, b batch) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.count, a.count)) }
	slices.SortStableFunc(indexed, order)
	slices.SortStableFunc(scanned, order)
	var next uint64
	for len(indexed)+len(scanned) > 0 {
		var b batch
		switch {
		case len(scanned) > 0 && (len(indexed) == 0 || scanned[0].next() <= indexed[0].first):
			b, scanned = scanned[0], scanned[1:]
		case len(scanned) > 0 && scanned[0].first <= indexed[0].first:
			scanned = scanned[1:]
			continue
		default:
			b, indexed = indexed[0], indexed[1:]
		}
		if b.first >= next {
			chosen, next = append(chosen, b), b.next()
		}
	}
	return chosen
}

// mostTries bounds the places that are tried as a header's or a site's.
const mostTries = 64

// findHeaders gives every sealed header. An upgraded survey may have its old one too.
func (d *disk) findHeaders() (found []span) {
	tries := 0
	for at := range d.find([]byte(`{"format":`), 0) {
		var text json.RawMessage
		if json.NewDecoder(io.NewSectionReader(d.file, at, 1<<20)).Decode(&text) == nil && d.sealed(headerBucket, span{at, int64(len(text))}) {
			found = append(found, span{at, int64(len(text))})
		}
		if tries++; tries == mostTries {
			break
		}
	}
	return found
}

// findSite looks for a sealed zip archive whose first member is site.json.
func (d *disk) findSite() span {
	const nameAt, endSize = 30, 22
	tries := 0
	for name := range d.find([]byte("site.json"), 0) {
		if !bytes.Equal(d.read(name-nameAt, 4), []byte("PK\x03\x04")) {
			continue
		}
		for end := range d.find([]byte("PK\x05\x06"), name) {
			if s := (span{name - nameAt, end + endSize - name + nameAt}); s.end() <= d.size && d.sealed(siteBucket, s) {
				return s
			}
			if tries++; tries >= mostTries {
				return span{}
			}
		}
		if tries++; tries >= mostTries {
			break
		}
	}
	return span{}
}
