package patch

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// patterns are compiled when the first patch is read.
var patterns = sync.OnceValue(func() (p struct{ colour, commit, numbers, binary, stamp *regexp.Regexp }) {
	p.colour = regexp.MustCompile(`\x1b\[[0-9;:]*[mK]`)
	p.commit = regexp.MustCompile(`^(?:commit|From) ([0-9a-f]{7,64})(?: |\r?$)`)
	p.numbers = regexp.MustCompile(`^@@+ *-(\d{1,9})(?:, ?(\d{1,9}))?(?: -\d+(?:,\d+)?)* +\+(\d{1,9})(?:, ?(\d{1,9}))?(?: *@@+| |$) ?(.*)`)
	p.binary = regexp.MustCompile(`^Binary files (.+) and (.+) differ$`)
	p.stamp = regexp.MustCompile(`(?:\t.*| +\d{4}-\d\d-\d\d \d\d:\d\d.*)$`)
	return p
})

type parser struct {
	Patch
	lines []string
	at    int
	// file takes the next hunk. It is nil at the start of a commit.
	file *File
	// fromGit is set if the file began with git's own header, and so the next one will too.
	fromGit bool
	// prose has the lines of the note that is being read.
	prose []string
	// commits has the files of each commit, after those that came before any.
	commits []commit
}

type commit struct {
	id        string
	firstFile int
}

// Parse reads a patch. It never fails: what it cannot read as a change, it keeps as a note.
func Parse(text string) Patch {
	text = strings.TrimPrefix(text, "\uFEFF")
	// A file's own escapes come after a line's sign.
	if strings.HasPrefix(text, "\x1b[") || strings.Contains(text, "\n\x1b[") {
		text = patterns().colour.ReplaceAllString(text, "")
	}
	p := &parser{lines: split(text)}
	if !slices.ContainsFunc(p.lines, func(l string) bool { return !hunkLike(l) }) && p.changeAhead(0) {
		p.body(header{})
	}
	for p.at < len(p.lines) {
		p.next()
	}
	p.endNote()
	p.nameCommits()
	return p.Patch
}

// line returns a line without its carriage return, or "" past the end.
func (p *parser) line(i int) string {
	if i >= len(p.lines) {
		return ""
	}
	return strings.TrimSuffix(p.lines[i], "\r")
}

func (p *parser) starts(i int, prefixes ...string) bool {
	return i < len(p.lines) && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(p.lines[i], prefix) })
}

// namesAt reports whether a line and the next are the "---" and "+++" that name a file.
func (p *parser) namesAt(i int) bool { return p.starts(i, "--- ") && p.starts(i+1, "+++ ") }

func (p *parser) commitAt(i int) string {
	if p.starts(i, "commit ", "From ") {
		if m := patterns().commit.FindStringSubmatch(p.lines[i]); m != nil {
			return m[1]
		}
	}
	return ""
}

// next reads at least one line.
func (p *parser) next() {
	line := p.line(p.at)
	switch {
	case p.starts(p.at, "diff --git ", "diff --cc ", "diff --combined "):
		p.gitHeader()
	case p.namesAt(p.at):
		p.begin(&File{Status: Modified}, false)
		p.names()
		p.headless()
	case p.starts(p.at, "@@"):
		p.hunk()
	case p.starts(p.at, "diff ") && p.namesAt(p.at+1), line == "*** Begin Patch", line == "*** End Patch", line == "*** End of File":
		p.at++
	case p.starts(p.at, "Index: ") && p.starts(p.at+1, "====") && p.namesAt(p.at+2):
		p.at += 2
	case p.starts(p.at, "*** Update File: ", "*** Add File: ", "*** Delete File: "):
		p.editHeader()
	case p.starts(p.at, "* Unmerged path "):
		p.begin(&File{Path: strings.TrimPrefix(line, "* Unmerged path "), Status: Conflicted}, false)
		p.at++
	case p.starts(p.at, "Binary files ") && patterns().binary.MatchString(line):
		m := patterns().binary.FindStringSubmatch(line)
		p.begin(&File{Status: Modified, Binary: true}, false)
		p.file.name(m[1], m[2])
		p.at++
	default:
		if id := p.commitAt(p.at); id != "" {
			p.endNote()
			p.file, p.commits = nil, append(p.commits, commit{id, len(p.Files)})
		}
		p.prose = append(p.prose, line)
		p.at++
	}
}

func (p *parser) begin(f *File, fromGit bool) {
	p.endNote()
	p.file, p.fromGit, p.Files = f, fromGit, append(p.Files, f)
}

func (p *parser) endNote() {
	if note := strings.Trim(strings.Join(p.prose, "\n"), "\n"); strings.TrimSpace(note) != "" {
		p.Notes = append(p.Notes, note)
	}
	p.prose = nil
}

// nameCommits says which commit each file belongs to, if there are several.
func (p *parser) nameCommits() {
	if len(p.commits) < 2 {
		return
	}
	end := len(p.Files)
	for _, c := range slices.Backward(p.commits) {
		for _, f := range p.Files[c.firstFile:end] {
			f.note("In commit " + c.id[:7] + ".")
		}
		end = c.firstFile
	}
}

func (f *File) note(sentence string) {
	if !slices.Contains(f.Notes, sentence) {
		f.Notes = append(f.Notes, sentence)
	}
}
