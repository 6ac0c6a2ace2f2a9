package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"os"
)

const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	// logMagic has its last bit set if the checksums are of big-endian words.
	logMagic = 0x377f0682
)

// A log is the pages that a write-ahead log has committed.
type log struct {
	pageSize int64
	// pages is the size of the database at the last commit, or 0 if there was none.
	pages     int64
	committed map[int64][]byte
}

func (l *log) read(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// The limit keeps it from following a writer for ever.
	err = l.parse(bufio.NewReaderSize(io.NewSectionReader(file, 0, info.Size()), 1<<20))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

// parse takes frames up to the first that is torn, or is left from before the log started over.
func (l *log) parse(r io.Reader) error {
	var header [logHeaderSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	sum := checksum{bigEndian: word(header[:])&1 == 1}
	size := int64(word(header[8:]))
	if sum.add(header[:24]); word(header[:])&^1 != logMagic || size < 512 || size > 65536 || size&(size-1) != 0 || !sum.is(header[24:]) {
		return nil
	}
	l.pageSize, l.committed = size, map[int64][]byte{}
	pending := map[int64][]byte{}
	for {
		frame := make([]byte, frameHeaderSize+size)
		if _, err := io.ReadFull(r, frame); err != nil {
			return err
		}
		sum.add(frame[:8])
		if sum.add(frame[frameHeaderSize:]); !bytes.Equal(frame[8:16], header[16:24]) || !sum.is(frame[16:]) {
			return nil
		}
		pending[int64(word(frame))] = frame[frameHeaderSize:]
		if pages := word(frame[4:]); pages > 0 {
			l.pages = int64(pages)
			maps.Copy(l.committed, pending)
			pending = map[int64][]byte{}
		}
	}
}

// page returns the rest of the page at an offset of the database, or nil if the log does not have it.
func (l *log) page(offset int64) []byte {
	if l.pages == 0 {
		return nil
	}
	if page := l.committed[offset/l.pageSize+1]; page != nil {
		return page[offset%l.pageSize:]
	}
	return nil
}

// A checksum runs on from the log's header through its frames.
type checksum struct {
	bigEndian bool
	a, b      uint32
}

func (c *checksum) add(b []byte) {
	for ; len(b) >= 8; b = b[8:] {
		x, y := binary.LittleEndian.Uint32(b), binary.LittleEndian.Uint32(b[4:])
		if c.bigEndian {
			x, y = word(b), word(b[4:])
		}
		c.a += x + c.b
		c.b += y + c.a
	}
}

func (c *checksum) is(b []byte) bool { return word(b) == c.a && word(b[4:]) == c.b }
