package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// run runs the comparison. Unlike "git diff", these commands never refresh the index, and heed few settings.
func (c *Comparison) run(ctx context.Context, pathspecs []string, options ...string) (string, error) {
	command, ends := []string{"diff-index"}, []string{c.from, "--"}
	if c.to != "" {
		command, ends = []string{"diff-tree", "-r"}, []string{c.from, c.to, "--"}
	} else if c.staged {
		command = append(command, "--cached", "--ita-invisible-in-index")
	}
	harmless := []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "--submodule=short"}
	return c.repo.run(ctx, "", slices.Concat(command, harmless, options, ends, pathspecs)...)
}

// Patch returns the changes to tracked files. In a staged comparison it leaves out those that have conflicts.
func (c *Comparison) Patch(ctx context.Context) (string, error) { return c.patch(ctx, c.pathspecs) }

// TextPatch returns the changes to some files, even if their attributes say that they are not text.
func (c *Comparison) TextPatch(ctx context.Context, paths ...string) (string, error) {
	var pathspecs []string
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(top,literal)"+path)
	}
	return c.patch(ctx, pathspecs, "--text")
}

func (c *Comparison) patch(ctx context.Context, pathspecs []string, more ...string) (string, error) {
	return c.run(ctx, pathspecs, append(more, "-p", "-M", "-U3", "--full-index", "--no-color", "--diff-filter=u")...)
}

// Origins returns the old paths of renamed files by their new ones, where narrowing may have hidden them.
func (c *Comparison) Origins(ctx context.Context) (map[string]string, error) {
	if len(c.pathspecs) == 0 {
		return nil, nil
	}
	out, err := c.run(ctx, nil, "-M", "--name-status", "-z", "--diff-filter=R")
	if err != nil {
		return nil, err
	}
	origins := map[string]string{}
	for rename := range slices.Chunk(fields(out), 3) {
		origins[rename[2]] = rename[1]
	}
	return origins, nil
}

// A State is what can be known of a comparison without reading files.
type State struct {
	// Stamp changes whenever the diff may have.
	Stamp string
	// An untracked path that ends in a slash is a repository of its own.
	Untracked, Conflicted []string
}

// State costs about as much as "git status".
func (c *Comparison) State(ctx context.Context) (s State, err error) {
	var stamp strings.Builder
	stamp.WriteString(c.from + c.to)
	if c.to != "" {
		return State{Stamp: stamp.String()}, nil
	}
	changed, err := c.run(ctx, c.pathspecs, "--raw", "-z", "--no-renames")
	if err != nil {
		return s, err
	}
	list := []string{"ls-files", "-z", "-t", "--unmerged"}
	if !c.staged {
		list = append(list, "--others", "--exclude-standard")
	}
	others, err := c.repo.run(ctx, "", slices.Concat(list, []string{"--"}, c.pathspecs)...)
	if err != nil {
		return s, err
	}
	for _, entry := range fields(others) {
		if path, ok := strings.CutPrefix(entry, "? "); ok {
			s.Untracked = append(s.Untracked, path)
		} else if _, path, ok := strings.Cut(entry, "\t"); ok {
			s.Conflicted = append(s.Conflicted, path)
		}
	}
	s.Conflicted = slices.Compact(s.Conflicted)
	stamp.WriteString(changed + others)
	if !c.staged {
		paths := slices.Clone(s.Untracked)
		for entry := range slices.Chunk(fields(changed), 2) {
			paths = append(paths, entry[1])
		}
		for _, path := range paths {
			if info, err := os.Lstat(c.repo.Path(path)); err == nil {
				fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano(), info.Mode())
			}
		}
	}
	s.Stamp = stamp.String()
	return s, nil
}

// Path returns the absolute path of a file that git names.
func (r *Repository) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }
