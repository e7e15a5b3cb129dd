package survey

import "time"

// mender passes on the records of a damaged log, so that none acts on another
// that it was not meant for. A lost class needs nothing: labels name their classes.
type mender struct {
	*Damage
	visit func(Record) error

	open   bool  // the last gap awaits the record that ends it
	pose   Pose  // the latest; its distance reckoned is zero after a fix
	parted bool  // a gap has come since
	labels []int // for each that stands, the gaps before it
}

func (m *mender) skip(records uint64) {
	m.Gaps, m.Lost = append(m.Gaps, Gap{Records: records, From: m.Until}), m.Lost+records
	m.open, m.parted = true, true
}

func (m *mender) take(r Record) error {
	if m.Read, m.Until = m.Read+1, r.Time.Round(time.Millisecond).Seconds(); m.open {
		m.Gaps[len(m.Gaps)-1].To, m.open = m.Until, false
	}
	fixLost := false
	switch b := r.Body.(type) {
	case *Pose:
		// Between fixes, the distance reckoned keeps pace with the odometer.
		fixLost = m.parted && m.pose.Reckoned > 0 && b.Reckoned < m.pose.Reckoned/2+b.Distance-m.pose.Distance
		m.pose, m.parted = *b, false
	case *Fix:
		fixLost = m.parted && b.Reckoned < m.pose.Reckoned
		m.pose.Reckoned, m.parted = 0, false
	case *Label:
		m.labels = append(m.labels, len(m.Gaps))
	case *Undo:
		n := len(m.labels) - 1
		if n < 0 {
			return nil
		}
		// A label that is missing misleads less than one that was withdrawn.
		if m.labels[n] < len(m.Gaps) {
			m.UndosInDoubt++
		}
		m.labels = m.labels[:n]
	}
	if fixLost {
		// A fix that moves nothing keeps the next one from the earlier samples.
		m.FixesLost++
		if err := m.visit(Record{r.Time, &Fix{}}); err != nil {
			return err
		}
	}
	return m.visit(r)
}
