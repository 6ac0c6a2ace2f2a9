// Package snapshot gives the bytes of a SQLite database as of one commit, while another program may be writing it.
//
// SQLite's own readers take locks, which make writers fail or wait and hold up checkpoints, and they leave side files.
// This takes no lock and writes nothing. It reads, and then checks that nothing it read can have been torn. The
// layouts are those of https://sqlite.org/fileformat.html.
package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Suffixes of a database's side files.
const (
	Log     = "-wal"
	Journal = "-journal"
)

// ErrDisturbed means that the database was being written. Another try may succeed.
var ErrDisturbed = errors.New("the database is in the middle of a write")

// A Snapshot reads as a database file that needs no side files.
type Snapshot struct {
	file *os.File
	side func(suffix string) (*os.File, error)
	// before is the state of the files when reading began.
	before state
	// base is the file, or if copied is set its bytes.
	base   io.ReaderAt
	copied bool
	size   int64
	log    log
}

// state is what changes when a page of the database's own file does.
type state struct {
	size, modified int64
	// header has a counter of the commits that were made without a log.
	header [100]byte
	// logHeader has salts, which change when the log starts over.
	logHeader [logHeaderSize]byte
}

// Take makes a snapshot of an open database. side opens a side file, or returns nil if there is none.
//
// A database of up to copyUpTo bytes is copied into memory, which takes so short a time that it succeeds beside a busy
// writer. A larger one is read in place, and the caller must then ask [Snapshot.Check] when it has read all it needs.
func Take(file *os.File, side func(suffix string) (*os.File, error), copyUpTo int64) (*Snapshot, error) {
	s := &Snapshot{file: file, side: side, base: file}
	var err error
	if s.before, err = s.state(); err != nil {
		return nil, err
	}
	if err := s.checkJournal(); err != nil {
		return nil, err
	}
	if s.size = s.before.size; s.size <= copyUpTo {
		all := make([]byte, s.size)
		n, err := file.ReadAt(all, 0)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		s.base, s.copied = bytes.NewReader(all[:n]), true
	}
	// The log comes second, so that it has every page that a checkpoint wrote during the copy.
	if err := s.withSide(Log, s.log.read); err != nil {
		return nil, err
	}
	if s.log.pages > 0 {
		s.size = s.log.pages * s.log.pageSize
	}
	return s, s.check()
}

// Check returns [ErrDisturbed] if what has been read may be of several commits.
func (s *Snapshot) Check() error {
	if s.copied {
		return nil
	}
	return s.check()
}

func (s *Snapshot) check() error {
	// A write that this does not find under way has ended, and so shows in the state.
	if err := s.checkJournal(); err != nil {
		return err
	}
	now, err := s.state()
	if err != nil {
		return err
	}
	sameLog := s.log.pages > 0 && now.logHeader == s.before.logHeader
	if now == s.before || s.copied && sameLog {
		return nil
	}
	return ErrDisturbed
}

func (s *Snapshot) state() (now state, err error) {
	if err := s.withSide(Log, func(log *os.File) error { return readStart(log, now.logHeader[:]) }); err != nil {
		return now, err
	}
	if err := readStart(s.file, now.header[:]); err != nil {
		return now, err
	}
	var info fs.FileInfo
	if info, err = s.file.Stat(); err == nil {
		now.size, now.modified = info.Size(), info.ModTime().UnixNano()
	}
	return now, err
}

// checkJournal fails if a rollback journal is in force. SQLite marks it so before it changes the database's own file.
func (s *Snapshot) checkJournal() error {
	var mark [1]byte
	err := s.withSide(Journal, func(journal *os.File) error { return readStart(journal, mark[:]) })
	if mark[0] != 0 {
		return ErrDisturbed
	}
	return err
}

func (s *Snapshot) withSide(suffix string, use func(*os.File) error) error {
	file, err := s.side(suffix)
	if file == nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// readStart leaves the part of b that the file is too short for as it is.
func readStart(file *os.File, b []byte) error {
	if _, err := file.ReadAt(b, 0); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Size returns the database's length in bytes.
func (s *Snapshot) Size() int64 { return s.size }

// ReadAt reads within one page, as SQLite does.
func (s *Snapshot) ReadAt(b []byte, offset int64) (n int, err error) {
	if page := s.log.page(offset); page != nil {
		n = copy(b, page)
	} else {
		n, err = s.base.ReadAt(b, offset)
	}
	ForgetLog(b[:n], offset)
	return n, err
}

// ForgetLog changes the two bytes of the header that send SQLite looking for a log, if they are among some bytes at an offset.
func ForgetLog(b []byte, offset int64) {
	for _, at := range []int64{18, 19} {
		if i := at - offset; i >= 0 && i < int64(len(b)) && b[i] == 2 {
			b[i] = 1
		}
	}
}

func word(b []byte) uint32 { return binary.BigEndian.Uint32(b) }
