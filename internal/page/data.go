package page

import (
	"context"
	"io"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// maxWindow is how many rows a page gets at once.
const maxWindow = 500

type (
	window struct {
		tables.Query
		Start int `json:"start"`
		Count int `json:"count"`
	}
	tickedRows struct {
		tables.Query
		IDs []string `json:"ids"`
	}
	rowRef struct {
		surface.Ref
		// Row is its id.
		Row string `json:"row"`
	}
	soughtRow struct {
		tables.Query
		// Row is its id or its number.
		Row string `json:"row"`
	}
	columnRef struct {
		tables.Query
		Column string `json:"column"`
		// Search narrows the values that are listed to those that contain it.
		Search string `json:"search,omitempty"`
	}
	imageRef struct {
		surface.Ref
		// Version is that of the image that the page has. The result is null if the file still has it.
		Version string `json:"version,omitempty"`
	}
	exportRef struct {
		// Surface is left out for the whole session.
		Surface string `json:"surface,omitempty"`
	}
)

// dataRequests give the page what a surface only names. The page says which component it means, and never
// which file.
func dataRequests() map[string]handler {
	return map[string]handler{
		"series": query(func(_ context.Context, r request, p tables.Filtered) (tables.Series, error) {
			return r.Tables.Series(p)
		}),
		"rows": query(func(_ context.Context, r request, p window) (tables.Window, error) {
			return r.Tables.Window(p.Query, p.Start, min(p.Count, maxWindow))
		}),
		"ticked": query(func(_ context.Context, r request, p tickedRows) (tables.Ticked, error) {
			return r.Tables.Ticked(p.Query, p.IDs)
		}),
		"row": query(func(_ context.Context, r request, p rowRef) (tables.FullRow, error) {
			return r.Tables.Row(p.Ref, p.Row)
		}),
		"row_place": query(func(_ context.Context, r request, p soughtRow) (tables.RowPlace, error) {
			return r.Tables.Locate(p.Query, p.Row)
		}),
		"metric": query(func(_ context.Context, r request, p tables.Filtered) (tables.Metric, error) {
			return r.Tables.Metric(p)
		}),
		"facets": query(func(_ context.Context, r request, p tables.Filtered) ([]tables.Facet, error) {
			return r.Tables.Facets(p)
		}),
		"distribution": query(func(_ context.Context, r request, p columnRef) (dataset.Distribution, error) {
			return r.Tables.Distribution(p.Query, p.Column, p.Search)
		}),
		"set_view": ordered(func(r request, p session.ViewChange) error { return r.Session.SetView(p) }),
		"image":    query(readImage),
		"export": query(func(ctx context.Context, r request, p exportRef) (export.File, error) {
			return r.Export.File(ctx, p.Surface)
		}),
	}
}

func readImage(_ context.Context, r request, p imageRef) (*files.Image, error) {
	n, err := r.Session.Component(p.Ref, "image")
	if err != nil {
		return nil, err
	}
	file, _ := n.Image()
	return r.Files.From(file.Dir).ReadImage(file.Path, p.Version)
}

// A Download asks for all of a table's rows, which can be more than one event should hold.
type Download struct {
	tables.Query
	// Format is csv or tsv.
	Format string `json:"format"`
}

// Download returns a function that writes the rows.
func (s *Service) Download(d Download) (write func(io.Writer) error, err error) {
	delimiter, known := map[string]rune{"csv": ',', "tsv": '\t'}[d.Format]
	if !known {
		return nil, fault.New(fault.InvalidArgument, "The format must be csv or tsv, not %q.", d.Format)
	}
	return s.Tables.Export(d.Query, delimiter)
}
