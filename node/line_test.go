package node_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"reefnode/drivers/modem"
	"reefnode/drivers/port"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/site"
)

// Two real nodes, each on a fake modem.
func TestALabelCrossesDelphisModems(t *testing.T) {
	t.Parallel()
	const siteFile = "../testdata/format-2.site"
	s, _, err := site.Open(siteFile)
	must(0, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	var ports [2]*port.Port
	var nodes [2]*node.Node
	for i := range ports {
		address, attached := freeAddress(), make(chan *node.Node, 1)
		ports[i] = must(port.Open("tcp-listen:"+address, nil))
		defer ports[i].Close()
		o := node.Options{
			Site: siteFile, Survey: filepath.Join(t.TempDir(), "dive.db"), Mission: survey.DefaultMission(), Log: slog.New(slog.DiscardHandler),
			Link:   node.LineOptions{URL: "delphis:tcp:" + address, BitRate: 200},
			Attach: []func(*node.Node) (func(), error){func(n *node.Node) (func(), error) { attached <- n; return func() {}, nil }},
		}
		running.Go(func() { must(node.Run(ctx, o)) })
		nodes[i] = <-attached
	}
	label := &survey.Label{At: s.Grid.Unproject(s.Grid.Centre(s.MappedCells()[0])), Shares: map[string]float32{"kelp": 1}}
	must(0, nodes[0].OnLoop(ctx, func(c *node.Core) { must(0, c.Learn(label)) }))
	var modems [2]modem.FakeDelphis
	began := time.Now()
	for heard := false; !heard; {
		var from int
		var chunk port.Chunk
		select {
		case chunk = <-ports[0].Received():
		case chunk = <-ports[1].Received():
			from = 1
		case <-time.After(200 * time.Millisecond):
		}
		reply, packet := modems[from].Write(time.Since(began), chunk.Data)
		if ports[from].Send(reply); packet != nil {
			ports[1-from].Send(modems[1-from].Hear(time.Since(began), from, packet))
		}
		must(0, nodes[1].OnLoop(ctx, func(c *node.Core) { heard = len(c.Loop.Memory().Classes) == 1 && c.Link.Counts().Garbage == 0 }))
	}
}
