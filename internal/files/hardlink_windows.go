package files

import (
	"os"
	"syscall"
)

func linkCount(file *os.File, _ os.FileInfo) uint64 {
	var info syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) // a file system that cannot tell has no hard links
	return uint64(info.NumberOfLinks)
}
