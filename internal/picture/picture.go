// Package picture reads the files of image components.
//
// A file is known by its content and not by its name, so nothing but an image ever leaves through here.
package picture

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/feed"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 20 << 20

// headBytes leaves room for the licence that an SVG file may start with.
const headBytes = 8 << 10

// The formats that browsers show and [http.DetectContentType] does not know.
var (
	svg  = regexp.MustCompile(`(?s)^\x{FEFF}?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg[^\[>]*(\[.*?\])?\s*>)*<svg[\s>]`)
	avif = regexp.MustCompile(`(?s)^.{4}ftypavi[fs]`)
)

// A Picture is a file as the page gets it.
type Picture struct {
	// URL is a data URL.
	URL string `json:"url"`
	// Version changes when the file does.
	Version string `json:"version"`
}

// Check reports why a file cannot be shown, as a [fault.Error], if it cannot.
func Check(folders feed.Folders, path string) error {
	_, err := read(folders, path, func(string) bool { return false })
	return err
}

// Read returns a file, or nil if it still has the known version. It fails as [Check] does.
func Read(folders feed.Folders, path, known string) (*Picture, error) {
	return read(folders, path, func(version string) bool { return version != known })
}

func read(folders feed.Folders, path string, wanted func(version string) bool) (*Picture, error) {
	file, err := folders.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info.Size() > MaxBytes {
		return nil, fault.New(fault.LimitExceeded, "The image %q is %d bytes; the limit is %d MiB. Scale it down.", path, info.Size(), MaxBytes>>20)
	}
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return nil, unreadable(path, err)
	}
	format := formatOf(head)
	if format == "" {
		return nil, fault.New(feed.CodeFileUnreadable, "%q is not a PNG, JPEG, GIF, WebP, AVIF, BMP, ICO or SVG image. Convert it to one.", path)
	}
	version := fmt.Sprintf("%s %d %d", path, info.Size(), info.ModTime().UnixNano())
	if !wanted(version) {
		return nil, nil
	}
	rest, err := io.ReadAll(io.LimitReader(file, MaxBytes))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return &Picture{"data:" + format + ";base64," + base64.StdEncoding.EncodeToString(append(head, rest...)), version}, nil
}

func formatOf(head []byte) string {
	switch format := http.DetectContentType(head); {
	case strings.HasPrefix(format, "image/"):
		return format
	case svg.Match(head):
		return "image/svg+xml"
	case avif.Match(head):
		return "image/avif"
	}
	return ""
}

func unreadable(path string, err error) error {
	return fault.New(feed.CodeFileUnreadable, "%q cannot be read: %v.", path, err)
}
