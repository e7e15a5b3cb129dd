package child

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/mattn/go-shellwords"
)

// MaxLine is the longest line that a program may print, in bytes.
const MaxLine = 1 << 20

// grace is how long a program has to end by itself.
const grace = time.Second

// Program is a running child process. It is not safe for concurrent use.
type Program struct {
	cmd     *exec.Cmd
	in, out *os.File
	lines   *bufio.Scanner
	ended   chan struct{}
}

// Start runs a command, split into words as a shell would but with no shell.
func Start(command string) (*Program, error) {
	parser := shellwords.NewParser()
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return nil, errors.New("has an unmatched quote or a bare bracket")
	case parser.Position >= 0:
		return nil, errors.New("is run without a shell, so it cannot use ; & | < or >: put it in a script")
	case len(words) == 0:
		return nil, errors.New("is empty")
	}
	p := &Program{cmd: exec.Command(words[0], words[1:]...), ended: make(chan struct{})}
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("cannot be started: %w", err)
	}
	p.lines = bufio.NewScanner(p.out)
	p.lines.Buffer(nil, MaxLine)
	go func() {
		_ = p.cmd.Wait() // the outcome is in ProcessState
		endGroup(p.cmd.Process)
		close(p.ended)
	}()
	return p, nil
}

// start makes its own pipes: those of exec.Cmd close as the program ends, which
// can lose its last line.
func (p *Program) start() error {
	stdin, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		in.Close()
		return err
	}
	defer stdout.Close()
	p.in, p.out = in, out
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = stdin, stdout, os.Stderr, ownGroup()
	if err = p.cmd.Start(); err != nil {
		p.hangUp()
	}
	return err
}

// Within runs an exchange under a time limit. If that passes, Ask fails, and
// does so from then on.
func (p *Program) Within(limit time.Duration, exchange func() error) error {
	timer := time.AfterFunc(limit, p.hangUp)
	err := exchange()
	if !timer.Stop() {
		return fmt.Errorf("gave no answer within %v", limit)
	}
	return err
}

// Ask sends a line, and returns the next that the program prints. The result
// lasts until the next call.
func (p *Program) Ask(line []byte) ([]byte, error) {
	// A program that has ended may still have left its answer.
	_, _ = p.in.Write(append(line, '\n'))
	if p.lines.Scan() && p.lines.Err() == nil {
		return p.lines.Bytes(), nil
	}
	switch err := p.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("printed a line of over %d MB", MaxLine>>20)
	case err == nil && p.endsSoon():
		return nil, fmt.Errorf("ended (%v)", p.cmd.ProcessState)
	}
	return nil, errors.New("closed its output")
}

func (p *Program) endsSoon() bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(grace):
		return false
	}
}

// hangUp closes both pipes, which frees a blocked Ask.
func (p *Program) hangUp() {
	p.in.Close()
	p.out.Close()
}

// Close ends the program's input, and kills it if it does not then end.
func (p *Program) Close() {
	if p.in.Close(); !p.endsSoon() {
		_ = p.cmd.Process.Kill() // it fails only if the program has just ended
		p.endsSoon()
	}
	p.out.Close()
}
