package compute

import (
	"runtime"
	"sync/atomic"
)

// Team shares work between its caller and some helpers. Steps are far shorter
// than the waking of a thread, so between Begin and End the helpers spin.
type Team struct {
	do       func(part int)
	parts    []part
	wake     chan struct{}
	active   atomic.Bool
	finished atomic.Int32
}

type part struct {
	waiting atomic.Bool
	_       [60]byte // each on a cache line of its own
}

// NewTeam starts threads − 1 helpers, which wait until Close.
func NewTeam(threads int, do func(part int)) *Team {
	t := &Team{do: do, parts: make([]part, threads), wake: make(chan struct{}, threads-1)}
	for i := 1; i < threads; i++ {
		go func() {
			for range t.wake {
				for spins := 0; t.active.Load(); spins++ {
					t.try(i)
					pause(spins)
				}
			}
		}()
	}
	return t
}

// pause lets other goroutines run, now and then.
func pause(spins int) {
	if spins%32768 == 32767 {
		runtime.Gosched()
	}
}

func (t *Team) try(i int) {
	if w := &t.parts[i].waiting; w.Load() && w.CompareAndSwap(true, false) {
		t.do(i)
		t.finished.Add(1)
	}
}

// Begin wakes the helpers.
func (t *Team) Begin() {
	t.active.Store(true)
	for range cap(t.wake) - len(t.wake) {
		t.wake <- struct{}{}
	}
}

// Run does every part once. The caller takes any that its helper has not begun,
// so a busy computer delays nothing that could have been done.
func (t *Team) Run() {
	t.finished.Store(0)
	for i := range t.parts {
		t.parts[i].waiting.Store(true)
	}
	for i := range t.parts {
		t.try(i)
	}
	for spins := 0; int(t.finished.Load()) < len(t.parts); spins++ {
		pause(spins)
	}
}

// End lets the helpers sleep.
func (t *Team) End() { t.active.Store(false) }

// Close ends the helpers.
func (t *Team) Close() { close(t.wake) }
