package survey

import (
	"errors"
	"os"
	"slices"

	"reefnode/internal/whole"
)

// ErrSiteLost is the error of [File.Site] where the damage has reached the site.
var ErrSiteLost = errors.New("the site in the survey is damaged: give the site file with --site")

// remains are what can be read of a damaged survey.
type remains struct {
	*disk
	batches []batch
	site    span
	given   []byte // by UseSite
}

// Salvage opens a survey for reading. Unlike [Open] it takes a damaged one, which
// then has a Damage, and gives every record whose checksum is right.
func Salvage(path string) (*File, error) {
	f, refusal := Open(path)
	if refusal == nil && f.torn {
		f.Close() // a search may find the commit that the lost meta page led to
		refusal = whole.Blame(path, ErrDamaged)
	}
	if !errors.Is(refusal, ErrDamaged) && !errors.Is(refusal, ErrNotSurvey) {
		return f, refusal
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotSurvey
	} else if err == nil {
		f, err = salvage(&disk{file: file, size: info.Size()})
	}
	if err != nil {
		file.Close()
		if errors.Is(err, ErrNotSurvey) {
			return nil, refusal
		}
		return nil, whole.Blame(path, err)
	}
	f.path, f.closer = path, file
	return f, nil
}

// firstSign is how far a file that does not begin as a survey is searched for a sign of one.
const firstSign = 256 << 20

func salvage(d *disk) (*File, error) {
	if start := (&disk{file: d.file, size: firstSign}); d.size > firstSign && !Sniff(d.file) && start.findHeaders() == nil && start.scan() == nil {
		return nil, ErrNotSurvey
	}
	var indexed []batch
	a := inspect(d, func(b batch) { indexed = append(indexed, b) })
	a.fail("one of its first two pages is unreadable, as a power cut may leave it")
	scanned := d.scan()
	f := &File{Damage: &Damage{Cause: a.fault.Error()}, remains: &remains{disk: d, site: a.site}}
	if err := f.identify(a.header, scanned); err != nil {
		return nil, err
	}
	if a.site.at == 0 {
		f.remains.site = d.findSite()
	}
	useless := func(b batch) bool { return b.origin != f.Origin || b.first >= 1<<40 }
	f.remains.batches = slices.DeleteFunc(choose(slices.DeleteFunc(indexed, useless), slices.DeleteFunc(scanned, useless)), func(b batch) bool {
		return eachRecord(d.read(b.at, b.size), func(Record) error { return nil }) != nil
	})
	if f.Damage.SettingsLost && len(f.remains.batches) == 0 {
		return nil, ErrNotSurvey
	}
	if err := f.remains.replay(f.Damage, func(Record) error { f.next++; return nil }); err != nil {
		return nil, err
	}
	f.Damage.SiteLost = f.remains.site.at == 0
	f.Damage.EndUnknown = !a.bothMeta || !a.counted || a.records != f.Damage.Read+f.Damage.Lost || a.unwritten
	return f, nil
}

// identify finds the header that goes with the batches, or else makes one up.
func (f *File) identify(indexed span, batches []batch) error {
	headers, origin := []span{indexed}, commonest(batches)
	if indexed.at == 0 {
		headers = f.remains.findHeaders()
	}
	for _, s := range headers {
		h, err := decodeHeader(f.remains.read(s.at, s.size))
		if _, newer := errors.AsType[errNewer](err); newer {
			return err
		}
		if err == nil && h.Format > f.Format && (s == indexed || h.Origin == origin || batches == nil) {
			f.Header = h
		}
	}
	if f.Format == 0 {
		f.Header, f.Damage.SettingsLost = Header{Format: Format, Origin: origin, Mission: DefaultMission()}, true
	}
	return nil
}

// replay visits the records, mended for what was lost between them, and counts that loss.
func (r *remains) replay(d *Damage, visit func(Record) error) error {
	m, reader := mender{Damage: d, visit: visit}, &disk{file: r.file, size: r.size}
	var next uint64
	for _, b := range r.batches {
		if b.first > next {
			m.skip(b.first - next)
		}
		if err := eachRecord(reader.read(b.at, b.size), m.take); err != nil {
			return err
		}
		next = b.next()
	}
	return nil
}

func (r *remains) siteFile() ([]byte, error) {
	switch {
	case r.given != nil:
		return r.given, nil
	case r.site.at == 0:
		return nil, ErrSiteLost
	}
	return (&disk{file: r.file, size: r.size}).read(r.site.at, r.site.size), nil
}

// UseSite gives a site file to a survey whose own is lost. Unless the lost one's
// checksum is still there and is this one's, the Damage says that it is unproven.
func (f *File) UseSite(file []byte) {
	f.remains.given, f.Damage.SiteUnproven = file, true
	for range f.remains.find(seal(siteBucket, slices.Clip(file))[max(0, len(file)-4):], 0) {
		f.Damage.SiteUnproven = false
	}
}
