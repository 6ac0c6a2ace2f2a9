package scrollback

import (
	"bytes"
	"hash/crc32"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
)

// maxFileBytes is the size of the largest log.
const maxFileBytes = 16 << 30

// A followed is what is known of one component's log from earlier requests. It holds no file open, so that nothing keeps
// a log from being rotated or deleted, and every read is checked anew.
type followed struct {
	mu      sync.Mutex
	edition int64
	*index

	// What the index is of: a component's content, or a file with a checksum of its two ends.
	content  string
	file     fs.FileInfo
	checksum uint32
}

// restart forgets a log that has been replaced.
func (f *followed) restart() {
	// A time differs from the editions of an earlier process too.
	f.edition, f.index = max(f.edition+1, time.Now().UnixMilli()), newIndex()
}

// seeContent takes note of the present state of a log that is in its component.
func (f *followed) seeContent(content string) *text {
	if f.index == nil || f.file != nil || !strings.HasPrefix(content, f.content) {
		f.restart()
	}
	f.content, f.file = content, nil
	return &text{ReaderAt: strings.NewReader(content), size: int64(len(content))}
}

// seeFile takes note of the present state of a file.
func (f *followed) seeFile(t *text, info fs.FileInfo) {
	switch was := f.file; {
	case files.Unchanged(was, info):
		return
	// A file that was truncated may have outgrown its old size since.
	case was == nil || !os.SameFile(was, info) || info.Size() < was.Size() || t.checksum(was.Size()) != f.checksum:
		f.restart()
	case info.Size() == was.Size():
		f.index = newIndex() // it was only touched, or else changed in the middle
	}
	f.content, f.file, f.checksum = "", info, t.checksum(t.size)
}

// checksum sums up the start and the end of the first size bytes.
func (t *text) checksum(size int64) (sum uint32) {
	var buf []byte
	for at := int64(0); at < min(size, quickBytes); at += blockBytes {
		buf = t.read(buf, at, min(at+blockBytes, size))
		sum = crc32.Update(sum, crc32.IEEETable, buf)
	}
	return crc32.Update(sum, crc32.IEEETable, t.read(buf, max(size-blockBytes, 0), size))
}

// read calls use with the present text of a component's log. The caller holds the mutex.
func (f *followed) read(folders files.Folders, n *surface.Node, use func(*text)) error {
	source, ok := n.File()
	if !ok {
		use(f.seeContent(n.Field("content").Str))
		return nil
	}
	file, err := folders.From(source.Dir).Open(source.Path)
	if err != nil {
		f.file, f.index = nil, nil // the next file may be given the same inode
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return files.Unreadable(source.Path, err)
	}
	t := &text{ReaderAt: file, size: info.Size()}
	if err := t.suits(source.Path); err != nil {
		return err
	}
	f.seeFile(t, info)
	if use(t); t.err != nil {
		f.file, f.index = nil, nil
		return files.Unreadable(source.Path, t.err)
	}
	return nil
}

// suits refuses a file that is too large, or that says by its first bytes that it is not UTF-8.
func (t *text) suits(path string) error {
	switch head := t.read(nil, 0, 2); {
	case t.size > maxFileBytes:
		return fault.New(fault.LimitExceeded, "%q is larger than the %s that a log may have. Rotate it, or copy its end to another file.",
			path, humanize.IBytes(maxFileBytes))
	case bytes.Equal(head, []byte{0x1f, 0x8b}):
		return fault.New(files.CodeFileUnreadable, "%q is compressed with gzip. Unpack it first.", path)
	case bytes.Equal(head, []byte{0xff, 0xfe}) || bytes.Equal(head, []byte{0xfe, 0xff}):
		return fault.New(files.CodeFileUnreadable,
			"%q is in UTF-16, and a log must be in UTF-8. In PowerShell, write it with Out-File -Encoding utf8.", path)
	}
	return nil
}

func isMissing(err error) bool { return err != nil && fault.From(err).Code == files.CodeFileNotFound }
