package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// cost is what a process took, in seconds and megabytes at its peak.
type cost struct {
	wall, cpu float64
	work      float64 // CPU time after its imports, if it is a script that says
	shared    float64 // wall time of another run, on all cores
	mb        int
}

// least returns the cheapest of up to five runs, as many as fit in half a second.
func least(repeat bool, run func() cost) cost {
	best := run()
	for i, spent := 1, best.wall; repeat && i < 5 && spent < 0.5; i++ {
		next := run()
		if spent += next.wall; next.cpu < best.cpu {
			best = next
		}
	}
	return best
}

// process runs under GNU time, because the peak that we would get from wait
// counts this process too, from which it was forked.
type process struct {
	*exec.Cmd
	began time.Time
	log   *bufio.Scanner
	lines []string
}

// start begins a command line in the size's folder, with an empty out/ there.
func (s size) start(line string) *process {
	words := s.words(line)
	check(os.RemoveAll(s.in("out")))
	check(os.Mkdir(s.in("out"), 0o700))
	if *inputsDir != "" {
		fmt.Fprintf(os.Stderr, "cd %s; %s\n", s.in(""), strings.Join(words, " "))
	}
	// Idle BLAS threads would spin, and count against the peers. GDAL is not to remember statistics.
	environment := append(os.Environ(), "GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "GDAL_PAM_ENABLED=NO")
	if strings.Contains(words[0], "=") {
		environment, words = append(environment, words[0]), words[1:]
	}
	switch words[0] {
	case "reefnode":
		words[0] = must(filepath.Abs(*binary))
	case "python":
		words[0], words[1] = *python, must(filepath.Abs(words[1]))
	}
	p := &process{Cmd: exec.Command("time", append([]string{"-f", "peak %M"}, words...)...)}
	p.Dir, p.Env = s.in(""), environment
	p.log = bufio.NewScanner(must(p.StderrPipe()))
	p.Stdout, p.began = p.Stderr, time.Now()
	check(p.Start())
	return p
}

// run follows a command line to its end, or until it has logged some text.
func (s size) run(line, until string) cost {
	p := s.start(line)
	if until == "" {
		return p.wait()
	}
	p.await(until)
	return p.interrupt()
}

// await returns the next line of output that holds the text.
func (p *process) await(text string) string {
	for p.log.Scan() {
		if p.lines = append(p.lines, p.log.Text()); strings.Contains(p.log.Text(), text) {
			return p.log.Text()
		}
	}
	panic(fmt.Sprintf("%s never said %q:\n%s", p, text, strings.Join(p.lines, "\n")))
}

// stop interrupts the program that time is waiting for, if it still runs.
func (p *process) stop() {
	var pid int
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", p.Process.Pid))
	if _, err := fmt.Sscan(string(children), &pid); err == nil && p.ProcessState == nil {
		check(syscall.Kill(pid, syscall.SIGINT))
	}
}

func (p *process) interrupt() cost {
	p.stop()
	return p.wait()
}

func (p *process) wait() (c cost) {
	for p.log.Scan() {
		p.lines = append(p.lines, p.log.Text())
	}
	if err := p.Wait(); err != nil {
		panic(fmt.Sprintf("%s: %v:\n%s", p, err, strings.Join(p.lines, "\n")))
	}
	c.wall, c.cpu = time.Since(p.began).Seconds(), (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds()
	var kB int
	for _, line := range p.lines {
		// Most lines are neither.
		_, _ = fmt.Sscanf(line, "peak %d", &kB)
		_, _ = fmt.Sscanf(line, "work %f", &c.work)
	}
	c.mb = kB * 1024 / 1e6
	return c
}
