package chat

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/jsonx"
)

// pickFile names the agent that the user last chose, for every project.
const pickFile = "chat.json"

// LastPick returns the id of the agent that the user last chose, or "".
func LastPick(home string) string {
	data, _ := os.ReadFile(filepath.Join(home, pickFile)) // without it, the page asks again
	return gjson.GetBytes(data, "agent").Str
}

func rememberPick(home, id string) error {
	err := os.MkdirAll(home, 0o700)
	if err == nil {
		err = atomicfile.Write(filepath.Join(home, pickFile), jsonx.Marshal(object{"agent": id}), 0o600)
	}
	if err != nil {
		return fmt.Errorf("remember the choice of agent: %w", err)
	}
	return nil
}
