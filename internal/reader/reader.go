// Package reader makes a table of a Parquet file, a workbook, a SQLite database or a query.
//
// Each reading runs in a process of its own, which is ended at a limit of time or memory. So neither a query nor a damaged
// file can harm the session. That process opens files only through package files, and writes none.
package reader

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
)

// The default limits.
const (
	queryTime = 20 * time.Second
	fileTime  = time.Minute
	maxMemory = 1536 << 20
)

// A File is one that an agent has named, with the options for reading it.
type File struct {
	// Name is what a query calls it, and is empty for the component's own source.
	Name         string
	Path         string
	Sheet, Table string
	dataset.Options
}

// A Job is one file to read, or a query and all its files.
type Job struct {
	SQL   string
	Files []File
	// Time is 20 seconds for a query and a minute for a file, unless it is set. Memory is 1.5 GiB.
	Time   time.Duration
	Memory uint64
}

// A request is what the other process reads from its standard input.
type request struct {
	Job    Job
	Places files.Places
	Base   string
}

// Read does a job. Its error is a [fault.Error], or else the context's.
func Read(ctx context.Context, folders files.Folders, job Job) (*dataset.Builder, error) {
	job.Memory = cmp.Or(job.Memory, maxMemory)
	if job.SQL != "" {
		job.Time = cmp.Or(job.Time, queryTime)
	}
	job.Time = cmp.Or(job.Time, fileTime)
	ctx, cancel := context.WithTimeoutCause(ctx, job.Time, job.exceeded(fmt.Sprintf("%g seconds", job.Time.Seconds())))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	var watching safe.Group
	defer watching.Wait()
	defer stop(nil)

	cmd, err := command(ctx)
	if err != nil {
		return nil, fault.From(err)
	}
	var lastWords bytes.Buffer
	cmd.Stderr = &lastWords
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		return nil, cmp.Or[error](context.Cause(ctx), fault.New(fault.Internal, "Easel could not start its reader: %v.", err))
	}
	tooLarge := job.exceeded(fmt.Sprintf("%d MiB of memory", job.Memory>>20))
	watching.Go(func() {
		if outgrows(ctx, cmd.Process.Pid, job.Memory) {
			stop(tooLarge)
		}
	})
	// The pipe stays open, so that the process can tell when this one has died.
	_, _ = in.Write(jsonx.Marshal(request{job, folders.Places(), folders.Base})) // if it fails, so does the answer
	b, err := receive(bufio.NewReaderSize(out, 1<<16))
	cause := context.Cause(ctx)
	stop(nil)
	_ = cmd.Wait() // it has been killed, whatever it did
	switch _, answered := errors.AsType[*fault.Error](err); {
	case err == nil || answered:
		return b, err
	case cause != nil:
		return nil, cause
	case strings.Contains(lastWords.String(), "out of memory"):
		return nil, tooLarge
	}
	why, _, _ := strings.Cut(lastWords.String(), "\n")
	return nil, fault.New(files.CodeFileUnreadable, "%s stopped before its end, so a file may be damaged: %.200s.",
		job.subject(), cmp.Or(why, err.Error()))
}

func command(ctx context.Context) (*exec.Cmd, error) {
	self, err := os.Executable()
	if runtime.GOOS == "linux" {
		self, err = "/proc/self/exe", nil // still this version once an upgrade has replaced the file
	}
	cmd := exec.CommandContext(ctx, self, workerFlag)
	cmd.Args[0] = "easel"
	return cmd, err
}

// receive reads the answer: a line with an error or null, and then the table.
func receive(r *bufio.Reader) (*dataset.Builder, error) {
	line, err := r.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	var refusal *fault.Error
	if err := json.Unmarshal(line, &refusal); err != nil {
		return nil, err
	} else if refusal != nil {
		return nil, refusal
	}
	return dataset.Receive(r)
}

// outgrows watches a process until it passes a size, or the context ends.
func outgrows(ctx context.Context, pid int, limit uint64) bool {
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for p := (&process.Process{Pid: int32(pid)}); ; {
		select {
		case <-ctx.Done():
			return false
		case <-tick.C:
		}
		if memory, err := p.MemoryInfo(); err == nil && memory.RSS > limit {
			return true
		}
	}
}

func (j Job) subject() string {
	if j.SQL != "" {
		return "The query"
	}
	return fmt.Sprintf("Reading %q", j.Files[0].Path)
}

func (j Job) exceeded(limit string) error {
	advice := `Pick fewer rows or columns with "sql", or write a part of it to another file.`
	if j.SQL != "" {
		advice = "Filter or group sooner, and check that each join has a condition and each recursion an end."
	}
	return fault.New(fault.LimitExceeded, "%s needed more than %s, which is the limit. %s", j.subject(), limit, advice)
}

// Explain gives an error from reading a file its code, and the file's name.
func Explain(path string, err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained || err == nil {
		return err
	}
	if _, limit := errors.AsType[dataset.LimitError](err); limit {
		return fault.New(fault.LimitExceeded, "%q cannot be shown: %v. Write a part or a summary of it to another file.", path, err)
	}
	return fault.New(files.CodeFileUnreadable, "%q cannot be read as a table: %v.", path, err)
}
