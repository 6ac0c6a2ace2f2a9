package diff

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/easel/easel/internal/patch"
)

// salt keeps a digest from telling anything about a private file's content. Other digests are the same in every process.
var salt = sync.OnceValue(rand.Text)

// finish works out what follows from the files.
func (d *diff) finish() {
	const fileCost, lineCost = 400, 40
	version, change := sha256.New(), sha256.New()
	buffered := bufio.NewWriter(change)
	fmt.Fprintf(version, "%q", d.notes)
	d.bytes += len(strings.Join(d.notes, ""))
	repeats := map[string]int{}
	for _, f := range d.files {
		f.repeat = repeats[f.Path]
		repeats[f.Path]++
		f.spaceless = f.WithoutSpace()
		if d.repo == nil && f.folded == "" {
			f.fold("")
		}
		// A file's digest leaves out where its changes stand, which moves when the branch is rebased.
		change.Reset()
		fmt.Fprintln(buffered, f.Status, f.OldMode, f.NewMode, f.Binary)
		if len(f.Hunks) == 0 {
			fmt.Fprintln(buffered, f.OldID, f.NewID)
		}
		if f.private {
			fmt.Fprintln(buffered, salt())
		} else {
			fmt.Fprintln(version, f.OldID, f.NewID, f.oldText)
		}
		d.bytes += fileCost
		for _, hunk := range f.Hunks {
			if !f.private {
				fmt.Fprintln(version, hunk.OldStart, hunk.NewStart, hunk.Heading)
			}
			for _, l := range hunk.Lines {
				writeLine(buffered, l)
				d.bytes += lineCost + len(l.Text)
			}
		}
		_ = buffered.Flush() // a hash never fails
		f.digest = fmt.Sprintf("%.9x", change.Sum(nil))
		fmt.Fprintln(version, f.Path, f.OldPath, f.Notes, f.folded, f.digest)
	}
	d.version = fmt.Sprintf("%.12x", version.Sum(nil))
}

func writeLine(w *bufio.Writer, l patch.Line) {
	_ = w.WriteByte(l.Sign)
	_, _ = w.WriteString(l.Text)
	if !l.NoNewline {
		_ = w.WriteByte('\n')
	}
}
