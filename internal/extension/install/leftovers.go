package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
)

// A receipt has the hash of each file that an install wrote. It tells them from what the extension wrote later.
type receipt map[string]string

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func receiptPath(home, dir string) string {
	return filepath.Join(home, "extensions", "receipts", hashOf([]byte(dir))[:32]+".json")
}

func (p *Package) writeReceipt(home string) error {
	written := receipt{}
	for _, f := range p.bundle.Files {
		written[f.Path] = hashOf(f.Data)
	}
	data, err := json.Marshal(written)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(receiptPath(home, p.Dir)), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(receiptPath(home, p.Dir), data, 0o600)
}

// sortLeftovers fills in what becomes of the files that are in the folder already.
func (p *Package) sortLeftovers(home string) error {
	p.Keeps, p.Deletes, p.Overwrites = nil, nil, nil
	if !exists(p.Dir) {
		return nil
	}
	var installed receipt
	if data, err := os.ReadFile(receiptPath(home, p.Dir)); err == nil {
		_ = json.Unmarshal(data, &installed) // without one, all that is not code is taken for data
	}
	// Installing in a project trusts the result, which must not take in packages that the user never agreed to.
	strange := p.Location == discover.Project && !trusted(home, p.Dir)
	old := os.DirFS(p.Dir)
	return fs.WalkDir(old, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// With two exceptions a folder is judged by its files.
		whole := name == bundle.Artifacts || path.Base(name) == "node_modules"
		if entry.IsDir() && !whole {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		list := p.fateOf(old, name, info, installed)
		if strange && path.Base(name) == "node_modules" {
			list = &p.Deletes
		}
		if list != nil && entry.IsDir() {
			*list = append(*list, name+"/")
		} else if list != nil {
			*list = append(*list, name)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// fateOf returns the list that an old file belongs on, or nil if it simply gives way to its new version.
func (p *Package) fateOf(old fs.FS, name string, info fs.FileInfo, installed receipt) *[]string {
	next, shipped := p.bundle.Find(name)
	clashes := !shipped && slices.ContainsFunc(p.bundle.Files, func(f bundle.File) bool {
		a, b := strings.ToLower(f.Path)+"/", strings.ToLower(name)+"/"
		return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
	})
	var data []byte
	if info.Mode().IsRegular() && (shipped || installed[name] != "") {
		data, _ = fs.ReadFile(old, name)
	}
	program := installed[name] == hashOf(data) || info.Mode().IsRegular() && discover.IsCode(info.Name(), info.Mode())
	switch {
	case shipped && (program || bytes.Equal(data, next.Data)):
		return nil
	case shipped && installed == nil:
		return &p.Overwrites
	case program || clashes:
		return &p.Deletes
	}
	return &p.Keeps
}

func trusted(home, dir string) bool {
	store := discover.TrustStore{Home: home}
	consents, _ := store.Load()
	if !consents.For(dir).Trusted {
		return false
	}
	code, err := store.ReadCode(dir)
	return err == nil && consents.For(dir).Covering(code.Digest).Trusted
}
