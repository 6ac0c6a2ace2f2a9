package app

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/overview"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/ticket"
	"github.com/easel/easel/internal/web"
)

// revivalCheck is how often a session that is being read is looked at, to see whether it runs again.
const revivalCheck = 250 * time.Millisecond

// serveStored lets a page read a session that has ended. It takes no lock, so an agent can resume the session meanwhile. The
// page is then cut off, and comes back to the running one.
func (a *App) serveStored(door web.Door, w http.ResponseWriter, r *http.Request, key string) {
	l, found := a.opts.Project.Find(key)
	switch {
	case a.opts.scripted():
		web.New(web.Config{}).ServeHTTP(w, r)
		return
	case !found:
		access := func() web.Access { return web.Access{All: door.Gateway.OwnerToken()} }
		gone := func() (*page.Service, error) { return nil, overview.ErrUnknown }
		web.New(web.Config{Page: gone, Access: access, Sessions: a.sessions}).ServeHTTP(w, r)
		return
	case l.Running:
		door.RouteSession(w, r, l.Address())
		return
	}
	var running safe.Group
	defer running.Wait()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	load := sync.OnceValues(func() (*page.Service, error) {
		c, err := a.readStored(l)
		if err != nil {
			return nil, err
		}
		running.Go(func() {
			defer c.close()
			defer cancel()
			for tick := time.Tick(revivalCheck); l.In.Unchanged(l.Listing) && !door.Serves(key); {
				select {
				case <-tick:
				case <-ctx.Done():
					return
				}
			}
		})
		return &page.Service{Session: c.session, Content: c.Content}, nil
	})
	access := accessTo(l.Info, door)
	access.Caller = ""
	web.New(web.Config{
		Page: load, Sessions: a.sessions, Access: func() web.Access { return access }, Tickets: ticket.In(l.In.Home()),
	}).ServeHTTP(w, r.WithContext(ctx))
}

// readStored loads a session of any project. Its surfaces may show that project's files, and none that this process was allowed.
func (a *App) readStored(l store.Located) (*content, error) {
	st, err := l.In.Read(l.Name)
	if err != nil {
		return nil, err
	}
	opts := a.opts
	opts.Project, opts.Extensions.Dir, opts.Extensions.AllowedDirs, opts.File = l.In, l.Project, nil, ""
	return loadContent(opts, st)
}

func (a *App) exportStored(ctx context.Context, l store.Located) (export.File, error) {
	c, err := a.readStored(l)
	if err != nil {
		return export.File{}, err
	}
	defer c.close()
	return c.Export.File(ctx, "")
}

func (a *App) removeStored(l store.Located) error {
	opts := a.opts
	opts.Project = l.In
	return RemoveSession(opts, l.Name)
}
