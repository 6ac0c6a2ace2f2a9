package bridge

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
)

//go:embed js/*.mjs js/easel/client.mjs js/easel/spawn.mjs
var scripts embed.FS

// Plugin returns the files of the agent's plugin by their paths, with its entry under a given name. The
// command is how it runs `easel bridge`. An agent whose bridge is hooks has no plugin.
func Plugin(a agents.Agent, entry string, command []string) map[string][]byte {
	if a.Bridge.Route != agents.ByPlugin {
		return nil
	}
	read := func(name string) []byte {
		data, _ := fs.ReadFile(scripts, "js/"+name) // it is embedded
		return data
	}
	files := map[string][]byte{
		entry:               read(a.ID + ".mjs"),
		"easel/client.mjs":  read("easel/client.mjs"),
		"easel/command.mjs": fmt.Appendf(nil, "// Written by `easel setup`.\nexport const command = %s;\n", jsonx.Marshal(command)),
	}
	if a.Bridge.NodeModules {
		files["easel/spawn.mjs"] = read("easel/spawn.mjs")
	}
	return files
}
