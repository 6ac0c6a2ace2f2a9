package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// ErrUnpacked refuses a compressed file by the size of its content.
const ErrUnpacked = LimitError("it unpacks to more than 500 MB, which is the limit")

// trustedSize is the most memory that a gzip file gets on its own word. Larger content is measured first.
const trustedSize = 128 << 20

func isGzip(r io.ReaderAt) bool {
	var magic [3]byte
	_, err := r.ReadAt(magic[:], 0)
	return err == nil && string(magic[:]) == "\x1f\x8b\x08"
}

// Peek returns the first bytes of a file's content, and whether that is compressed.
func Peek(r io.ReaderAt, n int) (start []byte, compressed bool) {
	var content io.Reader = io.NewSectionReader(r, 0, MaxBytes)
	if compressed = isGzip(r); compressed {
		var err error
		if content, err = gzip.NewReader(content); err != nil {
			return nil, true
		}
	}
	start = make([]byte, n)
	n, _ = io.ReadFull(content, start) // whoever reads it all meets the error again
	return start[:n], compressed
}

// Unpack returns the content of a gzip file, and whether that is whole. It fails with [ErrUnpacked] before it has taken
// much memory.
func Unpack(r io.ReaderAt, size int64) (content []byte, whole bool, err error) {
	unpack := func(w io.Writer, limit int64) (int64, error) {
		z, err := gzip.NewReader(io.NewSectionReader(r, 0, size))
		if err != nil {
			return 0, err
		}
		return io.Copy(w, io.LimitReader(z, limit+1))
	}
	// The last word is the content's length, unless the file is cut short, is several joined, or passes 4 GiB.
	var last [4]byte
	_, _ = r.ReadAt(last[:], max(size-4, 0))
	length := int64(binary.LittleEndian.Uint32(last[:]))
	for measured := false; ; measured = true {
		if measured || length <= trustedSize {
			out := bytes.NewBuffer(make([]byte, 0, length+bytes.MinRead+1))
			if n, err := unpack(out, length); n <= length || measured {
				if cut := errors.Is(err, io.ErrUnexpectedEOF); err != nil && !cut {
					return nil, false, fmt.Errorf("its gzip data is damaged: %w", err)
				}
				return out.Bytes(), err == nil, nil
			}
		}
		if length, _ = unpack(io.Discard, MaxBytes); length > MaxBytes {
			return nil, false, ErrUnpacked
		}
	}
}
