package proxy

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// A proxy has a port of its own only where its name does not resolve, or if it had one in format 1.
//
// A browser keeps its localStorage under that port. So a document should get the same port
// in every session, and never one that another has had: a port belongs for good to the first document
// that claims it. The ports lie below those that systems hand out, and so apart from the page's own.
const (
	firstPort = 20_000
	ports     = 12_000
	blockSize = 8
)

// Ports keeps the claims in a folder that all of the user's sessions share:
//
//	ports/PORT          holds the document that has claimed the port
//	PORT                marks a block of ports that an extension's documents once shared; none is given out again
//	documents/DOCUMENT  holds the port that an instance of format 1 came with
type Ports struct{ dir string }

// PortsIn returns the claims of the user with a home for Easel.
func PortsIn(home string) Ports { return Ports{filepath.Join(home, "origins")} }

// Inherit returns the port that a document has had since format 1, or 0. Given a stored instance's, it notes that for later ones.
func (o Ports) Inherit(document string, stored int) (port int, err error) {
	path := filepath.Join(o.dir, "documents", document)
	if stored != 0 {
		_, err := claim(path, strconv.Itoa(stored))
		return stored, err
	}
	text, _ := os.ReadFile(path) // few documents have one
	port, _ = strconv.Atoi(string(text))
	return port, nil
}

// Give lets the page at an origin frame a proxy's own port, and returns that. A proxy that has none takes one.
func (o Ports) Give(p *Proxy, embedder, document string, inherited int) (int, error) {
	err := p.Admit(embedder)
	if err == nil && p.Port() == 0 {
		err = o.listen(p, document, inherited)
	}
	return p.Port(), err
}

// Claimed reports whether a port belongs to a document.
func (o Ports) Claimed(port int) bool {
	_, err := os.Stat(filepath.Join(o.dir, "ports", strconv.Itoa(port)))
	return err == nil
}

// listen has a proxy take its inherited port if that is free, or else the first free one of the document's.
func (o Ports) listen(p *Proxy, document string, inherited int) error {
	if inherited != 0 && p.Listen(inherited) == nil {
		return nil
	}
	for probe := range ports {
		port := firstPort + (hash(document)+probe)%ports
		if o.shared(port) {
			continue
		}
		ours, err := claim(filepath.Join(o.dir, "ports", strconv.Itoa(port)), document)
		if err != nil || ours && p.Listen(port) == nil {
			return err
		}
	}
	return fmt.Errorf("every port for canvases and previews is taken: to free them, delete %s and the browser's data for 127.0.0.1", o.dir)
}

func (o Ports) shared(port int) bool {
	_, err := os.Stat(filepath.Join(o.dir, strconv.Itoa(port-(port-firstPort)%blockSize)))
	return err == nil
}

// claim writes a file unless it exists, and reports whether it holds the given text.
func claim(path, text string) (ours bool, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("reserve a port: %w", err)
		}
	}()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		held, err := os.ReadFile(path)
		return string(held) == text, err
	}
	if err != nil {
		return false, err
	}
	_, err = f.WriteString(text)
	return true, errors.Join(err, f.Close())
}

func hash(s string) int { return int(crc32.ChecksumIEEE([]byte(s)) >> 2) }
