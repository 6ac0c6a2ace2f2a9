package exthost

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/easel/easel/internal/proxy"
)

// A browser keeps a canvas's localStorage under its proxy's port. So an instance should get the same
// port in every session, and an extension never one that another has had. Ports come in blocks, each of
// which belongs for good to the first extension folder that claims it. The blocks lie below the ports
// that systems hand out, and so apart from the page's own.
const (
	firstPort = 20_000
	blockSize = 8
	blocks    = 1500
)

// origins keeps the claims in a folder that all of the user's sessions share: a file for each block,
// which holds its owner.
type origins struct{ dir string }

// listen starts a proxy on the configured port if that is free, or else on the first free one of the owner's.
func (o origins) listen(owner, instanceID string, config proxy.Config) (*proxy.Proxy, error) {
	if config.Port != 0 {
		if p, err := listenExactly(config); p != nil || err != nil {
			return p, err
		}
	}
	for probe := range blocks {
		start := firstPort + (hash(owner)+probe)%blocks*blockSize
		ours, err := o.claim(start, owner)
		if err != nil {
			return nil, fmt.Errorf("reserve a port for the canvas: %w", err)
		}
		for i := 0; ours && i < blockSize; i++ {
			config.Port = start + (hash(instanceID)+i)%blockSize
			if p, err := listenExactly(config); p != nil || err != nil {
				return p, err
			}
		}
	}
	return nil, fmt.Errorf("every port for canvases belongs to another extension: delete %s to free them", o.dir)
}

// listenExactly returns nil if the port is taken.
func listenExactly(config proxy.Config) (*proxy.Proxy, error) {
	p, err := proxy.Listen(config)
	if err != nil || p.Port() == config.Port {
		return p, err
	}
	return nil, p.Close()
}

func (o origins) claim(port int, owner string) (bool, error) {
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return false, err
	}
	path := filepath.Join(o.dir, strconv.Itoa(port))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		holder, err := os.ReadFile(path)
		return string(holder) == owner, err
	}
	if err != nil {
		return false, err
	}
	_, err = f.WriteString(owner)
	return true, errors.Join(err, f.Close())
}

func hash(s string) int { return int(crc32.ChecksumIEEE([]byte(s)) >> 2) }
