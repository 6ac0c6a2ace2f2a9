package patch

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWords is the length of the longest lines whose words are compared.
const maxWords = 1000

// ChangedWords returns where a line and its replacement differ, as the start and the end in bytes of each stretch.
// It returns nothing for lines that have so little in common that marks would cover them.
func ChangedWords(oldLine, newLine string) (old, now []int) {
	a, b := words(oldLine), words(newLine)
	if len(a) > maxWords || len(b) > maxWords {
		return nil, nil
	}
	keptA, keptB, kept := make([]bool, len(a)), make([]bool, len(b)), 0
	for _, pair := range Common(a, b) {
		keptA[pair[0]], keptB[pair[1]] = true, true
		kept += ink(a[pair[0]])
	}
	if shorter := min(ink(oldLine), ink(newLine)); 3*kept < shorter || kept == 0 && ink(oldLine)+ink(newLine) > 0 {
		return nil, nil
	}
	return stretches(oldLine, a, keptA), stretches(newLine, b, keptB)
}

// ink counts the bytes that are not blank.
func ink(text string) int { return len(text) - strings.Count(text, " ") - strings.Count(text, "\t") }

// words splits a line into words, runs of blanks, and single characters.
func words(line string) (list []string) {
	const other, word, blank = 0, 1, 2
	start, last := 0, other
	for i, c := range line {
		class := other
		switch {
		case c >= utf8.RuneSelf && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana): // written without spaces
		case c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c):
			class = word
		case unicode.IsSpace(c):
			class = blank
		}
		if i > 0 && (class != last || class == other) {
			list, start = append(list, line[start:i]), i
		}
		last = class
	}
	if line != "" {
		list = append(list, line[start:])
	}
	return list
}

// stretches joins changed words that touch, or have only blanks between them.
func stretches(line string, words []string, kept []bool) (marks []int) {
	at := 0
	for i, w := range words {
		switch n := len(marks); {
		case kept[i]:
		case n > 0 && ink(line[marks[n-1]:at]) == 0:
			marks[n-1] = at + len(w)
		default:
			marks = append(marks, at, at+len(w))
		}
		at += len(w)
	}
	return marks
}
