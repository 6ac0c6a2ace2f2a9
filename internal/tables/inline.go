package tables

import (
	"maps"
	"slices"
	"sync"
	"weak"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// An inline is the table of a component's own rows.
type inline struct {
	mu    sync.Mutex
	data  surface.Data
	table *dataset.Table
}

// inline returns the one last used for a key while the garbage collector spares it, so that scrolling does
// not sort anew, nor appending read every row again.
func (s *Service) inline(key string) *inline {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.inlines[key].Value()
	if in == nil {
		maps.DeleteFunc(s.inlines, func(_ string, p weak.Pointer[inline]) bool { return p.Value() == nil })
		in = &inline{}
		s.inlines[key] = weak.Make(in)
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
