package rpc

import (
	"bufio"
	"bytes"
	"io"
	"strconv"

	"github.com/easel/easel/internal/fault"
)

// MaxFrame is the size of the largest message, in either direction.
const MaxFrame = 32 << 20

const (
	headerStart = "Content-Length: "
	headerEnd   = "\r\n\r\n"
	// bodyStart is how both SDKs begin a message. It tells a frame from a printed HTTP response.
	bodyStart = `{"jsonrpc"`
	// longestHeader is how much stray output is held back, because it may be the start of a header.
	longestHeader = 48
)

// A scanner finds frames in a stream that other code may also be printing to.
type scanner struct {
	r     *bufio.Reader
	stray func([]byte)
	held  []byte
	// owed is the length announced by a header whose body has not come yet. The official SDK writes
	// the two apart, so anything can land between them.
	owed int
}

// next returns the next frame's body. Whatever lies between frames goes to stray.
func (s *scanner) next() ([]byte, error) {
	for {
		b, err := s.r.ReadByte()
		if err != nil {
			s.release(len(s.held))
			return nil, err
		}
		s.held = append(s.held, b)
		switch {
		case b == '\n':
			inHeader := bytes.HasSuffix(s.held, []byte("\r\n")) && bytes.Contains(s.held, []byte(headerStart))
			if !inHeader || s.header() {
				s.release(len(s.held))
			}
		case b == '"' && s.owed > 0 && bytes.HasSuffix(s.held, []byte(bodyStart)):
			s.held = s.held[:len(s.held)-len(bodyStart)]
			s.release(len(s.held))
			return s.body()
		}
		if len(s.held) >= s.r.Size() {
			s.release(len(s.held) - longestHeader)
		}
	}
}

// header consumes the frame header that ends the held bytes, and reports whether there was one.
func (s *scanner) header() bool {
	text, ok := bytes.CutSuffix(s.held, []byte(headerEnd))
	at := bytes.LastIndex(text, []byte(headerStart))
	if !ok || at < 0 {
		return false
	}
	size, err := strconv.Atoi(string(text[at+len(headerStart):]))
	if err != nil || size < len(bodyStart) {
		return false
	}
	s.held, s.owed = s.held[:at], size
	return true
}

// body reads the rest of the message that is owed, after bodyStart.
func (s *scanner) body() ([]byte, error) {
	size := s.owed
	s.owed = 0
	if size > MaxFrame {
		return nil, tooLarge(size)
	}
	body := make([]byte, size)
	_, err := io.ReadFull(s.r, body[copy(body, bodyStart):])
	return body, err
}

// release gives up the first n held bytes as stray output.
func (s *scanner) release(n int) {
	if n > 0 {
		s.stray(s.held[:n])
		s.held = append(s.held[:0], s.held[n:]...)
	}
}

func tooLarge(size int) error {
	return fault.New(fault.LimitExceeded,
		"a message of %d bytes is over the limit of %d MiB for one RPC frame; pass large data in a file", size, MaxFrame>>20)
}

func appendFrame(out, body []byte) []byte {
	out = append(out, headerStart...)
	out = strconv.AppendInt(out, int64(len(body)), 10)
	out = append(out, headerEnd...)
	return append(out, body...)
}
