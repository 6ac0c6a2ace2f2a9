package dataset

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
)

// A File follows a file as it grows or is replaced.
type File struct {
	opts Options
	// info is the file as it was at the last refresh, and err why that failed.
	info fs.FileInfo
	err  error
	pass *pass
}

// Follow returns a [File] that has read nothing yet.
func Follow(opts Options) *File { return &File{opts: opts} }

// Table returns the rows as of the last refresh that succeeded, or nil. A refresh may change or replace it.
func (f *File) Table() *Table {
	if f.pass == nil {
		return nil
	}
	return f.pass.table
}

// Size returns the length of the text that the table was read from.
func (f *File) Size() int64 { return f.pass.length }

// Refresh catches up with the file, which the caller has opened anew. If the file has grown, and still has
// the same bytes at the start and where it used to end, only the rest is read.
func (f *File) Refresh(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	same := f.info != nil && os.SameFile(f.info, info)
	if same && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()) {
		return f.err
	}
	grown := same && f.err == nil && !f.pass.compressed && info.Size() > f.pass.size && f.pass.edgesMatch(file)
	f.info, f.err = info, f.catchUp(file, info.Size(), grown)
	return f.err
}

// Quiet is how long a file must stay as it is to count as saved, and not as being written.
const Quiet = 2 * time.Second

// Verify is [File.Refresh] for when it must be certain: it also finds a change in the middle of the file that
// kept its length, at the cost of reading through all of it. A [Quiet] file then has the rows of a first reading.
func (f *File) Verify(file *os.File) error {
	if f.err != nil || f.pass != nil && !f.pass.allMatches(file) {
		f.info = nil
	}
	if err := f.Refresh(file); err != nil || !f.pass.table.Unfinished() || time.Since(f.info.ModTime()) < Quiet {
		return err
	}
	if f.pass.continues() {
		f.err = f.pass.read("", true)
	} else {
		f.err = f.catchUp(file, f.info.Size(), false)
	}
	return f.err
}

func (f *File) catchUp(file *os.File, size int64, grown bool) error {
	if size > MaxBytes {
		return LimitError(fmt.Sprintf("it is %d MB, and the limit is %d MB", (size+999_999)/1e6, MaxBytes/1_000_000))
	}
	// A last line with no line end is a row in a file that was saved, and half of one in a file that is
	// being written, unless its writer puts the line end before each row.
	final := true
	if grown {
		p := f.pass
		text, err := p.decode(file, size)
		if err != nil {
			return err
		}
		final = p.taken && strings.IndexAny(text, "\r\n") == 0
		closesQuote := p.table.strayQuote && strings.Contains(text, `"`)
		if p.continues() && (final || !p.taken) && !closesQuote {
			return p.read(text, final)
		}
	}
	p, err := readAll(file, size, f.opts, final)
	if err == nil {
		f.pass = p
	}
	return err
}
