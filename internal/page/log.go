package page

import (
	"context"

	"github.com/easel/easel/internal/scrollback"
	"github.com/easel/easel/internal/surface"
)

// logRequests give the page the lines of a log component, and search it.
func logRequests() map[string]handler {
	return map[string]handler{
		"log_lines": query(func(_ context.Context, r request, p scrollback.Range) (scrollback.Window, error) {
			return r.Logs.Window(p)
		}),
		"log_count": query(func(_ context.Context, r request, p scrollback.Search) (scrollback.Counts, error) {
			return r.Logs.Count(p)
		}),
		"log_find": query(func(ctx context.Context, r request, p scrollback.Step) (*scrollback.Hit, error) {
			return r.Logs.Find(ctx, p)
		}),
		"log_text": query(func(_ context.Context, r request, p surface.Ref) (scrollback.Plain, error) { return r.Logs.Plain(p) }),
	}
}
