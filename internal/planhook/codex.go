package planhook

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/lazy"
)

// transcriptTail is how much of a transcript's end is read, which its last reply is well within.
const transcriptTail = 4 << 20

// proposedPlan matches tags that stand on lines of their own, as Codex requires.
var proposedPlan = lazy.Regexp(`(?ms)^[ \t]*<proposed_plan>[ \t]*\r?\n(.*?)^[ \t]*</proposed_plan>[ \t]*\r?$`)

// codexPlan returns the plan in the reply that ends a turn. The event has that reply without its plan, so it is read
// from the transcript.
func codexPlan(h Hook, in gjson.Result) (plan, error) {
	replies := []string{in.Get("last_assistant_message").Str}
	if path := in.Get("transcript_path").Str; path != "" && in.Get("agent_id").Str == "" {
		tail, err := h.readTail(path)
		if err != nil {
			return plan{}, nil //nolint:nilerr // this runs after every turn, and few have a plan
		}
		replies = append(replies, lastReplies(tail)...)
	}
	for _, reply := range replies {
		if found := proposedPlan().FindAllStringSubmatch(reply, -1); found != nil {
			return plan{text: found[len(found)-1][1]}, nil
		}
	}
	return plan{}, nil
}

func (h Hook) readTail(path string) ([]byte, error) {
	file, err := files.New(files.Places{File: path, State: []string{h.Home}}).Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-transcriptTail), transcriptTail))
}

// lastReplies returns what the model has said since it was last prompted, by the user or by a hook, the latest first.
func lastReplies(transcript []byte) (replies []string) {
	for _, line := range slices.Backward(bytes.Split(transcript, []byte("\n"))) {
		item := gjson.ParseBytes(line)
		switch kind, role := item.Get("type").Str, item.Get("payload.role").Str; {
		case kind == "response_item" && role == "assistant":
			var reply strings.Builder
			for _, part := range item.Get("payload.content").Array() {
				reply.WriteString(part.Get("text").Str)
			}
			replies = append(replies, reply.String())
		case kind == "response_item" && role == "user", kind == "turn_context":
			return replies
		}
	}
	return replies
}
