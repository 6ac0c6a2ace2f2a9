package share

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
	"github.com/easel/easel/internal/realpath"
)

// The caps of the gist format.
const (
	maxFileBytes  = 1 << 20
	maxTotalBytes = 5 << 20
)

const useGit = "A git repository has no such limit, and can be installed from too."

// A Parcel is an extension that has passed every check, and is ready to publish.
type Parcel struct {
	Name  string
	Files []bundle.Entry
	// Skipped names what the format leaves out. A folder's name ends in a slash.
	Skipped []string

	dir      string
	contents map[string]string
}

// Find returns the extension with an id, or the only one with a name.
func Find(scopes discover.Scopes, name string) (discover.Folder, error) {
	var match discover.Folder
	var all, named []string
	for _, f := range scopes.Scan() {
		if f.ID == name {
			return f, nil
		}
		if all = append(all, f.ID); f.Name == name {
			match, named = f, append(named, f.ID)
		}
	}
	switch {
	case len(named) == 1:
		return match, nil
	case len(named) > 1:
		return match, fault.New(extension.CodeAmbiguous, "Several extensions are named %q. Use an id: %s.", name, strings.Join(named, ", "))
	case len(all) == 0:
		all = []string{"none"}
	}
	return match, fault.New(extension.CodeNotFound, "There is no extension %q. Extensions: %s.", name, strings.Join(all, ", "))
}

// Pack reads an extension, or says which of its files stand in the way of sharing it. It sends nothing.
func Pack(folder discover.Folder) (*Parcel, error) {
	if folder.Entry == "" {
		return nil, fault.New(fault.InvalidArgument, "%s",
			strings.TrimSpace(fmt.Sprintf("%s has no %s. %s", folder.Dir, discover.EntryName, folder.Hint)))
	}
	dir, err := realpath.Of(folder.Dir)
	if err != nil {
		return nil, err
	}
	b, problems, err := read(dir)
	if err == nil {
		err = b.SetName(folder.Name)
	}
	if err != nil {
		return nil, err
	}
	for _, f := range b.Files {
		if !utf8.Valid(f.Data) || bytes.IndexByte(f.Data, 0) >= 0 {
			problems.Add(f.Path, "is binary or not UTF-8, and a gist holds only UTF-8 text")
		} else if reason := secretIn(f.Data); reason != "" {
			problems.Add(f.Path, reason)
		}
	}
	contents, badKeys := b.ToGist()
	if problems = append(problems, b.Check()...); len(problems) == 0 {
		problems = badKeys
	}
	if err := problems.Err("Nothing was shared. Mend these or move them out of the folder; for large or binary files, " +
		"use a git repository:"); err != nil {
		return nil, err
	}
	p := &Parcel{Name: folder.Name, Files: b.List(), Skipped: b.Skipped, dir: dir, contents: contents}
	return p, p.checkSize()
}

// read returns the files to share. A dist or build folder is among them only if the other code names it.
func read(dir string) (*bundle.Bundle, bundle.Problems, error) {
	unused := []string{"dist", "build"}
	for {
		b, problems, err := bundle.Read(dir, bundle.Filter{Refuse: refused, Skip: func(at string, folder bool) bool {
			return skipped(at, folder) || folder && slices.Contains(unused, path.Base(at))
		}})
		if err != nil {
			return nil, nil, err
		}
		before := len(unused)
		if unused = slices.DeleteFunc(unused, func(name string) bool { return namesFolder(b, name) }); len(unused) == before {
			return b, problems, nil
		}
	}
}

// namesFolder reports whether code has the name as part of a path, or as an argument from which one is joined.
func namesFolder(b *bundle.Bundle, name string) bool {
	inPath := regexp.MustCompile(strings.NewReplacer("NAME", name, "Q",
		"[\"'`]").Replace(`(Q|\./|}/|Q[\w./-]*/)NAME/|/NAMEQ|(join|resolve)\(.*QNAMEQ`))
	return slices.ContainsFunc(b.Files, func(f bundle.File) bool {
		if path.Base(f.Path) == "package.json" {
			return inPath.MatchString(gjson.GetBytes(f.Data, "imports").Raw)
		}
		return path.Ext(f.Path) != ".json" && discover.IsCode(f.Path, 0) && inPath.Match(f.Data)
	})
}

func (p *Parcel) checkSize() error {
	if len(p.contents) > gist.MaxFiles {
		return fault.New(fault.LimitExceeded, "%s has %d files, and GitHub lists only %d of a gist. %s",
			p.Name, len(p.contents), gist.MaxFiles, useGit)
	}
	total := 0
	for _, content := range p.contents {
		total += len(content)
	}
	if total <= maxTotalBytes {
		return nil
	}
	var largest []string
	bySize := slices.SortedStableFunc(slices.Values(p.Files), func(a, b bundle.Entry) int { return b.Size - a.Size })
	for _, f := range bySize[:min(len(bySize), 5)] {
		largest = append(largest, fmt.Sprintf("%s (%s)", f.Path, humanize.IBytes(uint64(f.Size))))
	}
	return fault.New(fault.LimitExceeded, "%s is %s, and a gist may hold %d MiB. The largest files are %s. %s",
		p.Name, humanize.IBytes(uint64(total)), maxTotalBytes>>20, strings.Join(largest, ", "), useGit)
}

// skipped has the format's rules for folders. Of files it leaves out only what the author did not write.
func skipped(at string, folder bool) bool {
	name := path.Base(at)
	if folder {
		return name == "node_modules" || name[0] == '.' && name != ".github"
	}
	return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini" || at == bundle.ExtrasName
}

func refused(at string, size int64) string {
	switch {
	case secretName(path.Base(at)):
		return "is the kind of file that holds secrets"
	case size > maxFileBytes:
		return fmt.Sprintf("is %s bytes, over the cap of %d MiB a file", humanize.Comma(size), maxFileBytes>>20)
	}
	return ""
}
