package diff

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/easel/easel/internal/patch"
)

// Why a file starts folded.
const (
	lock      = "lock"
	generated = "generated"
)

const (
	lockNames = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json Package.resolved " +
		"pylock.toml conda-lock.yml .terraform.lock.hcl"
	lockEndings      = ".lock .lockb .lockfile"
	generatedEndings = ".min.js .min.mjs .min.css .js.map .mjs.map .css.map .pb.go .pb.cc .pb.h _pb2.py _pb2_grpc.py .g.dart .designer.cs"
)

// headLines is how far into a file a generator's notice is looked for, which leaves room for a licence.
const headLines = 40

// measure takes from the old side's text what the hunks do not tell.
func (f *file) measure(old []byte) {
	f.newLines = f.Count(patch.Plus) - f.Count(patch.Minus)
	n := 0
	for line := range bytes.Lines(old) {
		if n++; n <= headLines && len(f.Hunks) > 0 && n < f.Hunks[0].OldStart && saysGenerated(string(line)) {
			f.folded = generated
		}
	}
	f.newLines += n
}

// fold decides whether a file starts folded, given its linguist-generated attribute.
func (f *file) fold(attribute string) {
	name := path.Base(f.Path)
	ends := func(endings string) bool {
		return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case attribute == "false" || attribute == "unset":
		f.folded = ""
	case ends(lockEndings) || slices.Contains(strings.Fields(lockNames), name):
		f.folded = lock
	case attribute != "" || ends(generatedEndings) || f.headSaysGenerated():
		f.folded = generated
	}
}

func (f *file) headSaysGenerated() bool {
	if len(f.Hunks) == 0 || f.Hunks[0].Unnumbered {
		return false
	}
	h := f.Hunks[0]
	return slices.ContainsFunc(h.Lines[:max(0, min(len(h.Lines), headLines-h.NewStart))], func(l patch.Line) bool {
		return (l.Sign != patch.Minus || f.Status == patch.Deleted) && saysGenerated(l.Text)
	})
}

// saysGenerated reports whether a line is a comment that starts with a generator's notice.
func saysGenerated(line string) bool {
	text := strings.TrimLeft(line, "/*#-;<!% \t")
	return text != strings.TrimLeft(line, " \t") &&
		(strings.HasPrefix(text, "Code generated ") && strings.Contains(text, "DO NOT EDIT") || strings.HasPrefix(text, "@generated"))
}
