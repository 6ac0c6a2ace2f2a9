// Package ui holds the page, as built from ui/src by `make ui`.
package ui

import (
	"compress/gzip"
	"embed"
	"io"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// CanvasTheme is the script that mirrors the theme into a canvas's documents.
//
//go:embed dist/canvas-theme.js
var CanvasTheme []byte

// AppRelay is the document between the page and an MCP App.
//
//go:embed dist/app-relay.html
var AppRelay []byte

// AppPrelude is the script that goes before an app's own.
//
//go:embed dist/app-prelude.js
var AppPrelude []byte

// Build is a digest of the page's assets, and part of their addresses.
//
//go:embed dist/build.txt
var Build string

// Compressed ends the name of a file that is kept gzipped, as the heavy libraries are.
const Compressed = ".gz"

// Library returns the script of a heavy library.
func Library(name string) ([]byte, error) {
	file, err := dist.Open("dist/assets/" + name + ".js" + Compressed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	script, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(script)
}

// Files returns the built page. Its names are fixed, not hashed.
func Files() fs.FS {
	files, err := fs.Sub(dist, "dist")
	if err != nil {
		panic(err) // "dist" is a valid path
	}
	return files
}
