package tables

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/reader"
	"github.com/easel/easel/internal/surface"
)

const (
	// maxJobs is the most readers that run at once, each with its own limit on memory.
	maxJobs = 3
	// quickJob is the longest that a page waits for rows to be read again. Past it, the page keeps the old ones meanwhile.
	quickJob = 500 * time.Millisecond
)

// An outcome is one reading of a source that is not text, or one run of a query.
type outcome struct {
	// state is that of the files when it started. It is nil if it was stopped.
	state   reader.State
	started time.Time
	took    time.Duration
	table   *dataset.Table
	size    int64
	err     error
}

// A rerun is a reading in the background.
type rerun struct {
	stop context.CancelFunc
	done chan outcome
}

func optionsOf(s surface.Source) dataset.Options {
	return dataset.Options{Delimiter: s.Delimiter, HeaderRow: s.HeaderRow, Decimal: s.Decimal, DateOrder: s.DateOrder, Encoding: s.Encoding}
}

func jobOf(s surface.Source) reader.Job {
	job := reader.Job{SQL: s.SQL}
	add := func(name string, file surface.Source) bool {
		job.Files = append(job.Files, reader.File{Name: name, Path: file.Path, Sheet: file.Sheet, Table: file.Table, Options: optionsOf(file)})
		return true
	}
	if s.Path != "" {
		add("", s)
	}
	s.Named(add)
	return job
}

// startQueries starts all but the first of some components' queries, so that the caller finds them under way when it
// comes to them.
func (s *Service) startQueries(all []surface.Data) {
	s.mu.Lock()
	defer s.mu.Unlock()
	started := map[surface.Source]bool{}
	for _, d := range all {
		if d.Source.SQL == "" || started[d.Source] || s.ctx.Err() != nil {
			continue
		}
		if started[d.Source] = true; len(started) > 1 {
			s.sweeper.Go(func() {
				_ = s.withSource(d.Source, true, func(*dataset.Table, error) error { return nil }) // the source keeps its error
			})
		}
	}
}

// run reads a source whole. It uses only what never changes of the source.
func (s *Service) run(ctx context.Context, f *source) (o outcome) {
	select {
	case s.jobs <- struct{}{}:
		defer func() { <-s.jobs }()
	case <-ctx.Done():
		return outcome{err: ctx.Err()}
	}
	o.started, o.state = time.Now(), append(reader.State{}, reader.Stat(f.folders, f.named.Paths())...)
	b, err := reader.Read(ctx, f.folders, jobOf(f.named))
	if o.took, o.err = time.Since(o.started), err; err == nil {
		o.table, o.size = b.Table(), b.Size()
	} else if ctx.Err() != nil {
		o.state = nil
	}
	return o
}

// holds reports whether the files are as they were read. Where a file system keeps whole seconds, that is certain only of
// a file that was quiet by then.
func (o outcome) holds(now reader.State) bool {
	return o.state != nil && o.state.Equal(now) && !slices.ContainsFunc(now, func(info fs.FileInfo) bool {
		return info != nil && info.ModTime().Nanosecond() == 0 && o.started.Sub(info.ModTime()) < dataset.Quiet &&
			time.Since(info.ModTime()) >= dataset.Quiet
	})
}

// readAgain brings a source that is read whole up to date. Unless it has to be certain, it leaves a slow one to the
// background, where that takes at most half of the time. The caller holds the mutex.
func (s *Service) readAgain(f *source, verify bool) error {
	if f.rerun != nil {
		if verify {
			f.rerun.stop()
			f.adopt(<-f.rerun.done)
		} else if len(f.rerun.done) > 0 {
			f.adopt(<-f.rerun.done)
		}
	}
	switch {
	case f.rerun != nil || f.outcome.holds(reader.Stat(f.folders, f.named.Paths())):
	case verify || f.outcome.took <= quickJob:
		o := s.run(s.ctx, f)
		f.adopt(o)
		return o.err
	default:
		s.startRerun(f, time.Until(f.outcome.started.Add(2*f.outcome.took)))
	}
	return f.outcome.err
}

func (s *Service) startRerun(f *source, pause time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	ctx, stop := context.WithCancel(s.ctx)
	done := make(chan outcome, 1)
	f.rerun = &rerun{stop, done}
	s.sweeper.Go(func() {
		var o outcome
		defer func() {
			done <- o
			f.reruns.Add(1)
			stop()
		}()
		select {
		case <-time.After(pause):
			o = s.run(ctx, f)
		case <-ctx.Done():
		}
	})
}

// adopt takes an outcome. One that failed leaves the last rows.
func (f *source) adopt(o outcome) {
	if f.rerun = nil; o.state == nil {
		return
	}
	if f.outcome = o; o.err == nil {
		f.rows, f.size = o.table, o.size
	}
}
