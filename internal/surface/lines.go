package surface

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/lazy"
)

// linesShape is a range of a file's lines, in canonical form "40-80", or "40-" up to the end.
var linesShape = shape{typescript: "string", read: readLines}

var (
	lineRange = lazy.Regexp(`(?i)^#?(?:lines?|L)?(\d{1,9})?(?:(-|–|—|:|,|\.\.\.?|to)(?:L?(\d{1,9})|end|eof|\$|-1)?)?$`)
	// linesInPath is how an editor or GitHub writes lines after a file's name.
	linesInPath = lazy.Regexp(`(?:#L|:)(\d+(?:-L?\d+)?)$`)
)

func readLines(r *reader, at string, v gjson.Result) any {
	text := scalarText(v)
	if ends := v.Array(); v.IsArray() && len(ends) == 1 {
		text = ends[0].String()
	} else if v.IsArray() && len(ends) == 2 {
		text = ends[0].String() + "-" + ends[1].String()
	} else if v.IsObject() {
		text = cmp.Or(v.Get("start").String(), v.Get("from").String()) + "-" + cmp.Or(v.Get("end").String(), v.Get("to").String())
	}
	// "-20" could as well be the last twenty.
	m := lineRange().FindStringSubmatch(strings.Join(strings.Fields(strings.Trim(text, "[]")), ""))
	if m == nil || m[1] == "" {
		r.refuse(at, `must be one range of lines, such as "40-80", "40" or "40-", not %s`, clip(v.Raw))
		return nil
	}
	if m[2] == "" {
		m[3] = m[1]
	}
	first, _ := strconv.Atoi(m[1])
	last, _ := strconv.Atoi(m[3])
	if first < 1 || m[3] != "" && last < first {
		r.refuse(at, "must count from 1 and have its first line before its last, not %s", clip(v.Raw))
		return nil
	}
	return m[1] + "-" + m[3]
}

// Lines returns the range of its file that a text shows. An open end is 0.
func (n *Node) Lines() (first, last int) {
	from, to, _ := strings.Cut(n.text("lines"), "-")
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, last
}

// gatherLines makes "lines" of a first and a last line that are given apart.
func gatherLines(r *reader, at string, given []member) []member {
	first, hasFirst := takeMember(&given, "start_line from_line line_start first_line")
	last, hasLast := takeMember(&given, "end_line to_line line_end last_line")
	if !hasFirst && !hasLast {
		return given
	}
	r.repair(at, `read the first and last line as "lines"`)
	return append(given, memberOf("lines", cmp.Or(first.value.String(), "1")+"-"+last.value.String()))
}
