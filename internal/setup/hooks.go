package setup

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

const bridgeCommand = "bridge"

// hooks installs the bridge's command hooks, each with the members that its agent wants beside the command.
func (p *Plan) hooks(path string, members func(bridge.Hook) object) {
	var hooks []commandHook
	for _, h := range bridge.Hooks(p.agent) {
		hooks = append(hooks, commandHook{event: h.Name, members: members(h)})
	}
	p.commandHooks(Bridge, path, bridgeCommand, !p.remove, hooks)
}

type commandHook struct {
	// matcher names a tool, if it is not for all.
	event, matcher string
	members        object
}

// commandHooks has some events run one of Easel's commands, or not run it.
func (p *Plan) commandHooks(part Part, path, name string, wanted bool, hooks []commandHook) {
	line := shellLine(p.hookCommand(name), runtime.GOOS)
	ours := func(hook any) bool {
		command := gjson.GetBytes(jsonx.Marshal(hook), "command").Str
		return command == line || strings.Contains(command, " "+name+" "+p.agent.ID) && strings.Contains(strings.ToLower(command), "easel")
	}
	p.editJSON(part, path, func(d *document) error {
		for _, h := range hooks {
			var hook object
			if wanted {
				hook = object{"type": "command", "command": line}
				maps.Copy(hook, h.members)
			}
			if err := d.hook([]string{"hooks", h.event}, h.matcher, ours, hook); err != nil {
				return err
			}
		}
		return nil
	})
}

var bareWord = lazy.Regexp(`^[\w./:-]+$`)

// shellLine returns a command as an agent's shell reads it. On Unix it does nothing if the program has gone.
func shellLine(command []string, goos string) string {
	words := slices.Clone(command)
	for i, word := range words {
		if goos == "windows" {
			word = strings.ReplaceAll(word, `\`, "/")
		}
		switch {
		case bareWord().MatchString(word):
			words[i] = word
		case goos == "windows":
			words[i] = "'" + strings.ReplaceAll(word, "'", "''") + "'"
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	line := strings.Join(words, " ")
	if goos != "windows" {
		return fmt.Sprintf("[ ! -x %s ] || exec %s", words[0], line)
	} else if line[0] == '\'' {
		return "& " + line // PowerShell's call operator
	}
	return line
}
