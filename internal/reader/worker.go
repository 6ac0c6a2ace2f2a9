package reader

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/reader/query"
	"github.com/easel/easel/internal/reader/snapshot"
	"github.com/easel/easel/internal/safe"
)

// workerFlag is a flag so that a test binary that does not serve refuses it, and does not run its tests again.
const workerFlag = "--read-source"

// ServeIfAsked does one job and exits, if [Read] started this process. Call it first in main, and in the TestMain of a
// package whose tests come to [Read].
func ServeIfAsked() {
	if len(os.Args) != 2 || os.Args[1] != workerFlag {
		return
	}
	if err := serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(in io.Reader, out io.Writer) error {
	var r request
	if err := json.NewDecoder(in).Decode(&r); err != nil {
		return err
	}
	safe.Go(func() {
		_, _ = io.Copy(io.Discard, in)
		os.Exit(1) // nobody is waiting for the answer
	})
	debug.SetMemoryLimit(int64(r.Job.Memory / 4 * 3))
	b, err := do(files.New(r.Places).From(r.Base), r.Job)
	var refusal *fault.Error
	if err != nil {
		refusal = fault.From(err)
	}
	if _, err := out.Write(append(jsonx.Marshal(refusal), '\n')); err != nil || refusal != nil {
		return err
	}
	return b.Send(out)
}

// A database of up to smallDatabase bytes is copied into memory. A larger one is read in place until a writer has disturbed
// that. Tries go on for patience.
const (
	smallDatabase = 16 << 20
	patience      = 3 * time.Second
)

func do(folders files.Folders, job Job) (*dataset.Builder, error) {
	a := attempt{folders: folders, copyUpTo: smallDatabase}
	for start := time.Now(); ; a.copyUpTo = dataset.MaxBytes {
		b, err := a.run(job)
		if disturbed, ok := errors.AsType[disturbedError](err); !ok {
			return b, err
		} else if time.Since(start) > patience {
			return nil, fault.New(files.CodeFileUnreadable, "%q is in the middle of a write, which Easel does not hold up. If no program "+
				"is writing it, one stopped halfway: open it once with sqlite3. In WAL mode it can be read at any time.", disturbed.path)
		}
		time.Sleep(time.Millisecond)
	}
}

// A disturbedError is a [snapshot.ErrDisturbed] with the database's name.
type disturbedError struct{ path string }

func (e disturbedError) Error() string { return e.path + ": " + snapshot.ErrDisturbed.Error() }

// An attempt opens a job's files and reads them.
type attempt struct {
	folders  files.Folders
	copyUpTo int64
	opened   []*os.File
	// snapshots has one for each time that the job names a database.
	snapshots []namedSnapshot
}

type namedSnapshot struct {
	*snapshot.Snapshot
	path string
}

func (a *attempt) run(job Job) (b *dataset.Builder, err error) {
	a.opened, a.snapshots = nil, nil
	defer func() {
		// What was read of a database that has changed meanwhile is void, and so is an error about it.
		for _, s := range a.snapshots {
			if errors.Is(s.Check(), snapshot.ErrDisturbed) {
				b, err = nil, disturbedError{s.path}
			}
		}
		for _, file := range a.opened {
			file.Close()
		}
	}()
	if job.SQL == "" {
		return a.readFile(job.Files[0])
	}
	q := query.Query{SQL: job.SQL}
	for _, f := range job.Files {
		if err := a.addTo(&q, f); err != nil {
			return nil, err
		}
	}
	return q.Run()
}
