package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/easel/easel/internal/jsonx"
)

// A format is the syntax of a settings file.
type format interface {
	parse(t text) (object, error)
	// update turns the object at a path from one value into another. The members that stay keep their text and their comments.
	update(t text, at []string, from, to object) ([]byte, error)
}

// changedMembers returns the names of those that are to be written, and of those that are to go.
func changedMembers(from, to object) (written, gone []string) {
	for _, name := range slices.Sorted(maps.Keys(to)) {
		if !sameJSON(jsonx.Marshal(from[name]), jsonx.Marshal(to[name])) {
			written = append(written, name)
		}
	}
	for name := range from {
		if _, stays := to[name]; !stays {
			gone = append(gone, name)
		}
	}
	return written, gone
}

type jsonFormat struct{}

func (jsonFormat) parse(t text) (object, error) {
	d, err := parseDocument(t, nil)
	if err != nil {
		return nil, err
	}
	settings, _ := d.get(nil).(object)
	return settings, nil
}

func (jsonFormat) update(t text, at []string, from, to object) ([]byte, error) {
	d, err := parseDocument(t, &receipt{})
	if err != nil {
		return nil, err
	}
	err = d.update(at, from, to)
	return d.root.Pack(), err
}

func (d *document) update(at []string, from, to object) (err error) {
	written, gone := changedMembers(from, to)
	for _, name := range written {
		path := append(slices.Clone(at), name)
		old, wasObject := from[name].(object)
		if now, isObject := to[name].(object); wasObject && isObject {
			err = errors.Join(err, d.update(path, old, now))
		} else {
			err = errors.Join(err, d.set(path, to[name]))
		}
	}
	for _, name := range gone {
		parent := d.find(at)
		d.cut(parent, indexOf(parent, name))
	}
	return err
}

type tomlFormat struct{}

func (tomlFormat) parse(t text) (object, error) {
	settings, err := decodeTOML(t.body)
	if err == nil {
		_, err = json.Marshal(settings) // settings are compared as JSON, which has no inf or nan
	}
	return settings, err
}

// update cuts out the lines of each member that changes, and writes it anew under the table's header.
func (tomlFormat) update(t text, at []string, from, to object) ([]byte, error) {
	written, gone := changedMembers(from, to)
	if len(written)+len(gone) == 0 {
		return t.body, nil
	}
	members := object{}
	for _, name := range written {
		members[name] = to[name]
	}
	var lines bytes.Buffer
	if err := toml.NewEncoder(&lines).SetTablesInline(true).Encode(members); err != nil {
		return nil, err
	}
	var (
		parser unstable.Parser
		table  []string
		out    []byte
		copied int
	)
	for parser.Reset(t.body); parser.NextExpression(); {
		node := parser.Expression()
		key, start, end := spanOf(t.body, node)
		if node.Kind == unstable.KeyValue {
			key = slices.Concat(table, key)
		} else {
			table = key
		}
		switch {
		case len(key) < len(at) || !slices.Equal(key[:len(at)], at):
		case len(key) == len(at) && node.Kind == unstable.Table:
			out = endLine(append(out, t.body[copied:end]...), t.newline())
			out, copied = append(out, bytes.ReplaceAll(lines.Bytes(), []byte("\n"), []byte(t.newline()))...), end
		case len(key) > len(at) && (slices.Contains(written, key[len(at)]) || slices.Contains(gone, key[len(at)])):
			out, copied = append(out, t.body[copied:start]...), end
		}
	}
	return append(out, t.body[copied:]...), parser.Error()
}

// spanOf returns the key of a header or an assignment, and the whole lines that it takes.
func spanOf(body []byte, node *unstable.Node) (key []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		key, start = append(key, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
	}
	if end = start; node.Kind == unstable.KeyValue {
		end = int(node.Raw.Offset + node.Raw.Length)
	}
	rest, _, _ := bytes.Cut(body[end:], []byte("\n"))
	return key, bytes.LastIndexByte(body[:start], '\n') + 1, min(end+len(rest)+1, len(body))
}
