//go:build unix

package app

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/easel/easel/internal/safe"
)

// A knock is a signal, so that waiting for one takes no file and no port. A Go program that does not wait for it ignores it.

func sendKnock(pid int) error { return syscall.Kill(pid, syscall.SIGUSR1) }

// onKnock calls answer for each knock, until stop is called.
func onKnock(answer func()) (stop func()) {
	knocks := make(chan os.Signal, 1)
	signal.Notify(knocks, syscall.SIGUSR1)
	var answering safe.Group
	answering.Go(func() {
		for range knocks {
			answer()
		}
	})
	return func() {
		signal.Stop(knocks)
		close(knocks)
		answering.Wait()
	}
}
