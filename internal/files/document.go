package files

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// Read returns a file of at most limit bytes, and its path with every link followed.
func (f Folders) Read(path string, limit int) (data []byte, target string, err error) {
	file, err := f.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, "", Unreadable(path, err)
	}
	if info.Size() > int64(limit) {
		return nil, "", fault.New(fault.LimitExceeded, "%q is %d bytes; the limit is %d MiB.", path, info.Size(), limit>>20)
	}
	if data, err = io.ReadAll(io.LimitReader(file, int64(limit))); err != nil {
		return nil, "", Unreadable(path, err)
	}
	return data, file.Name(), nil
}

// ReadText is [Folders.Read] for text: UTF-8, or UTF-16 with a byte order mark. It refuses a binary file.
func (f Folders) ReadText(path string, limit int) (text, target string, err error) {
	data, target, err := f.Read(path, limit)
	if err != nil {
		return "", "", err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return "", "", Unreadable(path, err)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", "", fault.New(CodeFileUnreadable, "%q is a binary file, and not text in UTF-8 or in UTF-16 with a byte order mark.", path)
	}
	return string(data), target, nil
}

// Folder returns the absolute path of the folder that a file is named in.
func (f Folders) Folder(path string) string { return filepath.Dir(f.absolute(path)) }

// Linked returns the file that a document in a folder means by a path. One that starts with a slash is in the project's root.
func (f Folders) Linked(folder, path string) string {
	if strings.HasPrefix(path, "/") {
		folder = cmp.Or(f.project, f.Base)
	}
	return filepath.Join(folder, filepath.FromSlash(path))
}

// Name returns what to call a file: its path in the project, or else its name alone.
func (f Folders) Name(path string) string {
	if inside, ok := within(f.project, f.absolute(path)); ok {
		return filepath.ToSlash(inside)
	}
	return filepath.Base(path)
}

var elsewhere = lazy.Regexp(`(?i)^([a-z][a-z\d+.-]*:|[/\\]{2})`)

// atLine matches the way in which compilers and models name a place in a file, such as "retry.go:40".
var atLine = lazy.Regexp(`^([^:?#]*[./][^:?#]*):\d+(?:[-:]\d+)?$`)

// PathIn returns the path in a document's link, or "" if that leads to another site or within the document.
func PathIn(address string) string {
	if address = atLine().ReplaceAllString(strings.TrimSpace(address), "$1"); elsewhere().MatchString(address) {
		return ""
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	if path, err := url.PathUnescape(address); err == nil {
		return path
	}
	return address // as in "100%.md"
}
