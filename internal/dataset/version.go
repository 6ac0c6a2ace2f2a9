package dataset

import (
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// parseVersion reads a cell such as 2, 1.10 or 1.10.3. A part with a leading zero, as in 1.05, is a fraction's.
func parseVersion(cell string) (parts [3]int, ok bool) {
	for i := range parts {
		n, width := leadingInt(cell)
		if width == 0 || width > 4 || width > 1 && cell[0] == '0' {
			break
		}
		parts[i] = n
		if cell, ok = strings.CutPrefix(cell[width:], "."); !ok {
			return parts, cell == ""
		}
	}
	return parts, false
}

// versionEvidence is what a column's numbers have shown of being versions, among which 1.10 follows 1.9.
type versionEvidence struct {
	ruledOut bool
	// short and long are examples with one digit after the point, and with more. Only with both does it matter.
	short, long string
	// majors has, for each of the first minor versions, a bit for each major one that it was seen with.
	majors [12]uint64
}

func (v *versionEvidence) observe(number string) {
	if v.ruledOut {
		return
	}
	parts, ok := parseVersion(number)
	major, minor := parts[0], parts[1]
	v.ruledOut = !ok
	switch {
	case minor == 10, minor > 10 && v.long == "":
		v.long = number
	case minor < 10 && strings.Contains(number, "."):
		v.short = number
	}
	if minor < len(v.majors) {
		v.majors[minor] |= 1 << (major % 64)
	}
}

func (v *versionEvidence) possible() bool { return !v.ruledOut && v.short != "" && v.long != "" }

// likely reports whether there is a number like 1.10, whose zero a fraction beside 1.9 would not have.
func (v *versionEvidence) likely() bool { return v.possible() && v.majors[10] != 0 }

// countsPastNine reports whether 1.9 and 1.10, say, come with 1.8 or 1.11, or with 1.1, which 1.10 would repeat.
func (v *versionEvidence) countsPastNine() bool {
	return v.majors[9]&v.majors[10]&(v.majors[1]|v.majors[8]|v.majors[11]) != 0
}

var versionName = lazy.Regexp(`(?i:(\b|_)version|^ver\.?|^release)$|[a-z]Version$`)

// holdsVersions reports whether a column's numbers are to be read as versions.
func (t *Table) holdsVersions(c *column) bool {
	return c.declared == "" && c.typ() == Number && c.versions.possible() &&
		(versionName().MatchString(c.name) || t.opts.Decimal != "." && c.versions.countsPastNine())
}
