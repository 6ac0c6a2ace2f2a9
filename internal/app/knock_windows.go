package app

import (
	"fmt"
	"os"
	"sync/atomic"

	"golang.org/x/sys/windows"

	"github.com/easel/easel/internal/safe"
)

// A knock is a named event, so that waiting for one takes no file and no port.

func knockEvent(pid int) *uint16 {
	return windows.StringToUTF16Ptr(fmt.Sprint(`Local\easel-knock-`, pid))
}

func sendKnock(pid int) error {
	event, err := windows.OpenEvent(windows.EVENT_MODIFY_STATE, false, knockEvent(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(event) //nolint:errcheck // it has done its job
	return windows.SetEvent(event)
}

// onKnock calls answer for each knock, until stop is called.
func onKnock(answer func()) (stop func()) {
	event, err := windows.CreateEvent(nil, 0, 0, knockEvent(os.Getpid()))
	if err != nil { // a wrapper then serves a session of its own
		return func() {}
	}
	var stopped atomic.Bool
	var answering safe.Group
	answering.Go(func() {
		for {
			if _, err := windows.WaitForSingleObject(event, windows.INFINITE); err != nil || stopped.Load() {
				return
			}
			answer()
		}
	})
	return func() {
		stopped.Store(true)
		_ = windows.SetEvent(event)
		answering.Wait()
		_ = windows.CloseHandle(event)
	}
}
