package discover

import (
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// stampOf returns a value that changes whenever the file does, and the time of that change. Unlike the
// time of modification, this is not one that an archiver sets back.
func stampOf(path string) (stamp string, changed time.Time, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", changed, err
	}
	defer f.Close()
	var info struct { // FILE_BASIC_INFO
		_                                   [0]int64
		created, accessed, written, changed windows.Filetime
		_                                   [2]uint32
	}
	err = windows.GetFileInformationByHandleEx(windows.Handle(f.Fd()), windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return fmt.Sprint(info.created, info.written, info.changed), time.Unix(0, max(info.changed.Nanoseconds(), info.written.Nanoseconds())), err
}
