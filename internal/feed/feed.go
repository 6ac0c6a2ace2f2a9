package feed

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// Catching up reads only what was appended, and so can miss an edit that kept its length. A file that has
// changed is therefore verified once it has been quiet, or every so often if it never is.
const verifyEvery = 15 * time.Second

// A feed is one file, read with one set of options.
type feed struct {
	folders Folders
	path    string
	wanted  time.Time // guarded by the hub's mutex

	mu   sync.Mutex
	file *dataset.File
	info fs.FileInfo
	// changed is when the file was last seen to change, and doubted when it first did since it was verified.
	changed, doubted time.Time
}

func newFeed(folders Folders, s surface.Source) *feed {
	opts := dataset.Options{Delimiter: s.Delimiter, HeaderRow: s.HeaderRow, Decimal: s.Decimal, DateOrder: s.DateOrder, Encoding: s.Encoding}
	return &feed{folders: folders, path: s.Path, file: dataset.Follow(opts)}
}

// refresh catches up with the file. The caller holds the mutex.
func (f *feed) refresh(verify bool) error {
	file, err := f.folders.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, _ := file.Stat(); !sameState(f.info, info) {
		if f.info, f.changed = info, time.Now(); f.doubted.IsZero() {
			f.doubted = f.changed
		}
	}
	if verify || !f.doubted.IsZero() && (time.Since(f.changed) >= dataset.Quiet || time.Since(f.doubted) >= verifyEvery) {
		f.doubted, err = time.Time{}, f.file.Verify(file)
	} else {
		err = f.file.Refresh(file)
	}
	if _, limit := errors.AsType[dataset.LimitError](err); limit {
		return fault.New(fault.LimitExceeded, "%q cannot be shown: %v. Write a part or a summary of it to another file.", f.path, err)
	} else if err != nil {
		return fault.New(CodeFileUnreadable, "%q cannot be read as a table: %v.", f.path, err)
	}
	return nil
}

// with calls use with the rows of a table or chart, which use must not keep. If the file cannot be read now,
// stale says why, and the rows are the last that could be, or nil.
func (h *Hub) with(d surface.Data, verify bool, use func(t *dataset.Table, stale error) error) error {
	if d.Source.Path == "" {
		in := h.inline(d.Key)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.catchUp(d)
		return use(in.table, nil)
	}
	f := h.feed(d.Source)
	f.mu.Lock()
	defer f.mu.Unlock()
	stale := f.refresh(verify)
	return use(f.file.Table(), stale)
}

// An inline is the table of a component's own rows.
type inline struct {
	mu    sync.Mutex
	data  surface.Data
	table *dataset.Table
}

// inline returns the one last used for a key while the garbage collector spares it, so that scrolling does
// not sort anew, nor appending read every row again.
func (h *Hub) inline(key string) *inline {
	h.mu.Lock()
	defer h.mu.Unlock()
	in := h.inlines[key].Value()
	if in == nil {
		maps.DeleteFunc(h.inlines, func(_ string, p weak.Pointer[inline]) bool { return p.Value() == nil })
		in = &inline{}
		h.inlines[key] = weak.Make(in)
	}
	return in
}

// catchUp gives the table the rows of d. The caller holds the mutex.
func (in *inline) catchUp(d surface.Data) {
	rows, appended := d.RowsSince(in.data)
	if in.table == nil || !appended || !slices.Equal(in.data.Columns, d.Columns) {
		var names []string
		for _, c := range d.Columns {
			names = append(names, c.Key)
		}
		in.table = dataset.Inline(names)
		rows, _ = d.RowsSince(surface.Data{})
	}
	in.data = d
	in.table.Append(rows)
}

// A Ref names a table or chart.
type Ref struct{ Surface, Key string }

func (h *Hub) find(ref Ref, typ string) (surface.Data, error) {
	if f, _, err := h.session.Read(ref.Surface); err == nil {
		for _, d := range f.Root.Data() {
			if d.Key == ref.Key && d.Type == typ {
				return d, nil
			}
		}
	}
	return surface.Data{}, fault.New(surface.CodeControlChanged, "The agent has changed or closed this %s.", typ)
}
