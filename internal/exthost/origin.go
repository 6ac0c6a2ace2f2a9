package exthost

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proxy"
)

// A browser keeps a canvas's localStorage under its proxy's port. So a document should get the same port
// in every session, and never one that another has had: a port belongs for good to the first document
// that claims it. The ports lie below those that systems hand out, and so apart from the page's own.
const (
	firstPort = 20_000
	ports     = 12_000
	blockSize = 8
)

// origins keeps the claims in a folder that all of the user's sessions share:
//
//	ports/PORT          holds the document that has claimed the port
//	PORT                marks a block of ports that an extension's documents once shared; none is given out again
//	documents/DOCUMENT  holds the port in such a block that a stored instance came with
type origins struct{ dir string }

// documentOf names what an instance shows. Extensions key their data by the input, by the instance's id
// or by the project, so a difference in any of them makes another document.
func (h *Host) documentOf(i canvas.Instance) string {
	sum := sha256.Sum256(jsonx.Marshal([]string{
		h.folderOf(i.ExtensionID), h.Extensions.Scopes().Dir(discover.Project), i.CanvasID, i.InstanceID, canvas.Canonical(i.Input),
	}))
	return hex.EncodeToString(sum[:16])
}

// listen starts a proxy on the configured port if that is free, or else on the first free one of the document's.
func (o origins) listen(document string, config proxy.Config) (*proxy.Proxy, error) {
	inherited := filepath.Join(o.dir, "documents", document)
	if config.Port == 0 {
		port, _ := os.ReadFile(inherited) // few documents have one
		config.Port, _ = strconv.Atoi(string(port))
	} else if o.shared(config.Port) {
		if _, err := claim(inherited, strconv.Itoa(config.Port)); err != nil {
			return nil, err
		}
	}
	if config.Port != 0 {
		if p, err := listenExactly(config); p != nil || err != nil {
			return p, err
		}
	}
	for probe := range ports {
		if config.Port = firstPort + (hash(document)+probe)%ports; o.shared(config.Port) {
			continue
		}
		ours, err := claim(filepath.Join(o.dir, "ports", strconv.Itoa(config.Port)), document)
		if err != nil {
			return nil, err
		}
		if ours {
			if p, err := listenExactly(config); p != nil || err != nil {
				return p, err
			}
		}
	}
	return nil, fmt.Errorf("every port for canvases is taken: to free them, delete %s and the browser's data for 127.0.0.1", o.dir)
}

func (o origins) shared(port int) bool {
	_, err := os.Stat(filepath.Join(o.dir, strconv.Itoa(port-(port-firstPort)%blockSize)))
	return err == nil
}

// listenExactly returns nil if the port is taken.
func listenExactly(config proxy.Config) (*proxy.Proxy, error) {
	p, err := proxy.Listen(config)
	if err != nil || p.Port() == config.Port {
		return p, err
	}
	return nil, p.Close()
}

// claim writes a file unless it exists, and reports whether it holds the given text.
func claim(path, text string) (ours bool, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("reserve a port for the canvas: %w", err)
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
