package wrap

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"time"
)

// A cursor is where a stream of server-sent events was left, and how long to wait before going on from there.
type cursor struct {
	lastID string
	retry  time.Duration
}

// readEvents calls handle with the data of each message until the reader ends. An event that is cut off counts for nothing.
//
// The SDK's reader is private, and its transport fails a whole connection for one request and needs a client session of its own.
func readEvents(r io.Reader, at *cursor, handle func(data []byte)) {
	var data []byte
	id, kind := at.lastID, ""
	for lines, first := (lineReader{Reader: bufio.NewReader(r)}), true; ; first = false {
		line, err := lines.next()
		if err != nil {
			return
		}
		if first {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		if len(line) == 0 {
			at.lastID = id
			if data = bytes.TrimSpace(data); len(data) > 0 && (kind == "" || kind == "message") {
				handle(data)
			}
			data, kind = nil, ""
			continue
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); string(name) {
		case "data":
			data = append(append(data, value...), '\n')
		case "event":
			kind = string(value)
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				at.retry = time.Duration(ms) * time.Millisecond
			}
		}
	}
}

// A lineReader reads lines that end in CR, LF or both.
type lineReader struct {
	*bufio.Reader
	afterCR bool
}

func (r *lineReader) next() (line []byte, err error) {
	for {
		if _, err := r.Peek(1); err != nil {
			return nil, err
		}
		chunk, _ := r.Peek(r.Buffered()) // neither this nor a discard of what is buffered can fail
		end := bytes.IndexAny(chunk, "\r\n")
		if end < 0 {
			line, r.afterCR = append(line, chunk...), false
			_, _ = r.Discard(len(chunk))
			continue
		}
		endsPair := r.afterCR && chunk[0] == '\n'
		line, r.afterCR = append(line, chunk[:end]...), chunk[end] == '\r'
		if _, _ = r.Discard(end + 1); !endsPair {
			return line, nil
		}
	}
}
