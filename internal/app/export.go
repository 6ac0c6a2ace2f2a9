package app

import (
	"errors"

	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/tables"
)

// Export saves one of a stored session's surfaces, or for "" all of it. It serves nothing and starts no extension.
func Export(opts Options, name, surfaceID string) (_ export.File, err error) {
	st, err := opts.Project.Open(name)
	if err != nil {
		return export.File{}, err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	source := export.Source{Info: st.Info(), Folders: (&Desk{opts: opts, store: st}).Folders()}
	if source.Session, err = session.Open(st); err != nil {
		return export.File{}, err
	}
	source.Tables = tables.New(source.Session, source.Folders)
	defer source.Tables.Close()
	return source.File(surfaceID)
}
