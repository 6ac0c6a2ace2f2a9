package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outline spells a patch with a line for each file, hunk and note.
func outline(p Patch) string {
	var out []string
	for _, f := range p.Files {
		head := []string{f.Status, f.OldPath, f.Path, map[bool]string{true: "binary"}[f.Binary]}
		if f.OldMode != f.NewMode {
			head = append(head, f.OldMode+">"+f.NewMode)
		}
		for _, note := range f.Notes {
			short := map[string]string{recounted: "recounted", unsigned: "unsigned", combined: "combined"}[note]
			head = append(head, "("+short+map[bool]string{true: note}[short == ""]+")")
		}
		out = append(out, strings.Join(strings.FieldsFunc(strings.Join(head, " "), func(c rune) bool { return c == ' ' }), " "))
		for _, h := range f.Hunks {
			parts := []string{fmt.Sprintf("@%d,%d%s%s", h.OldStart, h.NewStart, map[bool]string{true: "?"}[h.Unnumbered], h.Heading)}
			for _, l := range h.Lines {
				parts = append(parts, string(l.Sign)+l.Text+map[bool]string{true: `\`}[l.NoNewline])
			}
			out = append(out, strings.Join(parts, "|"))
		}
	}
	for _, note := range p.Notes {
		out = append(out, "note "+strings.ReplaceAll(note, "\n", "|"))
	}
	return strings.Join(out, "\n")
}

const (
	gitA   = "diff --git a/a b/a\nindex 1111111..2222222 100644\n--- a/a\n+++ b/a\n"
	plainA = "--- a/a\n+++ b/a\n"
	plainB = "--- a/b\n+++ b/b\n"
	swap   = "@@ -1 +1 @@\n-x\n+y\n"
)

var samples = []struct{ name, text, want string }{
	{"git", gitA + "@@ -7,2 +7,2 @@ func f() {\n k\n-x\n+y\n", "modified a\n@7,7func f() {| k|-x|+y"},
	{"no context", gitA + "@@ -3,0 +4 @@\n+y\n@@ -9 +9,0 @@\n-x\n", "modified a\n@4,4|+y\n@9,10|-x"},
	{"no newline", plainA + "@@ -1 +1 @@\n-x\n\\ No newline at end of file\n+y\n\\ No newline at end of file", "modified a\n@1,1|-x\\|+y\\"},
	{"lines like names", gitA + "@@ -1 +1 @@\n--- x\n+++ y\n@@ -5 +5 @@\n-x\n+y\n", "modified a\n@1,1|--- x|+++ y\n@5,5|-x|+y"},
	{"CRLF in the file", gitA + "@@ -1 +1 @@\n-x\r\n+x\n", "modified a\n@1,1|-x\r|+x"},
	{"CRLF throughout", strings.ReplaceAll(gitA+swap, "\n", "\r\n"), "modified a\n@1,1|-x|+y"},
	{
		"coloured",
		"\x1b[1mdiff --git a/a b/a\x1b[m\n\x1b[1m--- a/a\x1b[m\n\x1b[1m+++ b/a\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m-x\x1b[m\n" +
			"\x1b[32m+\x1b[m\x1b[32my\x1b[m\n",
		"modified a\n@1,1|-x|+y",
	},
	{"escapes in the file", plainA + "@@ -1 +1 @@\n-x\n+\x1b[1my\n", "modified a\n@1,1|-x|+\x1b[1my"},

	{
		"counts too high", plainA + "@@ -1,9 +1 @@\n k\n\n-x\n+y\n\n" + plainB + swap,
		"modified a (recounted)\n@1,1| k| |-x|+y\nmodified b\n@1,1|-x|+y",
	},
	{"one too high", plainA + "@@ -1,2 +1,2 @@\n-x\n+y\n" + plainB + swap, "modified a (recounted)\n@1,1|-x|+y\nmodified b\n@1,1|-x|+y"},
	{"counts too low", plainA + swap + "+z\n k\n", "modified a (recounted)\n@1,1|-x|+y|+z| k"},
	{"bare @@", plainA + "@@\n-x\n+y\n@@ class A @@\n+z\n", "modified a\n@1,1?|-x|+y\n@2,2?class A|+z"},
	{"no @@", plainA + "-x\n+y\n", "modified a\n@1,1?|-x|+y"},
	{"only lines", " k\n-x\n+y", "modified\n@1,1?| k|-x|+y"},
	{"only a hunk", swap, "modified\n@1,1|-x|+y"},
	{"no signs", "@@\nfunc f() {\n-x\n+y\n}\n", "modified (unsigned)\n@1,1?| func f() {|-x|+y\nnote }"},
	{"prose", "Here:\n" + plainA + swap + "\n- a point\n", "modified a\n@1,1|-x|+y\nnote Here:\nnote - a point"},
	{"no diff", "only words", "note only words"},
	{"empty hunk", plainA + "@@ -1,3 +1,3 @@\n", "modified a\nnote @@ -1,3 +1,3 @@"},
	{
		"apply_patch",
		"*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ f\n-x\n+y\n*** Add File: c\n+z\n*** Delete File: d\n*** End Patch\n",
		"renamed a b\n@1,1?f|-x|+y\nadded c\n@1,1|+z\ndeleted d",
	},

	{"rename", "diff --git a/a b b/c d\nsimilarity index 100%\nrename from a b\nrename to c d\n", "renamed a b c d"},
	{"copy", "diff --git a/a b/b\nsimilarity index 90%\ncopy from a\ncopy to b\n--- a/a\n+++ b/b\n" + swap, "copied a b\n@1,1|-x|+y"},
	{"mode", "diff --git a/x b/y b/x b/y\nold mode 100644\nnew mode 100755\n", "modified x b/y 100644>100755"},
	{"empty file", "diff --git a/a b/a\nnew file mode 100644\nindex 0000000..e69de29\n", "added a >100644"},
	{"deleted", "--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", "deleted a\n@1,1|-x"},
	{"quoted", `diff --git "a/\303\251\t\"\377" "b/\303\251\t\"\377"` + "\ndeleted file mode 100644\n", "deleted é\t\"\xff 100644>"},
	{"another folder", "--- a/x/a\n+++ b/y/a\n" + swap, "modified y/a (Compared with x/a.)\n@1,1|-x|+y"},
	{"other prefixes", "diff --git i/a w/a\n--- i/a\n+++ w/a\n" + swap, "modified a\n@1,1|-x|+y"},
	{"no prefixes", "diff --git b/a b/a\n--- b/a\n+++ b/a\n" + swap, "modified b/a\n@1,1|-x|+y"},
	{"binary", "diff --git a/p b/p\nindex 1..2 100644\nBinary files a/p and b/p differ\n", "modified p binary"},
	{
		"binary data",
		"diff --git a/p b/p\nindex 1..2 100644\nGIT binary patch\nliteral 3\nKcmZQzWB>pF0RRC2\n\nliteral 0\nHcmV?d00001\n\n" + gitA + swap,
		"modified p binary\nmodified a\n@1,1|-x|+y",
	},
	{
		"diff -ruN",
		"diff -ruN x/a y/a\n--- x/a\t1970-01-01 00:00:00.0 +0000\n+++ y/a\t2026-01-02 03:04:05.0 +0000\n@@ -0,0 +1 @@\n+y\n" +
			"Only in y: c\nBinary files x/p and y/p differ\n--- b.orig\n+++ b\n" + swap,
		"added y/a\n@1,1|+y\nmodified y/p binary\nmodified b (Compared with b.orig.)\n@1,1|-x|+y\nnote Only in y: c",
	},
	{
		"combined",
		gitA + swap + "diff --cc c\nindex 1,2..0\n--- a/c\n+++ b/c\n@@@ -4,2 -4,2 +4,4 @@@\n" +
			"  k\n++<<<<<<< HEAD\n +ours\n+ theirs\n -gone\n" + gitA + swap,
		"modified a\n@1,1|-x|+y\nconflicted c (combined)\n@4,4| k|+<<<<<<< HEAD|+ours|+theirs|-gone\nmodified a\n@1,1|-x|+y",
	},
	{"unmerged", "* Unmerged path a\n", "conflicted a"},
	{
		"format-patch",
		"From 1234567890 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] s\n\n- why\n---\n a | 2 +-\n\n" + gitA + swap + "-- \n2.39.5\n\n",
		"modified a\n@1,1|-x|+y\nnote From 1234567890 Mon Sep 17 00:00:00 2001|Subject: [PATCH] s||- why|---| a | 2 +-\nnote -- |2.39.5",
	},
	{
		"log",
		"commit aaaaaaaa\n\n    one\n\n" + gitA + swap + "\ncommit bbbbbbbb (HEAD)\n\n    two\n\n" + gitA + swap,
		"modified a (In commit aaaaaaa.)\n@1,1|-x|+y\nmodified a (In commit bbbbbbb.)\n@1,1|-x|+y\n" +
			"note commit aaaaaaaa||    one\nnote commit bbbbbbbb (HEAD)||    two",
	},
}

func TestParse(t *testing.T) {
	for _, s := range samples {
		if diff := cmp.Diff(s.want, outline(Parse(s.text))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", s.name, diff)
		}
	}
}

// FuzzParse puts a line into any text, where it must be found again.
func FuzzParse(f *testing.F) {
	for i, s := range samples {
		f.Add(s.text, uint(i))
	}
	f.Fuzz(func(t *testing.T, text string, at uint) {
		const needle = "a needle"
		lines := strings.SplitAfter(text, "\n")
		i := int(at % uint(len(lines)))
		p := Parse(strings.Join(lines[:i], "") + "+ " + needle + "\n" + strings.Join(lines[i:], ""))
		// In a combined diff of many parents, its start is taken for signs.
		if !strings.Contains(outline(p), needle) && !strings.Contains(text, "@@@@") {
			t.Errorf("the line was dropped:\n%s", outline(p))
		}
		for _, file := range p.Files {
			for _, h := range append(file.WithoutSpace().Hunks, file.Hunks...) {
				total := 0
				for _, run := range h.Runs() {
					total += run[0] + run[1] + run[2]
				}
				if total != len(h.Lines) || total == 0 || h.OldStart < 1 || h.NewStart < 1 {
					t.Errorf("malformed hunk %+v", h)
				}
			}
		}
	})
}
