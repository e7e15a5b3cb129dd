package node

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"

	"reefnode/drivers/modem"
	"reefnode/drivers/port"
	"reefnode/node/link"
)

// LineOptions say how a real node reaches the others.
type LineOptions struct {
	URL     string // for [modem.Parse]; empty for no link
	Name    string
	BitRate int // 0 for the usual one of such a URL
	Key     *link.Key
}

// Validate names the first setting that cannot work, by its flag.
func (o LineOptions) Validate() error {
	if o.URL == "" {
		if o != (LineOptions{}) {
			return errors.New("--link-bps, --link-key and --link-name need --link")
		}
		return nil
	}
	l, err := modem.Parse(o.URL)
	if rate := cmp.Or(o.BitRate, l.BitRate); err == nil && (rate < link.LeastBitRate || rate > l.MostBitRate) {
		return fmt.Errorf("--link-bps is %d, and must be from %d to %d on %s", rate, link.LeastBitRate, l.MostBitRate, o.URL)
	}
	return err
}

// line is an open link. A nil one is none.
type line struct {
	modem.Line
	port *port.Port
}

func openLine(o LineOptions, open func(string, *slog.Logger) (*port.Port, error), log *slog.Logger) (l *line, err error) {
	l = new(line)
	if l.Line, err = modem.Parse(o.URL); err == nil {
		l.port, err = open(l.Port, log)
	}
	l.BitRate = cmp.Or(o.BitRate, l.BitRate)
	return l, err
}

func (l *line) received() <-chan port.Chunk {
	if l == nil {
		return nil
	}
	return l.port.Received()
}

func (l *line) join(core *Core, s *session, o Options, r *scribe) error {
	o.Log.Info("on the link", "bit/s", l.BitRate, "orders", map[bool]string{true: "with the key", false: "none, without --link-key"}[o.Link.Key != nil])
	core.Refused = l.Refused
	return core.Join(s.worker, LinkOptions{
		Origin: s.file.Origin, SiteFile: s.siteFile, Name: o.Link.Name, Tablet: o.Autopilot == "", BitRate: l.BitRate, Key: o.Link.Key, Seed: rand.Uint64(),
		Send: func(frame []byte) { l.port.Send(l.Wrap(frame)) }, Committed: r.Committed,
	})
}

// ProbeLink opens a link, says nothing on it, and describes it.
func ProbeLink(o LineOptions) (string, error) {
	l, err := openLine(o, port.Open, nil)
	if err != nil {
		return "", err
	}
	orders := "orders need the key"
	if o.Key == nil {
		orders = "no order will be obeyed, as there is no --link-key"
	}
	return fmt.Sprintf("%s opens, and will be paced to %d bit/s; %s", o.URL, l.BitRate, orders), l.port.Close()
}
