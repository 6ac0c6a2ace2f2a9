package dataset

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendFolded appends text in lower case and without accents.
func appendFolded(dst []byte, s string) []byte {
	for i := range len(s) {
		c := s[i]
		if c >= utf8.RuneSelf {
			for _, r := range norm.NFKD.String(strings.ToLower(s[i:])) {
				if plain := baseLetters(r); plain != "" {
					dst = append(dst, plain...)
				} else if r < 0x300 || r > 0x36f {
					dst = utf8.AppendRune(dst, r)
				}
			}
			break
		}
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// BaseLetters returns the letters that a search takes for others, beyond what Unicode's decomposition does.
func BaseLetters() map[string]string {
	all := map[string]string{}
	for r := range rune(pastCyrillic) {
		if plain := baseLetters(r); plain != "" {
			all[string(r)] = plain
		}
	}
	return all
}

// pastCyrillic is above every letter that baseLetters knows.
const pastCyrillic = 0x530

// baseLetters returns what a letter sorts as, if Unicode does not take it apart into that and an accent.
func baseLetters(r rune) string {
	switch r {
	case 'æ':
		return "ae"
	case 'đ', 'ð':
		return "d"
	case 'ə':
		return "e"
	case 'ħ':
		return "h"
	case 'ı':
		return "i"
	case 'ł':
		return "l"
	case 'ŋ':
		return "n"
	case 'ø':
		return "o"
	case 'œ':
		return "oe"
	case 'ß':
		return "ss"
	case 'ŧ':
		return "t"
	case 'þ':
		return "th"
	case 'ς':
		return "σ"
	case 'ґ':
		return "г"
	case 'є':
		return "е"
	case 'і':
		return "и"
	}
	return ""
}

// Folded returns text as a search compares it: in lower case and without accents.
func Folded(s string) string { return string(appendFolded(nil, s)) }

// asciiOrder is how a browser orders what is neither a digit nor a letter. x/text/collate would give the
// same, and the order of other scripts too, but takes seconds for a million cells.
const asciiOrder = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"

// The bytes of a text's key, below those of letters.
const (
	keyEnd = iota
	keyTie
	keyControl
	keyPunctuation
	keyNumber = keyPunctuation + len(asciiOrder) // and above, by its count of digits
)

// maxKeyText is how much of a long cell decides its place.
const maxKeyText = 512

// plainOrder compares two texts as their keys would, if the first bytes in which they differ settle that. Else it returns 0.
func plainOrder(a, b string) int {
	i, end := 0, min(len(a), len(b), maxKeyText/2)
	for i < end && a[i] == b[i] {
		i++
	}
	if i == end {
		return 0
	}
	// digits counts those of a number from here on, or is -1 if what follows might fold into more.
	digits := func(s string) int {
		if _, n := leadingInt(s[i:]); i+n == len(s) || s[i+n] < utf8.RuneSelf && !isDigit(s[i+n]) {
			return n
		}
		return -1
	}
	switch x, y := a[i], b[i]; {
	case isDigit(x) && isDigit(y):
		if n := digits(a); n > 0 && n == digits(b) {
			return cmp.Compare(x, y)
		}
	case isLetter(x) && isLetter(y), i == 0 && (isLetter(x) && isDigit(y) || isDigit(x) && isLetter(y)):
		return cmp.Compare(x|0x20, y|0x20)
	}
	return 0
}

// appendTextKey appends bytes that order text as a person would: whatever its case and accents, and with
// "file2" before "file10". Texts that differ only in those follow each other, plain and lower case first.
func appendTextKey(key []byte, cell string) []byte {
	cell = cell[:min(len(cell), maxKeyText)]
	var buf [64]byte
	folded := appendFolded(buf[:0], cell)
	for i := 0; i < len(folded); i++ {
		switch c := folded[i]; {
		case c-'a' < 26 || c >= utf8.RuneSelf:
			key = append(key, c)
		case isDigit(c):
			for i+1 < len(folded) && folded[i] == '0' && isDigit(folded[i+1]) {
				i++
			}
			start := i
			for i+1 < len(folded) && isDigit(folded[i+1]) {
				i++
			}
			key = append(append(key, byte(min(keyNumber+i-start, 'a'-1))), folded[start:i+1]...)
		default:
			key = append(key, byte(keyPunctuation+strings.IndexByte(asciiOrder, c)))
		}
	}
	if string(folded) != cell {
		key = append(key, keyTie)
		for i := range len(cell) {
			if c := cell[i]; isLetter(c) {
				key = append(key, c^0x20)
			} else if c >= utf8.RuneSelf {
				key = append(key, c)
			}
		}
	}
	return append(key, keyEnd)
}
