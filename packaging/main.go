// Command packaging adds npm packages, an MCP bundle and the MCP registry's server.json to what GoReleaser has
// left in bin/release. It runs in the repository's root, and publishes nothing. The same binaries give the same bytes.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	releaseDir  = "bin/release"
	owner       = "easel"
	homepage    = "https://github.com/" + owner + "/easel"
	description = "A canvas in your browser, for any coding agent"
	license     = "MIT"
	// maxBinarySize is the budget of a stripped binary, in bytes.
	maxBinarySize = 36_000_000
)

type object = map[string]any

// A release is what GoReleaser has built.
type release struct {
	Tag, Version string
	binaries     []binary
}

// A binary is the program for one platform.
type binary struct {
	Type, Name, Path string
	OS               string `json:"goos"`
	Arch             string `json:"goarch"`
}

// nodePlatform returns the names that Node, and so npm and MCP bundles, have for the system and the processor.
func (b binary) nodePlatform() (system, cpu string) {
	return strings.Replace(b.OS, "windows", "win32", 1), strings.Replace(b.Arch, "amd64", "x64", 1)
}

// A member is a file in a package. Its content is the file at source or, without one, value as JSON.
type member struct {
	name   string
	mode   fs.FileMode
	source string
	value  any
}

func (m member) content() ([]byte, error) {
	if m.source != "" {
		return os.ReadFile(m.source)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(m.value)
	return []byte(text.String()), err
}

// packedAt is the time of every member, which is fixed so that a package can be reproduced.
func packedAt() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

// licenses returns the members that go wherever a binary does.
func licenses() []member {
	return []member{
		{name: "LICENSE", mode: 0o644, source: "LICENSE"},
		{name: "NOTICES.txt", mode: 0o644, source: "bin/extras/NOTICES.txt"},
	}
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func run() error {
	r, err := readRelease()
	if err != nil {
		return fmt.Errorf("read what GoReleaser has built: %w", err)
	}
	if err := r.writeNPM(); err != nil {
		return fmt.Errorf("npm packages: %w", err)
	}
	if err := r.writeMCP(); err != nil {
		return fmt.Errorf("MCP bundle: %w", err)
	}
	return r.reportSizes()
}

func readRelease() (r release, err error) {
	if err := errors.Join(readJSON("metadata.json", &r), readJSON("artifacts.json", &r.binaries)); err != nil {
		return r, err
	}
	r.binaries = slices.DeleteFunc(r.binaries, func(b binary) bool { return b.Type != "Binary" })
	slices.SortFunc(r.binaries, func(a, b binary) int { return strings.Compare(a.OS+a.Arch, b.OS+b.Arch) })
	if len(r.binaries) == 0 {
		return r, errors.New("there is no binary")
	}
	return r, nil
}

func readJSON(name string, into any) error {
	data, err := os.ReadFile(filepath.Join(releaseDir, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (r release) reportSizes() error {
	for _, b := range r.binaries {
		info, err := os.Stat(b.Path)
		if err != nil {
			return err
		}
		fmt.Printf("%s/%s: the binary is %.1f MB\n", b.OS, b.Arch, float64(info.Size())/1e6)
		if info.Size() >= maxBinarySize {
			fmt.Fprintf(os.Stderr, "warning: that is over its budget of %d MB\n", maxBinarySize/1_000_000)
		}
	}
	return nil
}

func save(name string, data []byte) error {
	path := filepath.Join(releaseDir, name)
	fmt.Println("writing", path)
	return os.WriteFile(path, data, 0o644)
}
