// Package node runs one extension in a Node process: it finds Node, keeps secrets out of the
// environment, and collects whatever the process prints in a bounded log.
package node

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/extension/sdk"
	"github.com/easel/easel/internal/proc"
	"github.com/easel/easel/internal/safe"
)

// Advice says how to get a Node that will do.
const Advice = "Extensions need Node.js 20.6 or later: install it from https://nodejs.org, or set EASEL_NODE to its path."

// lastWords bounds each wait for the output, or the exit, of a process that is on its way out.
const lastWords = 500 * time.Millisecond

// A Spec says what to run.
type Spec struct {
	Node    string // by default "node" from PATH
	Modules string // the folder under which the embedded modules are unpacked
	SDK     string // a copy of @github/copilot-sdk to use in place of the embedded one
	Entry   string
	Dir     string
	Env     []string
	Log     io.Writer
	Preload string    // a module to import ahead of Entry
	Stray   io.Writer // gets, as Log does, any standard output that is no message
}

// A Process is a running extension. Its owner must call [Process.Serve] and [Process.Stop].
type Process struct {
	Conn *rpc.Conn

	tree          *proc.Process
	stdin, stdout *os.File
	stray         io.Writer
}

// Start starts an extension's process.
func Start(spec Spec) (*Process, error) {
	program, err := exec.LookPath(cmp.Or(spec.Node, "node"))
	if err != nil {
		return nil, fmt.Errorf("no Node.js was found (%w). %s", err, Advice)
	}
	modules, err := sdk.Install(spec.Modules)
	if err != nil {
		return nil, err
	}
	sdkPath := modules
	if spec.SDK != "" {
		sdkPath = filepath.Join(spec.SDK, "dist")
		if _, err := os.Stat(filepath.Join(sdkPath, "extension.js")); err != nil {
			return nil, fmt.Errorf("%q is not a copy of @github/copilot-sdk: %w", spec.SDK, err)
		}
	}
	// The flag lets the bootstrap redirect imports without a loader thread on Node 20.
	cmd := exec.Command(program, "--expose-internals", filepath.Join(modules, sdk.Bootstrap))
	cmd.Dir, cmd.Stderr = spec.Dir, spec.Log
	cmd.Env = append([]string{}, spec.Env...)
	cmd.Env = append(cmd.Env, "EXTENSION_PATH="+spec.Entry, "COPILOT_SDK_PATH="+sdkPath,
		"COPILOT_EXTENSION_PARENT_PID="+strconv.Itoa(os.Getpid()))
	if spec.Preload != "" {
		cmd.Args = append(cmd.Args, spec.Preload)
	}

	p := &Process{stray: spec.Log}
	if spec.Stray != nil {
		p.stray = io.MultiWriter(spec.Log, spec.Stray)
	}
	if err := p.start(cmd); err != nil {
		return nil, fmt.Errorf("start %q: %w", program, err)
	}
	p.Conn = rpc.New(p.stdout, p.stdin)
	return p, nil
}

func (p *Process) start(cmd *exec.Cmd) error {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		stdin.Close()
		return err
	}
	defer childOut.Close()
	cmd.Stdin, cmd.Stdout = childIn, childOut
	if p.tree, err = proc.Start(cmd); err != nil {
		stdin.Close()
		stdout.Close()
		return err
	}
	p.stdin, p.stdout = stdin, stdout
	return nil
}

// Pid returns the id of the Node process.
func (p *Process) Pid() int { return p.tree.Pid() }

// Serve passes the extension's requests to handle, as [rpc.Conn.Serve] does, and returns why they ended.
func (p *Process) Serve(handle func(rpc.Request)) error {
	defer p.stdout.Close()
	var err error
	ended := make(chan struct{})
	safe.Go(func() {
		defer close(ended)
		err = p.Conn.Serve(handle, func(stray []byte) { _, _ = p.stray.Write(stray) })
	})

	select {
	case <-ended:
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		select {
		case <-p.tree.Done():
		case <-time.After(lastWords):
			return errors.New("the process closed its standard output")
		}
	case <-p.tree.Done():
		// A descendant that got away may hold the pipe open.
		overdue := safe.AfterFunc(lastWords, func() { p.stdout.Close() })
		<-ended
		overdue.Stop()
	}
	if err := p.tree.Err(); err != nil {
		return fmt.Errorf("the process ended (%w)", err)
	}
	return errors.New("the process exited")
}

// Stop ends the process and everything that it started, by force once grace has passed.
func (p *Process) Stop(grace time.Duration) {
	p.stdin.Close()
	p.tree.Stop(grace)
}
