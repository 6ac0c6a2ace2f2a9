package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Attributes returns the values of some attributes, by path and then by name. Those not specified are left out.
func (r *Repository) Attributes(ctx context.Context, paths []string, names ...string) (map[string]map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.Join(paths, "\x00")+"\x00", append([]string{"check-attr", "-z", "--stdin"}, names...)...)
	if err != nil {
		return nil, err
	}
	all := map[string]map[string]string{}
	for f := range slices.Chunk(fields(out), 3) {
		if f[2] != "unspecified" {
			if all[f[0]] == nil {
				all[f[0]] = map[string]string{}
			}
			all[f[0]][f[1]] = f[2]
		}
	}
	return all, nil
}

// Blobs calls visit with the content of each blob in turn, which it must not keep. A missing one is an error, and
// so is one of more than limit bytes.
func (r *Repository) Blobs(ctx context.Context, ids []string, limit int, visit func(i int, content []byte)) error {
	if len(ids) == 0 {
		return nil
	}
	return r.stream(ctx, strings.Join(ids, "\n")+"\n", []string{"cat-file", "--batch"}, func(from io.Reader) error {
		in := bufio.NewReaderSize(from, 64<<10)
		var content []byte
		for i, id := range ids {
			var size int
			header, _ := in.ReadString('\n')
			if _, err := fmt.Sscanf(header, id+" blob %d\n", &size); err != nil {
				return fmt.Errorf("the repository has no blob %s", id)
			} else if size > limit {
				return ErrTooLarge
			}
			content = slices.Grow(content[:0], size+1)[:size+1]
			if _, err := io.ReadFull(in, content); err != nil {
				return err
			}
			visit(i, content[:size])
		}
		return nil
	})
}

var errNotRegular = errors.New("it is not a regular file")

// ReadFile returns the first limit bytes of a file in the work tree. Like git, it takes a symbolic link's target
// for its content. The caller decides who may see it.
func (r *Repository) ReadFile(name string, limit int64) ([]byte, fs.FileInfo, error) {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	name = filepath.FromSlash(name)
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return []byte(target), info, err
	case !info.Mode().IsRegular():
		return nil, nil, errNotRegular
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, nil, errNotRegular
	}
	content, err := io.ReadAll(io.LimitReader(file, limit))
	return content, info, err
}
