package surface

import (
	"slices"
	"strings"
)

// This file is for the components whose text is either written out in one of their fields, or in the file "source".

const fileAliases = "file path src file_path filename"

// finishFile reports whether the text is in a file. The field that would hold it is then empty.
func (r *reader) finishFile(at string, o object, written string) bool {
	source := o.text("source")
	switch {
	case source == "" && o[written] == nil:
		r.refuse(at, `%s needs %q (a string), or the path of a file as "source"`, o.text("type"), written)
	case source == "":
	case o.text(written) != "":
		r.refuse(at, `has both "source" and %q; send one`, written)
	case strings.Contains(source, "\n") || strings.HasPrefix(source, "<"):
		r.repair(at, `read a "source" that is no path as %q`, written)
		o[written] = source
		delete(o, "source")
	case remoteURL().MatchString(source) || strings.HasPrefix(source, "data:"):
		r.refuse(join(at, "source"), "%q is an address, and the page loads nothing from the network; send a file's path", clip(source))
	default:
		o[written] = ""
		return true
	}
	return false
}

// dropFileLabel leaves out a file's name that stands beside a text under one of the written names, and so only labels it.
func dropFileLabel(r *reader, at string, given []member, written string) []member {
	if slices.ContainsFunc(given, func(m member) bool { return among(m.name, written) && m.name != "label" && m.value.Str != "" }) {
		if label, ok := takeMember(&given, fileAliases); ok {
			r.repair(at, `ignored %q: to show a file, send its path as "source" and leave its text out`, label.name)
		}
	}
	return given
}
