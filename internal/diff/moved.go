package diff

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/easel/easel/internal/patch"
)

// maxComparedLines bounds the search for files that were both moved and edited.
const maxComparedLines = 4_000_000

// joinMoved makes a rename of each deleted file that goes on as an untracked one, as git would once both were staged.
// It returns the other untracked files.
func joinMoved(tracked []*file, untracked []*patch.File) []*patch.File {
	var deleted []*patch.File
	for _, f := range tracked {
		if f.Status == patch.Deleted && len(f.Hunks) == 1 {
			deleted = append(deleted, f.File)
		}
	}
	joined := map[*patch.File]bool{}
	isJoined := func(f *patch.File) bool { return joined[f] }
	added := slices.DeleteFunc(slices.Clone(untracked), func(f *patch.File) bool { return len(f.Hunks) != 1 })
	for _, find := range []func(deleted, added []*patch.File) []move{exactMoves, editedMoves} {
		if len(deleted) == 0 || len(added) == 0 {
			break
		}
		for _, m := range find(deleted, added) {
			if !joined[m.from] && !joined[m.to] && m.from.Path != m.to.Path {
				joined[m.from], joined[m.to] = true, true
				*m.from = m.rename()
			}
		}
		deleted, added = slices.DeleteFunc(deleted, isJoined), slices.DeleteFunc(added, isJoined)
	}
	return slices.DeleteFunc(untracked, isJoined)
}

// A move is a deleted file and a new one that may continue it. Each is one hunk of all its lines.
type move struct {
	from, to *patch.File
	// likeness is the share of the larger file that is in lines which both have.
	likeness float64
}

func (m move) rename() patch.File {
	f := patch.File{Path: m.to.Path, OldPath: m.from.Path, Status: patch.Renamed, OldMode: m.from.OldMode, NewMode: m.to.NewMode}
	if old, now := wholeText(m.from), wholeText(m.to); old != now {
		f.OldID, f.Hunks = m.from.OldID, patch.Compare(old, now)
	}
	return f
}

// exactMoves finds the moves that changed nothing.
func exactMoves(deleted, added []*patch.File) (moves []move) {
	byDigest := map[[sha256.Size]byte][]*patch.File{}
	for _, from := range deleted {
		sum := digest(from.Hunks[0])
		byDigest[sum] = append(byDigest[sum], from)
	}
	for _, to := range added {
		sum := digest(to.Hunks[0])
		if same := byDigest[sum]; len(same) > 0 {
			moves, byDigest[sum] = append(moves, move{same[0], to, 1}), same[1:]
		}
	}
	return moves
}

// editedMoves finds the moves that kept enough of a file, the likeliest first.
func editedMoves(deleted, added []*patch.File) (moves []move) {
	tallies, budget := map[*patch.File]tally{}, maxComparedLines
	for _, f := range slices.Concat(deleted, added) {
		tallies[f] = tallyOf(f)
	}
	for _, from := range deleted {
		for i := 0; i < len(added) && budget > 0; i++ {
			a, b := tallies[from], tallies[added[i]]
			budget -= len(a.bytesByLine)
			if likeness := a.likeness(b); likeness >= leastLikeness {
				moves = append(moves, move{from, added[i], likeness})
			}
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.likeness, a.likeness) })
	return moves
}

// A tally says how many of a file's bytes are in each of its distinct lines.
type tally struct {
	bytesByLine map[string]int
	bytes       int
}

func tallyOf(f *patch.File) tally {
	t := tally{bytesByLine: map[string]int{}}
	for _, l := range f.Hunks[0].Lines {
		t.bytesByLine[l.Text] += len(l.Text) + 1
		t.bytes += len(l.Text) + 1
	}
	return t
}

func (t tally) likeness(other tally) float64 {
	shared := 0
	for line, n := range t.bytesByLine {
		shared += min(n, other.bytesByLine[line])
	}
	return float64(shared) / float64(max(t.bytes, other.bytes))
}

func wholeText(f *patch.File) string {
	var text strings.Builder
	for _, l := range f.Hunks[0].Lines {
		text.WriteString(l.Text)
		if !l.NoNewline {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func digest(h patch.Hunk) [sha256.Size]byte {
	sum := sha256.New()
	for _, l := range h.Lines {
		fmt.Fprintln(sum, l.NoNewline, l.Text)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
