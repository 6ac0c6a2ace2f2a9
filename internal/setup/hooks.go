package setup

import (
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/jsonx"
)

// hooks installs the agent's command hooks, each with the members that its agent wants beside the command.
func (p *Plan) hooks(path string, members func(bridge.Hook) object) {
	line := shellLine(p.bridgeCommand(), runtime.GOOS)
	ours := func(hook any) bool {
		command := gjson.GetBytes(jsonx.Marshal(hook), "command").Str
		return command == line || strings.Contains(command, " bridge "+p.agent.ID) && strings.Contains(strings.ToLower(command), "easel")
	}
	p.editJSON(Bridge, path, func(d *document) error {
		for _, h := range bridge.Hooks(p.agent) {
			var hook object
			if !p.remove {
				hook = object{"type": "command", "command": line}
				maps.Copy(hook, members(h))
			}
			if err := d.hook([]string{"hooks", h.Name}, ours, hook); err != nil {
				return err
			}
		}
		return nil
	})
}

var bareWord = regexp.MustCompile(`^[\w./:-]+$`)

// shellLine returns a command as an agent's shell reads it. On Unix it does nothing if the program has gone.
func shellLine(command []string, goos string) string {
	words := slices.Clone(command)
	for i, word := range words {
		if goos == "windows" {
			word = strings.ReplaceAll(word, `\`, "/")
		}
		switch {
		case bareWord.MatchString(word):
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
