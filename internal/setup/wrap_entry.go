package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/wrap"
)

// A server's address and headers may be secrets, so they go into these variables and not into the wrapper's arguments. The agent
// fills in its placeholders there, as it did before.
const (
	urlVariable    = "EASEL_WRAP_URL"
	headerVariable = "EASEL_WRAP_HEADER_"
)

// A dialect is how an agent writes a server's registration.
type dialect struct {
	format format
	// list holds the servers. The others name members of a registration.
	list, env, url, headers string
	// local and remote are the types of a command and of a URL, if the agent needs one.
	local, remote string
	// oneLine is set if the program and its arguments are one array.
	oneLine bool
	// namesVariables is set if a registration names the variables that its server gets, and those that hold its headers.
	namesVariables bool
	// placeholder matches what the agent fills in, with the groups name, default and file.
	placeholder string
	// folder is the agent's, from which a placeholder's file is found.
	folder string
}

func (m Machine) dialect(agent agents.Agent) dialect {
	const braced, bare = `\$\{(?P<name>\w+)(?P<default>:-[^}]*)?\}`, `|\$(?P<name>[A-Za-z_]\w*)`
	d := dialect{format: jsonFormat{}, list: "mcpServers", env: "env", url: "url", headers: "headers", placeholder: braced + bare}
	d.folder = agent.Settings.Folder(m.Home, m.Getenv)
	switch agent.ID {
	case "claude":
		d.local, d.remote, d.placeholder = "stdio", "http", braced
	case "codex":
		d.format, d.list, d.headers, d.namesVariables, d.placeholder = tomlFormat{}, "mcp_servers", "http_headers", true, ""
	case "gemini":
		d.url = "httpUrl"
	case "opencode":
		d.list, d.env, d.local, d.remote, d.oneLine = "mcp", "environment", "local", "remote", true
		d.placeholder = `\{env:(?P<name>[^}]+)\}|\{file:(?P<file>[^}]+)\}`
	case "copilot":
		d.local, d.remote = "local", "http"
	}
	return d
}

// wordsOf returns a string, or those of an array.
func wordsOf(value any) (words []string) {
	for _, word := range gjson.ParseBytes(jsonx.Marshal(value)).Array() {
		words = append(words, word.String())
	}
	return words
}

func commandOf(entry object) []string {
	return slices.Concat(wordsOf(entry["command"]), wordsOf(entry["args"]))
}

func (d dialect) setCommand(entry object, words []string) {
	if entry["command"] = words; !d.oneLine {
		entry["command"], entry["args"] = words[0], words[1:]
	}
}

// member returns a copy of a member that is an object, or an empty one.
func member(entry object, name string) object {
	copied := object{}
	maps.Copy(copied, objectAt(entry, []string{name}))
	return copied
}

func textOf(entry object, name string) string {
	text, _ := entry[name].(string)
	return text
}

// setUnlessEmpty sets a member, or takes it away.
func setUnlessEmpty(entry object, name string, value any, size int) {
	if entry[name] = value; size == 0 {
		delete(entry, name)
	}
}

// pageVariables are those by which a wrapper finds its agent's session or shows its own. A wrapped command gets them too, so none
// is a secret.
func pageVariables() []string {
	return strings.Fields("EASEL_HOME EASEL_NO_OPEN EASEL_PUBLIC_URL XDG_STATE_HOME BROWSER DISPLAY WAYLAND_DISPLAY SSH_CONNECTION")
}

func networkVariables() []string {
	return strings.Fields("HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR")
}

// wrap returns a registration that runs the same server behind `easel wrap`. What the agent needs beside that stays.
func (d dialect) wrap(ctx context.Context, m Machine, old object) (object, error) {
	entry, env, passed := maps.Clone(old), member(old, d.env), pageVariables()
	words := []string{m.Program, "wrap"}
	if address := cmp.Or(textOf(old, "httpUrl"), textOf(old, "url")); address != "" {
		if err := d.probe(ctx, m, address, old); err != nil {
			return nil, err
		}
		words, env[urlVariable] = append(words, "--url-env", urlVariable), address
		passed = append(passed, networkVariables()...)
		headers, named := member(old, d.headers), member(old, "env_http_headers")
		for i, name := range slices.Sorted(maps.Keys(headers)) {
			variable := fmt.Sprint(headerVariable, i+1)
			words, env[variable] = append(words, "--header-env", name+"="+variable), headers[name]
		}
		for _, name := range slices.Sorted(maps.Keys(named)) {
			words, passed = append(words, "--header-env", name+"="+textOf(named, name)), append(passed, textOf(named, name))
		}
		if variable := textOf(old, "bearer_token_env_var"); variable != "" {
			words, passed = append(words, "--bearer-env", variable), append(passed, variable)
		}
		for _, name := range []string{"url", "httpUrl", d.headers, "env_http_headers", "bearer_token_env_var", "oauth"} {
			delete(entry, name)
		}
		setUnlessEmpty(entry, "type", d.local, len(d.local))
	} else if command := commandOf(old); len(command) > 0 {
		words = slices.Concat(words, []string{"--"}, command)
	} else {
		return nil, errors.New("it has neither a command nor a URL")
	}
	d.setCommand(entry, words)
	if home := m.Pinned["EASEL_HOME"]; home != "" && env["EASEL_HOME"] == nil {
		env["EASEL_HOME"] = home
	}
	if len(env) > 0 {
		entry[d.env] = env
	}
	if d.namesVariables {
		entry["env_vars"] = withVariables(old["env_vars"], passed)
	}
	return entry, nil
}

// withVariables adds names to Codex's list of the variables that a server gets.
func withVariables(list any, names []string) []any {
	all, _ := list.([]any)
	all = slices.Clone(all)
	for _, name := range names {
		if !slices.ContainsFunc(all, func(have any) bool { return have == name }) {
			all = append(all, name)
		}
	}
	return all
}

// unwrap is the reverse of wrap. The original, if it is known, says what was there before Easel's additions.
func (d dialect) unwrap(wrapped, original object) (object, error) {
	entry, env, words := maps.Clone(wrapped), member(wrapped, d.env), commandOf(wrapped)[2:]
	if len(words) > 1 && words[0] == "--" {
		d.setCommand(entry, words[1:])
		if len(words) == 2 && original["args"] == nil {
			delete(entry, "args")
		}
		if original != nil && member(original, d.env)["EASEL_HOME"] == nil {
			delete(env, "EASEL_HOME")
			setUnlessEmpty(entry, d.env, env, len(env))
		}
		if list, ok := entry["env_vars"].([]any); ok && original != nil {
			list = slices.DeleteFunc(slices.Clone(list), func(have any) bool {
				name, _ := have.(string)
				return slices.Contains(pageVariables(), name) && !slices.Contains(wordsOf(original["env_vars"]), name)
			})
			setUnlessEmpty(entry, "env_vars", list, len(list))
		}
		return entry, nil
	}
	errByHand := errors.New("was wrapped by hand, so take `easel wrap` away by hand too")
	if len(words)%2 != 0 || words[0] != "--url-env" || env[words[1]] == nil {
		return nil, errByHand
	}
	headers, named := object{}, object{}
	for pair := range slices.Chunk(words[2:], 2) {
		switch name, variable, _ := strings.Cut(pair[1], "="); {
		case pair[0] == "--header-env" && env[variable] != nil:
			headers[name] = env[variable]
		case pair[0] == "--header-env" && d.namesVariables:
			named[name] = variable
		case pair[0] == "--bearer-env" && d.namesVariables:
			entry["bearer_token_env_var"] = pair[1]
		default:
			return nil, errByHand
		}
	}
	for _, name := range []string{"command", "args", d.env, "env_vars"} {
		delete(entry, name)
	}
	if original["oauth"] != nil {
		entry["oauth"] = original["oauth"]
	}
	entry[d.url] = env[words[1]]
	setUnlessEmpty(entry, "type", d.remote, len(d.remote))
	setUnlessEmpty(entry, d.headers, headers, len(headers))
	setUnlessEmpty(entry, "env_http_headers", named, len(named))
	return entry, nil
}

// probe returns why a server on HTTP would not work behind the wrapper. Agents sign in unasked, so only the server can tell.
func (d dialect) probe(ctx context.Context, m Machine, address string, entry object) (err error) {
	if kind := textOf(entry, "type"); kind == "sse" || kind == "ws" {
		return fmt.Errorf("its transport is %q, and Easel wraps only commands and streamable HTTP", kind)
	}
	for _, name := range slices.Sorted(maps.Keys(entry)) {
		switch lower := strings.ToLower(name); {
		case entry[name] == false, objectAt(entry, []string{name})["enabled"] == false:
		case strings.Contains(lower, "auth"), lower == "scopes", lower == "oidc":
			return fmt.Errorf("it signs in with OAuth (%q), which `easel wrap` cannot do", name)
		case strings.HasSuffix(lower, "helper"):
			return fmt.Errorf("it gets its headers from a command (%q), which `easel wrap` cannot do", name)
		}
	}
	fill := func(text string) string {
		filled, failure := d.fill(m, text)
		err = cmp.Or(err, failure)
		return strings.TrimSpace(filled)
	}
	header, written, named := http.Header{}, member(entry, d.headers), member(entry, "env_http_headers")
	for name := range written {
		header.Set(name, fill(textOf(written, name)))
	}
	for name := range named {
		if value := strings.TrimSpace(m.Getenv(textOf(named, name))); value != "" {
			header.Set(name, value)
		}
	}
	if variable := textOf(entry, "bearer_token_env_var"); variable != "" {
		if header.Set("Authorization", "Bearer "+strings.TrimSpace(m.Getenv(variable))); m.Getenv(variable) == "" {
			err = errUnset(variable)
		}
	}
	if address = fill(address); err != nil {
		return err
	}
	endpoint, err := wrap.NewEndpoint(address, header)
	if err != nil {
		return err
	}
	return endpoint.Probe(ctx)
}

func errUnset(variable string) error {
	return fmt.Errorf("it uses the variable %s, which is not set here; set that, so that Easel can try the server", variable)
}

// fill replaces the agent's placeholders as the agent would.
func (d dialect) fill(m Machine, text string) (_ string, err error) {
	if d.placeholder == "" {
		return text, nil
	}
	pattern := regexp.MustCompile(d.placeholder)
	text = pattern.ReplaceAllStringFunc(text, func(found string) string {
		group := func(name string) string { return pattern.ReplaceAllString(found, "${"+name+"}") }
		if path := group("file"); path != "" {
			if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
				path = filepath.Join(m.Home, rest)
			} else if !filepath.IsAbs(path) {
				path = filepath.Join(d.folder, path)
			}
			content, failure := os.ReadFile(path)
			err = cmp.Or(err, failure)
			return strings.TrimSpace(string(content))
		}
		fallback, optional := strings.CutPrefix(group("default"), ":-")
		value := m.Getenv(group("name"))
		if value == "" && !optional {
			err = errUnset(group("name"))
		}
		return cmp.Or(value, fallback)
	})
	return text, err
}
