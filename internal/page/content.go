package page

import (
	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/mockup"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/scrollback"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/textfile"
	"github.com/easel/easel/internal/upload"
)

// Content has the services that give pages what a surface only names.
type Content struct {
	Files   files.Folders
	Tables  *tables.Service
	Logs    *scrollback.Service
	Texts   *textfile.Service
	Mockups *mockup.Service
	Diffs   *diff.Service
	Reviews *review.Service
	Export  export.Source
	Uploads upload.Folder
}
