//go:build unix

package cli

import (
	"os"
	"syscall"
)

// polledStdin returns standard input in a form that the runtime polls. A read that blocks its thread makes
// each request wait for another thread to wake, which is a sixth of a quick call's round trip.
func polledStdin() *os.File {
	in, errIn := os.Stdin.Stat()
	out, errOut := os.Stdout.Stat()
	// The mode would spread to a terminal's other users, or to the output if that is the same socket.
	private := errIn == nil && errOut == nil && in.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 && !os.SameFile(in, out)
	if !private || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name())
}
