package files

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/surface"
)

// MaxImageBytes is the size of the largest file.
const MaxImageBytes = 20 << 20

// headBytes leaves room for the licence that an SVG file may start with.
const headBytes = 8 << 10

const svgFormat = "image/svg+xml"

// The formats that browsers show and [http.DetectContentType] does not know.
var (
	svg  = lazy.Regexp(`(?s)^\x{FEFF}?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg[^\[>]*(\[.*?\])?\s*>)*<svg[\s>]`)
	avif = lazy.Regexp(`(?s)^.{4}ftypavi[fs]`)
)

// An Image is an image file as the page gets it.
type Image struct {
	// URL is a data URL.
	URL string `json:"url"`
	// Version changes when the file does.
	Version string `json:"version"`
}

// CheckImage reports why a file cannot be shown, as a [fault.Error], if it cannot.
func (f Folders) CheckImage(path string) error {
	_, err := f.readImage(path, "", true)
	return err
}

// ReadImage returns an image, or nil if it still has the known version. It fails as [Folders.CheckImage] does.
// A file is known by its content and not by its name, so nothing but an image is ever returned.
func (f Folders) ReadImage(path, known string) (*Image, error) {
	return f.readImage(path, known, false)
}

func (f Folders) readImage(path, known string, checkOnly bool) (*Image, error) {
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, Unreadable(path, err)
	}
	if info.Size() > MaxImageBytes {
		return nil, fault.New(fault.LimitExceeded, "The image %q is %d bytes; the limit is %d MiB. Scale it down.",
			path, info.Size(), MaxImageBytes>>20)
	}
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return nil, Unreadable(path, err)
	}
	format := formatOf(head)
	if format == "" {
		return nil, noImage(path)
	}
	version := fmt.Sprintf("%s %d %d", path, info.Size(), info.ModTime().UnixNano())
	if version == known || checkOnly && format != svgFormat {
		return nil, nil
	}
	rest, err := io.ReadAll(io.LimitReader(file, MaxImageBytes))
	if err != nil {
		return nil, Unreadable(path, err)
	}
	return ImageOf(path, append(head, rest...), version)
}

// ImageOf returns the content of a file as an image, if it is one.
func ImageOf(path string, data []byte, version string) (*Image, error) {
	format := formatOf(data[:min(len(data), headBytes)])
	if format == "" {
		return nil, noImage(path)
	}
	if format == svgFormat {
		if err := surface.CheckSVG(strconv.Quote(path), data); err != nil {
			return nil, err
		}
	}
	return &Image{"data:" + format + ";base64," + base64.StdEncoding.EncodeToString(data), version}, nil
}

func noImage(path string) error {
	return fault.New(CodeFileUnreadable, "%q is not a PNG, JPEG, GIF, WebP, AVIF, BMP, ICO or SVG image. Convert it to one.", path)
}

func formatOf(head []byte) string {
	switch format := http.DetectContentType(head); {
	case strings.HasPrefix(format, "image/"):
		return format
	case svg().Match(head):
		return svgFormat
	case avif().Match(head):
		return "image/avif"
	}
	return ""
}
