package setup

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/easel/easel/internal/jsonx"
)

// A list is an object's members or an array's elements, with the space and comments around them. For
// any other value it is empty.
type list struct {
	items []item
	after *hujson.Extra
}

type item struct {
	before *hujson.Extra
	// The last value has a comma after it if its AfterExtra is not nil.
	value *hujson.Value
}

func listOf(v *hujson.Value) (l list) {
	switch v := v.Value.(type) {
	case *hujson.Object:
		l.after = &v.AfterExtra
		for i := range v.Members {
			l.items = append(l.items, item{&v.Members[i].Name.BeforeExtra, &v.Members[i].Value})
		}
	case *hujson.Array:
		l.after = &v.AfterExtra
		for i := range v.Elements {
			l.items = append(l.items, item{&v.Elements[i].BeforeExtra, &v.Elements[i]})
		}
	}
	return l
}

// splitSpace parts comments from the white space that follows them.
func splitSpace(extra hujson.Extra) (comments, space []byte) {
	comments = bytes.TrimRight(extra, " \t\r\n")
	return comments, extra[len(comments):]
}

// margin returns the indentation that ends some space, if that starts a new line.
func margin(extra hujson.Extra) (indent string, ok bool) {
	_, space := splitSpace(extra)
	i := bytes.LastIndexByte(space, '\n')
	return string(space[i+1:]), i >= 0
}

// indent returns one level of the document's indentation.
func (d *document) indent() string {
	if items := listOf(&d.root).items; len(items) > 0 {
		if indent, ok := margin(*items[0].before); ok && indent != "" {
			return indent
		}
	}
	return "  "
}

func (d *document) format(value any, margin string) hujson.ValueTrimmed {
	var out bytes.Buffer
	_ = json.Indent(&out, jsonx.Marshal(value), margin, d.indent())
	v, _ := hujson.Parse(bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte(d.newline()))) // it is valid
	return v.Value
}

// add appends a member or an element in the manner of those before it. [document.cut] undoes it exactly.
func (d *document) add(container *hujson.Value, depth int, name string, value any) {
	l, outer := listOf(container), strings.Repeat(d.indent(), depth)
	comments, closing := splitSpace(*l.after)
	indent, ownLine := outer+d.indent(), true
	var added hujson.Value
	if len(l.items) > 0 {
		last := l.items[len(l.items)-1]
		if own, ok := margin(*last.before); ok {
			indent = own
		} else {
			ownLine = len(comments) > 0
		}
		if last.value.AfterExtra != nil {
			added.AfterExtra = hujson.Extra{}
		}
	} else if len(closing) == 0 && len(comments) == 0 {
		closing = []byte(d.newline() + outer)
	}
	before := hujson.Extra(" ")
	if ownLine {
		before = slices.Concat(comments, []byte(d.newline()+indent))
	}
	added.Value = d.format(value, indent)
	*l.after, d.changed = closing, true
	switch c := container.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		c.Elements = append(c.Elements, added)
	}
}

// cut removes an item, and keeps the comments before it.
func (d *document) cut(container *hujson.Value, i int) {
	l := listOf(container)
	comments, _ := splitSpace(*l.items[i].before)
	next := l.after
	if i+1 < len(l.items) {
		next = l.items[i+1].before
	} else if i > 0 && l.items[i].value.AfterExtra == nil {
		previous := l.items[i-1].value
		comments, previous.AfterExtra = slices.Concat([]byte(previous.AfterExtra), comments), nil
	} else if i > 0 && l.items[i-1].value.AfterExtra == nil {
		l.items[i-1].value.AfterExtra = hujson.Extra{} // it gets the trailing comma
	}
	lastLine := comments[bytes.LastIndexByte(comments, '\n')+1:]
	if bytes.Contains(lastLine, []byte("//")) && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		comments = slices.Concat(comments, []byte(d.newline()))
	}
	if *next = slices.Concat(comments, []byte(*next)); len(l.items) == 1 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	d.changed = true
}
