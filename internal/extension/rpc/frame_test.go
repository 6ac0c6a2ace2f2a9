package rpc

import (
	"bufio"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

const message = `{"jsonrpc":"2.0","method":"é"}`

func scan(stream string) (bodies []string, stray string, err error) {
	var junk strings.Builder
	s := scanner{r: bufio.NewReaderSize(iotest.HalfReader(strings.NewReader(stream)), 128), stray: func(b []byte) { junk.Write(b) }}
	for {
		body, err := s.next()
		if err != nil {
			return bodies, junk.String(), err
		}
		bodies = append(bodies, string(body))
	}
}

func TestJunkBetweenHeaderAndBody(t *testing.T) {
	header := strings.TrimSuffix(string(appendFrame(nil, []byte(message))), message)
	for _, junk := range []string{"a line\n", "no newline", `{"an":"object"}` + "\n", "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"} {
		bodies, stray, _ := scan(header + junk + message)
		if diff := cmp.Diff([]string{message, junk}, append(bodies, stray)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOversizedFrame(t *testing.T) {
	_, _, err := scan("Content-Length: 99999999\r\n\r\n" + message)
	if !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got %v", err)
	}
}

// FuzzJunk checks that nothing printed around frames costs a frame, short of imitating one.
func FuzzJunk(f *testing.F) {
	for _, junk := range []string{
		"", "line\n", "no newline", "\r\n\r\n", "Content-Length: ", "Content-Length: 5\r\n", strings.Repeat("long", 100),
		"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{\"cut\":", "Content-Length: 99999999\r\n\r\n",
	} {
		f.Add(junk)
	}
	f.Fuzz(func(t *testing.T, junk string) {
		junk = strings.ReplaceAll(junk, "jsonrpc", "other")
		frame := string(appendFrame(nil, []byte(message)))
		bodies, _, _ := scan(junk + frame + junk + frame + frame + junk)
		if diff := cmp.Diff([]string{message, message, message}, bodies); diff != "" {
			t.Error(diff)
		}
	})
}
