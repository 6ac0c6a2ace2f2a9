package reader

import (
	"bytes"
	"io/fs"
	"os"
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader/snapshot"
)

type format int

const (
	textFormat format = iota
	parquetFormat
	workbookFormat
	databaseFormat
)

// formatOf goes by a file's content, since databases have every name and many an "xlsx" is a CSV file.
func formatOf(file *os.File) (f format, compressed bool) {
	start, compressed := dataset.Peek(file, 16)
	switch {
	case bytes.HasPrefix(start, []byte("SQLite format 3\x00")):
		return databaseFormat, compressed
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return workbookFormat, compressed
	case bytes.HasPrefix(start, []byte("PAR1")) || bytes.HasPrefix(start, []byte("PARE")):
		if bytes.ContainsFunc(start, func(r rune) bool { return r < '\t' || r > '\r' && r < ' ' || r == '\uFFFD' }) { // and not PARENT,CHILD
			return parquetFormat, compressed
		}
	}
	return textFormat, compressed
}

// IsText reports whether a file is for [dataset.File], and not for [Read].
func IsText(file *os.File) bool {
	f, _ := formatOf(file)
	return f == textFormat
}

// A State describes some files at one time, with the side files of those that are databases.
type State []fs.FileInfo

// Stat returns the state of the files now.
func Stat(folders files.Folders, paths []string) (s State) {
	for _, path := range paths {
		file, err := folders.Open(path)
		if err != nil {
			s = append(s, nil)
			continue
		}
		info, _ := file.Stat()
		s = append(s, info)
		if f, _ := formatOf(file); f == databaseFormat {
			s = append(s, folders.Stat(file.Name()+snapshot.Log), folders.Stat(file.Name()+snapshot.Journal))
		}
		file.Close()
	}
	return s
}

// Equal reports whether no file has changed between two states.
func (s State) Equal(other State) bool { return slices.EqualFunc(s, other, files.Unchanged) }
