package mcpserver

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// cutArguments takes the arguments out of a valid tool call, and leaves any other line as it is. The SDK
// would scan them nine times on their way to the handler, which for a large table is most of the call.
func cutArguments(line []byte) (rest []byte, arguments json.RawMessage) {
	if !gjson.ValidBytes(line) {
		return line, nil
	}
	found := gjson.GetBytes(line, "params.arguments")
	if !found.IsObject() {
		return line, nil
	}
	end := found.Index + len(found.Raw)
	rest = slices.Concat(line[:found.Index], []byte("{}"), line[end:])
	if gjson.GetBytes(rest, "method").Str != "tools/call" {
		return line, nil
	}
	return rest, line[found.Index:end]
}

// scalarMembers matches a run of an object's members whose values are strings or numbers.
const scalarMembers = `(?:\s*,?\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+))*`

var (
	leadingMembers  = regexp.MustCompile(`^\{(` + scalarMembers + `)`)
	trailingMembers = regexp.MustCompile(`[}\]]\s*,(` + scalarMembers + `)\s*\}$`)
)

// topLevel returns a scalar member of a message that is too long or too deep to decode, or nil. Clients
// write these before or after the params, so only the two ends of the line are read.
func topLevel(line []byte, name string) json.RawMessage {
	ends := [][][]byte{
		leadingMembers.FindSubmatch(line[:min(len(line), endBytes)]),
		trailingMembers.FindSubmatch(line[max(0, len(line)-endBytes):]),
	}
	for _, match := range ends {
		var members map[string]json.RawMessage
		if match != nil && json.Unmarshal([]byte("{"+string(match[1])+"}"), &members) == nil && members[name] != nil {
			return members[name]
		}
	}
	return nil
}
