//go:build unix

package files

import (
	"os"
	"syscall"
)

func linkCount(_ *os.File, info os.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Stat_t).Nlink) //nolint:unconvert // its size differs between systems
}
