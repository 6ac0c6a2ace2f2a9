package node

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	maxLog    = 10 << 20
	tailBytes = 8 << 10
	tailLines = 60
)

// A Log is a file that is made on the first write and moved to Path+".1" whenever it reaches
// 10 MiB. It is safe for concurrent use.
type Log struct {
	Path string

	mu      sync.Mutex
	file    *os.File
	size    int
	midLine bool
}

// Write never fails: a full disk must not break the pipe of the process that is printing.
func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(p[max(0, len(p)-maxLog):])
	return len(p), nil
}

// Printf adds a line of Easel's own.
func (l *Log) Printf(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.midLine {
		l.write([]byte("\n"))
	}
	l.write(fmt.Appendf(nil, "[easel %s] %s\n", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...)))
}

func (l *Log) write(p []byte) {
	if len(p) == 0 || l.file == nil && l.open() != nil {
		return
	}
	if l.size+len(p) > maxLog {
		l.close()
		if os.Rename(l.Path, l.Path+".1") != nil || l.open() != nil {
			return
		}
	}
	n, _ := l.file.Write(p)
	l.size += n
	l.midLine = p[len(p)-1] != '\n'
}

func (l *Log) open() error {
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	l.file, l.size = file, 0
	if info, err := file.Stat(); err == nil {
		l.size = int(info.Size())
	}
	return nil
}

// Close releases the file. A later write opens it again.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.close()
}

func (l *Log) close() {
	if l.file != nil {
		l.file.Close()
		l.file = nil
	}
}

// Tail returns the last lines as [Plain] text, or "" if nothing was ever written.
func (l *Log) Tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	tail := readEnd(l.Path, tailBytes)
	tail = append(readEnd(l.Path+".1", tailBytes-len(tail)), tail...)
	lines := bytes.Split(bytes.TrimRight(tail, "\r\n"), []byte("\n"))
	return Plain(strings.ToValidUTF8(string(bytes.Join(lines[max(0, len(lines)-tailLines):], []byte("\n"))), "\uFFFD"))
}

func readEnd(path string, size int) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	end := make([]byte, size)
	n, _ := file.ReadAt(end, max(0, info.Size()-int64(size)))
	return end[:n]
}
