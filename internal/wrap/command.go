package wrap

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/easel/easel/internal/proc"
)

// stopTime is how long a server has to end after it is asked to.
const stopTime = 5 * time.Second

// An ExitError is the status with which a server ended, if that is not 0.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprint("the server ended with status ", int(e)) }

// command is a server on the standard streams of a process.
type command struct {
	process *proc.Process
	out     *os.File

	writing sync.Mutex
	in      *os.File
}

// Command starts a server, with this process's folder and environment.
func Command(args []string, stderr io.Writer) (Server, error) {
	childIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	defer childOut.Close()
	cmd := exec.Command(args[0], args[1:]...) //nolint:noctx // proc ends it
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, stderr
	process, err := proc.Start(cmd)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the server: %w", err), in.Close(), out.Close())
	}
	return &command{process: process, in: in, out: out}, nil
}

func (c *command) Send(message []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.in.Write(append(message, '\n'))
	return err
}

func (c *command) Receive(handle func([]byte)) error {
	defer c.out.Close()
	eachLine(c.out, handle)
	<-c.process.Done()
	c.Finish()
	exit, failed := errors.AsType[*exec.ExitError](c.process.Err())
	if !failed {
		return c.process.Err()
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return ExitError(128 + int(status.Signal())) // as a shell reports it
	}
	return ExitError(exit.ExitCode())
}

func (c *command) Finish() { _ = c.in.Close() } // it may be closed already

func (c *command) Stop() { c.process.Stop(stopTime) }
