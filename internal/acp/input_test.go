package acp

import (
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAWriteThatIsStuckIsAbandoned(t *testing.T) {
	for readAfter, survives := range map[time.Duration]bool{stuckTime / 2: true, 2 * stuckTime: false} {
		synctest.Test(t, func(t *testing.T) {
			agent, pipe := io.Pipe()
			in, written := &input{WriteCloser: pipe}, make(chan error, 1)
			go func() {
				_, err := in.Write([]byte("{}"))
				written <- err
			}()
			synctest.Wait()
			go in.abandon()
			time.Sleep(readAfter)
			_, _ = agent.Read(make([]byte, 2)) // which fails if the stream is closed
			if err := <-written; (err == nil) != survives {
				t.Errorf("read after %v, the write ended with %v", readAfter, err)
			}
			time.Sleep(stuckTime)
		})
	}
}
