package patch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The notes on a file whose hunks were not as they should be.
const (
	recounted = "The patch's line counts did not match its lines, which were counted again."
	unsigned  = "Lines that had no sign are shown as unchanged."
	combined  = "This is a combined diff of a merge. A line is marked if it differs from any parent."
)

// A header is what an "@@" line says.
type header struct {
	Hunk
	numbered           bool
	oldCount, newCount int
	// extraSigns is how many signs beyond the first each line of a combined diff has.
	extraSigns int
	// crlf is set if the patch's own lines end in a carriage return, which is then not the file's.
	crlf bool
}

func (p *parser) hunk() {
	line := p.line(p.at)
	h := header{crlf: line != p.lines[p.at]}
	if m := patterns().numbers.FindStringSubmatch(line); m != nil {
		number := func(i int) int {
			n, _ := strconv.Atoi(cmp.Or(m[i], "1"))
			return n
		}
		h.numbered, h.OldStart, h.oldCount, h.NewStart, h.newCount, h.Heading = true, number(1), number(2), number(3), number(4), m[5]
		h.extraSigns = len(line) - len(strings.TrimLeft(line, "@")) - len("@@")
	} else {
		h.Heading = strings.Trim(line, "@ ")
	}
	p.at++
	if !p.body(h) {
		p.prose = append(p.prose, line)
	}
}

// headless reads changed lines that follow a file's names with no "@@".
func (p *parser) headless() {
	if p.changeAhead(p.at) {
		p.body(header{crlf: strings.HasSuffix(p.lines[p.at-1], "\r")})
	}
}

// body reads a hunk's lines, and reports whether there were any.
func (p *parser) body(h header) bool {
	end, counted := p.countedEnd(h)
	if !counted {
		end = p.looseEnd()
	}
	if end == p.at {
		return false
	}
	if p.endNote(); p.file == nil {
		p.begin(&File{Status: Modified}, false)
	}
	f := p.file
	h.Lines = make([]Line, 0, end-p.at)
	for ; p.at < end; p.at++ {
		text := p.lines[p.at]
		if h.crlf {
			text = p.line(p.at)
		}
		h.take(f, text)
	}
	switch {
	case h.extraSigns > 0:
		f.note(combined)
		if slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Sign == Plus && strings.HasPrefix(l.Text, "<<<<<<< ") }) {
			f.Status = Conflicted
		}
	case h.numbered && !counted:
		f.note(recounted)
	}
	f.Hunks = append(f.Hunks, h.placed(f))
	return true
}

// take adds a line of the patch to the hunk.
func (h *header) take(f *File, text string) {
	signs := text[:min(len(text), 1+h.extraSigns)]
	l := Line{Text: text[len(signs):], Sign: Same}
	switch {
	case strings.HasPrefix(text, `\ `) && len(h.Lines) > 0:
		h.Lines[len(h.Lines)-1].NoNewline = true
		return
	case text == "\r":
		l.Text = text
	case strings.Trim(signs, " +-") != "":
		l.Text = text
		f.note(unsigned)
	case strings.Contains(signs, "-"):
		l.Sign = Minus
	case strings.Contains(signs, "+"):
		l.Sign = Plus
	}
	h.Lines = append(h.Lines, l)
}

// placed returns the hunk with the starts that it has after the file's others.
func (h *header) placed(f *File) Hunk {
	oldEnd, newEnd := h.ends()
	if !h.numbered || h.extraSigns > 0 && oldEnd-h.OldStart != h.oldCount {
		h.OldStart, h.NewStart, h.Unnumbered = 1, 1, f.Status != Added
		if len(f.Hunks) > 0 {
			h.OldStart, h.NewStart = f.Hunks[len(f.Hunks)-1].ends()
		}
		return h.Hunk
	}
	// A side that has no lines is numbered by the line before.
	if h.OldStart == 0 || h.oldCount == 0 && oldEnd == h.OldStart {
		h.OldStart++
	}
	if h.NewStart == 0 || h.newCount == 0 && newEnd == h.NewStart {
		h.NewStart++
	}
	return h.Hunk
}

func hunkLike(line string) bool {
	return line == "" || line == "\r" || line[0] == ' ' || line[0] == '+' || line[0] == '-' || strings.HasPrefix(line, `\ `)
}

// countedEnd returns where a hunk ends by its header's counts, and whether those can be believed.
func (p *parser) countedEnd(h header) (end int, ok bool) {
	if !h.numbered || h.extraSigns > 0 {
		return 0, false
	}
	old, now := h.oldCount, h.newCount
	for end = p.at; old > 0 || now > 0 || p.starts(end, `\ `); end++ {
		if end >= len(p.lines) || !hunkLike(p.lines[end]) || !p.fromGit && p.namesAt(end) && p.starts(end+2, "@@") {
			return 0, false
		}
		switch line := p.lines[end]; line[:min(1, len(line))] {
		case "-":
			old--
		case "+":
			now--
		case `\`:
		default:
			old, now = old-1, now-1
		}
	}
	return end, old == 0 && now == 0 && (p.line(end) == "" || !hunkLike(p.line(end)) || p.boundary(end))
}

// looseEnd returns where a hunk ends by the look of its lines, as models miscount them. They also leave out the
// sign of an unchanged line, so such a line belongs to the hunk if a change follows it.
func (p *parser) looseEnd() int {
	end, prose := p.at, false
	for i := p.at; !p.boundary(i); i++ {
		switch line := p.line(i); {
		case line == "":
		case !hunkLike(line):
			prose = true
		case !prose || line[0] == '+' || line[0] == '-':
			end, prose = i+1, false
		}
	}
	return end
}

// boundary reports whether a line is past the end, or starts something that no hunk holds.
func (p *parser) boundary(i int) bool {
	signature := p.line(i) == "-- " && i+1 < len(p.lines) && !hunkLike(p.lines[i+1]) && !p.starts(i+1, "@@", "diff ")
	return i >= len(p.lines) || signature || p.namesAt(i) || p.commitAt(i) != "" ||
		p.starts(i, "@@", "diff ", "Index: ", "*** ", "Binary files ", "Only in ", "* Unmerged path ")
}

// changeAhead reports whether a line is added or removed between this one and the next boundary or prose.
func (p *parser) changeAhead(i int) bool {
	for ; !p.boundary(i) && hunkLike(p.lines[i]); i++ {
		if p.starts(i, "+", "-") {
			return true
		}
	}
	return false
}
