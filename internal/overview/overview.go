// Package overview gives the owner's page every session of every project, with what each needs of the user.
//
// A running session writes its status to its folder, and whichever process serves the page reads those. No process asks
// another, so one that hangs or is of another release holds nothing up.
package overview

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/store"
)

const (
	// checkInterval is how often the running sessions are looked at while a tab is open.
	checkInterval = 250 * time.Millisecond
	// maxRows bounds the result of a search.
	maxRows = 200
)

// A Row is a session in the list.
type Row struct {
	ID string `json:"id"`
	// Address leads to it in a link.
	Address string `json:"address"`
	Name    string `json:"name"`
	// Project is the project's folder.
	Project string `json:"project"`
	Running bool   `json:"running,omitempty"`
	// Used is when an ended session last changed, in milliseconds since the epoch.
	Used int64 `json:"used,omitempty"`
	Status
	// Match is the text around what was searched for.
	Match string `json:"match,omitempty"`
}

func rowOf(l store.Located) Row {
	row := Row{ID: l.ID, Address: l.Address(), Name: l.Name, Project: l.Project, Running: l.Running}
	_ = json.Unmarshal(l.In.Status(l.Name), &row.Status) // a session of format 1 has none
	if !l.Running {
		// The sessions of a chat hand one address on, so only its id is sure to lead to one that has ended.
		row.Address, row.Used, row.Needs = l.ID, l.Used.UnixMilli(), nil
	}
	return row
}

// A Service answers for all the sessions under one home.
type Service struct {
	// Project is any project under that home.
	Project store.Project
	// Remove deletes a session that has ended, and Save exports one.
	Remove func(store.Located) error
	Save   func(context.Context, store.Located) (export.File, error)
}

// Watch calls send with the running sessions, at once and whenever they change, until that fails or ctx ends.
func (s *Service) Watch(ctx context.Context, send func([]Row) error) error {
	var last []Row
	for tick := time.Tick(checkInterval); ; {
		if rows := s.running(); !reflect.DeepEqual(rows, last) {
			if err := send(rows); err != nil {
				return err
			}
			last = rows
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// running returns those that need the user first, the longest waiting at the top. The others keep their places.
func (s *Service) running() []Row {
	rows := []Row{}
	for _, l := range s.Project.Running() {
		if l.Err == nil {
			rows = append(rows, rowOf(l))
		}
	}
	waitingSince := func(r Row) int64 {
		if len(r.Needs) == 0 {
			return 1<<63 - 1
		}
		return r.Needs[0].Since
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(waitingSince(a), waitingSince(b)), cmp.Compare(a.Project, b.Project), cmp.Compare(a.ID, b.ID))
	})
	return rows
}

// ErrUnknown is the error for an id that no session has.
var ErrUnknown = errors.New("that session has been deleted")

// Delete deletes a session that has ended, with its workspace and logs.
func (s *Service) Delete(id string) error {
	l, found := s.Project.Find(id)
	if !found {
		return ErrUnknown
	}
	return s.Remove(l)
}

// Export saves a session as one file.
func (s *Service) Export(ctx context.Context, id string) (export.File, error) {
	l, found := s.Project.Find(id)
	if !found {
		return export.File{}, ErrUnknown
	}
	file, err := s.Save(ctx, l)
	if err != nil {
		return export.File{}, fmt.Errorf("export session %q: %w", l.Name, err)
	}
	return file, nil
}
