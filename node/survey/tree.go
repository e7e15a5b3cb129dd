package survey

import (
	"fmt"
	"hash/fnv"
	"slices"
)

// bbolt's layout. A page begins with its number (8 bytes), its type and its
// count of elements (2 each), and how many more pages it runs over (4). Each
// element points to its key, and in a leaf the value follows the key.
const (
	pageSize             = 1024 // of every survey that reefnode creates
	pageHead             = 16
	elementSize          = 16
	bucketHead           = 16 // its root page, or 0 if that follows; and its sequence
	branchPage, leafPage = 1, 2
	boltMagic            = 0xED0CDAED
	deepest              = 16 // more levels than any disk has room for
)

// tree walks a bbolt file without trusting it. bbolt itself has no checksum on
// a page, and a bad pointer may make it loop, or panic where nothing can recover.
type tree struct {
	*disk
	pageSize int64
	root     uint64
	bothMeta bool   // both meta pages are sound, so this is the last commit's tree
	used     []bool // by page
	fault    error  // the first that was met
	// from is a key before which a branch's pages are passed over.
	from string
}

// entry is an element of a leaf. Its key lies just before its value.
type entry struct {
	key    string
	value  span
	bucket bool
}

func (t *tree) fail(format string, args ...any) {
	if t.fault == nil {
		t.fault = fmt.Errorf(format, args...)
	}
}

// openTree follows the newer of the file's two meta pages. As for bbolt, one is
// enough: a power cut may tear the other, whose commit then never ended.
func openTree(d *disk) *tree {
	t := &tree{disk: d, pageSize: pageSize, bothMeta: true}
	var pages, newest uint64
	for page := range int64(2) {
		m, sum := d.read(page*t.pageSize+pageHead, 64), fnv.New64a()
		if m != nil {
			sum.Write(m[:56])
		}
		if m == nil || le.Uint32(m) != boltMagic || le.Uint64(m[56:]) != sum.Sum64() || le.Uint32(m[8:]) < 512 {
			t.bothMeta = false
		} else if commit := le.Uint64(m[48:]); commit >= newest {
			t.pageSize, t.root, pages, newest = int64(le.Uint32(m[8:])), le.Uint64(m[16:]), le.Uint64(m[40:]), commit
		}
	}
	if there := uint64(d.size / t.pageSize); there < max(2, pages) {
		t.fail("it is truncated, at %d bytes", d.size)
		pages = there
	} else if t.root == 0 {
		t.fail("its first pages are unreadable")
	}
	t.used = make([]bool, pages)
	return t
}

// walk visits in order each entry that can be reached from a page, and returns the first key.
func (t *tree) walk(page uint64, depth int, visit func(entry)) (first string) {
	if page < 2 || page >= uint64(len(t.used)) || depth > deepest {
		t.fail("its index points to no page")
		return ""
	}
	at := int64(page) * t.pageSize
	head := t.read(at, pageHead)
	end := page + 1 + uint64(le.Uint32(head[12:]))
	if le.Uint64(head) != page || end > uint64(len(t.used)) || slices.Contains(t.used[page:end], true) {
		t.fail("the page at byte %d is unreadable", at)
		return ""
	}
	for p := page; p < end; p++ {
		t.used[p] = true
	}
	return t.elements(span{at, int64(end-page) * t.pageSize}, depth, visit)
}

func (t *tree) elements(page span, depth int, visit func(entry)) (first string) {
	head := t.read(page.at, pageHead)
	kind, count := le.Uint16(head[8:]), int64(le.Uint16(head[10:]))
	if kind != leafPage && (kind != branchPage || count == 0) || pageHead+count*elementSize > page.size {
		t.fail("the page at byte %d is unreadable", page.at)
		return ""
	}
	type child struct {
		key  string
		page uint64
	}
	var children []child
	var last string
	for i, table := int64(0), slices.Clone(t.read(page.at+pageHead, count*elementSize)); i < count; i++ {
		e, at := table[i*elementSize:], page.at+pageHead+i*elementSize
		field := func(n int) int64 { return int64(le.Uint32(e[4*n:])) }
		key, size, flags := span{at + field(0), field(1)}, int64(0), int64(0)
		if kind == leafPage {
			key, size, flags = span{at + field(1), field(2)}, field(3), field(0)
		}
		if key.end()+size > page.end() || key.size > pageSize || flags > 1 || string(t.read(key.at, key.size)) <= last {
			t.fail("the page at byte %d is unreadable", page.at)
			continue
		}
		if last = string(t.read(key.at, key.size)); i == 0 {
			first = last
		}
		switch {
		case kind == leafPage:
			visit(entry{last, span{key.end(), size}, flags == 1})
		case last <= t.from:
			children = append(children[:0], child{last, le.Uint64(e[8:])})
		default:
			children = append(children, child{last, le.Uint64(e[8:])})
		}
	}
	for _, c := range children {
		if t.walk(c.page, depth+1, visit) != c.key {
			t.fail("the page at byte %d is unreadable", page.at)
		}
	}
	return first
}

// bucket visits the values of one of the root's entries, and returns its sequence.
func (t *tree) bucket(b entry, visit func(entry)) (sequence uint64) {
	values := func(e entry) {
		if e.bucket {
			t.fail("the page at byte %d is unreadable", e.value.at/t.pageSize*t.pageSize)
		} else {
			visit(e)
		}
	}
	var root uint64
	if b.value.size >= bucketHead {
		head := t.read(b.value.at, bucketHead)
		root, sequence = le.Uint64(head), le.Uint64(head[8:])
	}
	switch {
	case b.bucket && root != 0:
		t.walk(root, 0, values)
	case b.bucket && b.value.size >= bucketHead+pageHead:
		t.elements(span{b.value.at + bucketHead, b.value.size - bucketHead}, deepest, values)
	default:
		t.fail("its list of contents is unreadable")
	}
	return sequence
}
