package gateway

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/jsonx"
)

// A folder is what the processes share, and is private to the user:
//
//	keys.json     has the shared port and the secrets
//	holder.lock   is locked by whoever holds the shared port
//	change.lock   is locked for a moment by whoever changes the keys or a name
//	names/NAME    has the port of the process that has mounted a name, or had
//	easel.sock    leads to the holder, as the shared port does
type folder string

const keysFile = "keys.json"

func folderIn(home string) folder { return folder(filepath.Join(home, "gateway")) }

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

func (f folder) socket() string { return f.path("easel.sock") }

type keys struct {
	// Port is 0 until it is first held.
	Port   int    `json:"port"`
	Secret secret `json:"secret"`
	Owner  string `json:"owner"`
}

func newKeys() keys { return keys{Secret: secret(rand.Text()), Owner: rand.Text()} }

var errNoKeys = errors.New("there are no keys yet")

func (f folder) readKeys() (k keys, err error) {
	data, err := os.ReadFile(f.path(keysFile))
	if errors.Is(err, fs.ErrNotExist) {
		return keys{}, errNoKeys
	} else if err != nil {
		return keys{}, err
	}
	if err := json.Unmarshal(data, &k); err != nil || k.Secret == "" || k.Owner == "" {
		return keys{}, errors.New("it is damaged; delete it, and Easel takes a new address")
	}
	return k, nil
}

// changeKeys makes the keys if there are none, and returns them as change leaves them.
func (f folder) changeKeys(change func(*keys)) (k keys, err error) {
	err = f.locked(func() error {
		old, err := f.readKeys()
		if k = old; errors.Is(err, errNoKeys) {
			k = newKeys()
		} else if err != nil {
			return err
		}
		if change(&k); k == old {
			return nil
		}
		return atomicfile.Write(f.path(keysFile), append(jsonx.Marshal(k), '\n'), 0o600)
	})
	if err != nil {
		return keys{}, fmt.Errorf("use %s: %w", f.path(keysFile), err)
	}
	return k, nil
}

func (f folder) locked(do func() error) error {
	if err := os.MkdirAll(f.path("names"), 0o700); err != nil {
		return err
	}
	lock := flock.New(f.path("change.lock"))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	return do()
}

// portOf returns the port that is noted for a name, or 0.
func (f folder) portOf(name string) int {
	data, _ := os.ReadFile(f.path("names", name))
	port, _ := strconv.Atoi(string(data))
	return port
}

// names returns those that are noted.
func (f folder) names() (names []string) {
	entries, _ := os.ReadDir(f.path("names"))
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}
