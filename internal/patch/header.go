package patch

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

const devNull = "/dev/null"

// gitHeader reads from "diff --git" to the file's first hunk.
func (p *parser) gitHeader() {
	form, names, _ := strings.Cut(strings.TrimPrefix(p.line(p.at), "diff --"), " ")
	f := &File{Path: unquote(names), Status: Modified}
	var from, to string
	if form == "git" {
		from, to = twoNames(names)
		f.Path = sharedName(from, to)
	}
	p.begin(f, true)
	p.at++
	for f.extend(p.line(p.at)) {
		p.at++
	}
	switch {
	case p.line(p.at) == "GIT binary patch":
		f.Binary = true
		p.binaryData()
	case p.namesAt(p.at):
		p.names()
		p.headless()
	case f.Path == "":
		f.name(from, to)
	}
}

// extend takes in one of git's extended header lines, and reports whether it was one.
func (f *File) extend(line string) bool {
	var value string
	is := func(prefix string) (ok bool) {
		value, ok = strings.CutPrefix(line, prefix+" ")
		return ok
	}
	switch {
	case is("old mode"):
		f.OldMode = value
	case is("new mode"):
		f.NewMode = value
	case is("new file mode"):
		f.Status, f.NewMode = Added, value
	case is("deleted file mode"):
		f.Status, f.OldMode = Deleted, value
	case is("rename from"):
		f.Status, f.OldPath = Renamed, unquote(value)
	case is("copy from"):
		f.Status, f.OldPath = Copied, unquote(value)
	case is("rename to"), is("copy to"):
		f.Path = unquote(value)
	case is("mode") && strings.Contains(value, ".."):
		f.OldMode, f.NewMode, _ = strings.Cut(value, "..")
		f.OldMode, _, _ = strings.Cut(f.OldMode, ",")
	case is("index"):
		ids, mode, _ := strings.Cut(value, " ")
		f.OldID, f.NewID, _ = strings.Cut(ids, "..")
		f.OldMode, f.NewMode = cmp.Or(f.OldMode, mode), cmp.Or(f.NewMode, mode)
	case is("Binary files"):
		f.Binary = true
	default:
		return is("similarity index") || is("dissimilarity index")
	}
	return true
}

// binaryData passes over the one or two blocks in which git encodes a binary file.
func (p *parser) binaryData() {
	for p.at++; p.starts(p.at, "literal ", "delta "); {
		p.at++
		for p.line(p.at) != "" && !strings.Contains(p.line(p.at), " ") {
			p.at++
		}
		if p.line(p.at) == "" {
			p.at++
		}
	}
}

// names reads the "---" and "+++" lines.
func (p *parser) names() {
	side := func(i int) string {
		name := p.line(i)[len("--- "):]
		stamp := patterns().stamp.FindString(name)
		// This is how diff -N dates a file that is not there.
		if when := strings.TrimSpace(stamp); strings.HasPrefix(when, "1970-01-01 00:00:00") && p.emptySide(i == p.at) {
			return devNull
		}
		return unquote(strings.TrimSuffix(name, stamp))
	}
	p.file.name(side(p.at), side(p.at+1))
	p.at += 2
}

func (p *parser) emptySide(old bool) bool {
	header := p.line(p.at + 2)
	return old && strings.HasPrefix(header, "@@ -0,0 ") || !old && strings.HasSuffix(header, " +0,0 @@")
}

// name gives a file what the names of its two sides tell, and git's header has not.
func (f *File) name(from, to string) {
	before, after := strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
	// Without git's prefixes, two folders are most likely the copies that diff -r compared.
	differ := path.Base(before) != path.Base(after) || before != after && before != from && after != to
	switch {
	case from == devNull:
		f.Status = Added
	case to == devNull:
		f.Status, after = Deleted, before
	case f.Path == "" && differ:
		f.note("Compared with " + before + ".")
	}
	f.Path = cmp.Or(f.Path, after)
}

// twoNames splits the names of a "diff --git" line, in which git does not quote a space.
func twoNames(names string) (from, to string) {
	at := strings.Index(names, ` "`)
	if quoted, err := strconv.QuotedPrefix(names); err == nil && names[0] == '"' {
		at = len(quoted)
	} else if half := len(names) / 2; at < 0 && half > 0 && names[half] == ' ' && sharedName(names[:half], names[half+1:]) != "" {
		at = half
	} else if at < 0 {
		at = strings.LastIndex(names, " b/")
	}
	if at < 0 || at >= len(names) {
		return names, names
	}
	return unquote(names[:at]), unquote(names[at+1:])
}

// sharedName returns the path that two names have after their prefixes, whichever those are, or "".
func sharedName(from, to string) string {
	if from == to {
		return to
	}
	_, from, _ = strings.Cut(from, "/")
	if _, to, _ = strings.Cut(to, "/"); from != to {
		return ""
	}
	return to
}

// unquote reads a name that git has quoted as C does.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// editHeader reads a file's header in the format of Codex's apply_patch.
func (p *parser) editHeader() {
	verb, name, _ := strings.Cut(strings.TrimPrefix(p.line(p.at), "*** "), " File: ")
	f := &File{Path: name, Status: map[string]string{"Add": Added, "Delete": Deleted, "Update": Modified}[verb]}
	p.begin(f, false)
	p.at++
	if to, moved := strings.CutPrefix(p.line(p.at), "*** Move to: "); moved {
		f.Status, f.OldPath, f.Path = Renamed, name, to
		p.at++
	}
	p.headless()
}
