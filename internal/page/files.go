package page

import (
	"context"

	"github.com/easel/easel/internal/mockup"
	"github.com/easel/easel/internal/textfile"
)

// fileRequests give the page the files of text and html components.
func fileRequests() map[string]handler {
	return map[string]handler{
		"text_file": query(func(_ context.Context, r request, q textfile.Query) (*textfile.TextFile, error) {
			return r.Texts.Read(q)
		}),
		"mockup": query(func(_ context.Context, r request, q mockup.Query) (*mockup.Mockup, error) { return r.Mockups.Read(q) }),
	}
}
