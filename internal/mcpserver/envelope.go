package mcpserver

import (
	"encoding/json"

	"github.com/easel/easel/internal/lazy"
)

// scalarMembers matches a run of an object's members whose values are strings or numbers.
const scalarMembers = `(?:\s*,?\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+))*`

var (
	leadingMembers  = lazy.Regexp(`^\{(` + scalarMembers + `)`)
	trailingMembers = lazy.Regexp(`[}\]]\s*,(` + scalarMembers + `)\s*\}$`)
)

// topLevel returns a scalar member of a message that is too long or too deep to decode, or nil. Clients
// write these before or after the params, so only the two ends of the line are read.
func topLevel(line []byte, name string) json.RawMessage {
	ends := [][][]byte{
		leadingMembers().FindSubmatch(line[:min(len(line), endBytes)]),
		trailingMembers().FindSubmatch(line[max(0, len(line)-endBytes):]),
	}
	for _, match := range ends {
		var members map[string]json.RawMessage
		if match != nil && json.Unmarshal([]byte("{"+string(match[1])+"}"), &members) == nil && members[name] != nil {
			return members[name]
		}
	}
	return nil
}
