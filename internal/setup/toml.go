package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

var (
	tableHeader = lazy.Regexp(`^\s*\[\[?[^,\[\]]+\]\]?\s*(#.*)?\s*$`)
	easelHeader = lazy.Regexp(`^\s*\[\s*mcp_servers\s*\.\s*["']?easel["']?\s*[.\]]`)
)

// registerTOML registers the server in Codex's settings, and returns those that bear on it as they were.
// `codex mcp add` cannot name the variables that are to be passed on.
func (p *Plan) registerTOML(path string) (found gjson.Result) {
	p.edit(Registration, path, func(t text) ([]byte, error) {
		settings, old, err := parseTOML(t.body)
		if err != nil {
			return nil, err
		}
		found = gjson.ParseBytes(jsonx.Marshal(object{
			"hooks": settings["hooks"], "features": settings["features"], "mcp_servers": object{serverName: old},
		}))
		entry, err := p.entry(registry{env: "env"}, old)
		if p.remove && (old == nil || err != nil) {
			return t.body, nil
		} else if err != nil {
			return nil, err
		}
		entry["env_vars"] = withVariables(old["env_vars"], p.machine.Passed)
		p.approveInCodex(entry)
		if !p.remove && sameJSON(jsonx.Marshal(entry), jsonx.Marshal(old)) {
			return t.body, nil
		}
		body := withoutServer(t)
		if !p.remove {
			if body, err = withServer(body, t.newline(), entry); err != nil {
				return nil, err
			}
		}
		// Lines were cut by their look, so see that all else still means the same.
		after, now, err := parseTOML(body)
		if err != nil || (now == nil) != p.remove || fmt.Sprint(after) != fmt.Sprint(settings) {
			return nil, errors.New("its MCP servers are not written as [mcp_servers.NAME] tables, which is the form that Easel can edit")
		}
		return body, nil
	})
	return found
}

func decodeTOML(body []byte) (object, error) {
	settings := object{}
	if err := toml.Unmarshal(body, &settings); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			reason = fmt.Sprintf("line %d: %s", line, reason)
		}
		return nil, fmt.Errorf("it is not valid TOML (%s)", reason)
	}
	return settings, nil
}

// parseTOML returns Easel's registration, if there is one, and all the other settings.
func parseTOML(body []byte) (others, entry object, err error) {
	if others, err = decodeTOML(body); err != nil {
		return nil, nil, err
	}
	servers, _ := others["mcp_servers"].(object)
	entry, _ = servers[serverName].(object)
	if delete(servers, serverName); servers != nil && len(servers) == 0 {
		delete(others, "mcp_servers")
	}
	return others, entry, nil
}

// withServer appends Easel's table after a line break, which is all that [withoutServer] takes away again.
func withServer(body []byte, newline string, entry object) ([]byte, error) {
	table, err := toml.Marshal(object{"mcp_servers": object{serverName: entry}})
	table = bytes.TrimPrefix(table, []byte("[mcp_servers]\n"))
	if len(body) > 0 {
		table = slices.Concat([]byte("\n"), table)
	}
	return slices.Concat(body, bytes.ReplaceAll(table, []byte("\n"), []byte(newline))), err
}

// withoutServer cuts Easel's tables out. The comments that follow one belong to the next table, and stay.
func withoutServer(t text) []byte {
	var out, trailing []byte
	inside := false
	for line := range bytes.Lines(t.body) {
		trimmed := bytes.TrimSpace(line)
		switch {
		case easelHeader().Match(line):
			if !inside {
				out = bytes.TrimSuffix(out, []byte(t.newline()))
			}
			inside, trailing = true, nil
		case inside && tableHeader().Match(line):
			out, inside = slices.Concat(endLine(out, t.newline()), trailing, line), false
			trailing = nil
		case inside && (len(trimmed) == 0 || trimmed[0] == '#'):
			trailing = append(trailing, line...)
		case inside:
			trailing = nil
		default:
			out = append(out, line...)
		}
	}
	if len(trailing) > 0 {
		out = slices.Concat(endLine(out, t.newline()), trailing)
	}
	return out
}

func endLine(text []byte, newline string) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(text, newline...)
}
