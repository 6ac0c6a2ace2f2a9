package bridge

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/atomicfile"
)

// A beacon tells an agent's bridge where its server is. It is a file that only the user can read, beside
// a lock that the server holds: so the token is never sent to whoever has the port of a server that died.
type beacon struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	// Dir is the server's working folder.
	Dir string `json:"dir"`
}

// BeaconDir returns where running servers leave their addresses and tokens.
func BeaconDir(home string) string { return filepath.Join(home, "bridges") }

func beaconPrefix(agent agents.Agent, owner Owner) string {
	return fmt.Sprintf("%s-%d-", agent.ID, owner.PID)
}

// publish writes the beacon, and returns what takes it away.
func (b beacon) publish(home, prefix string) (remove func() error, err error) {
	if err := os.MkdirAll(BeaconDir(home), 0o700); err != nil {
		return nil, err
	}
	beacons(home, "") // clears away those of servers that were killed
	base := filepath.Join(BeaconDir(home), prefix+strings.ToLower(rand.Text()[:8]))
	lock := flock.New(base + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	remove = func() error { return errors.Join(os.RemoveAll(base+".json"), lock.Close(), os.RemoveAll(lock.Path())) }
	data, _ := json.Marshal(b)
	if err := atomicfile.Write(base+".json", data, 0o600); err != nil {
		return nil, errors.Join(err, remove())
	}
	return remove, nil
}

// beacons returns the beacons of running servers whose names have a prefix, and removes the dead ones.
func beacons(home, prefix string) (live []beacon) {
	files, _ := os.ReadDir(BeaconDir(home)) // with no folder, there are none
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), ".json")
		if !ok || !strings.HasPrefix(name, prefix) {
			continue
		}
		base := filepath.Join(BeaconDir(home), name)
		lock := flock.New(base + ".lock")
		dead, _ := lock.TryRLock()
		_ = lock.Close()
		var b beacon
		if dead {
			_, _ = os.Remove(base+".json"), os.Remove(lock.Path())
		} else if data, err := os.ReadFile(base + ".json"); err == nil && json.Unmarshal(data, &b) == nil {
			live = append(live, b)
		}
	}
	return live
}
