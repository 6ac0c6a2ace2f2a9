package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/atomicfile"
)

// Format is the version of session.json and of session.db, where it is SQLite's user_version.
//
// Format 2 has the same table as format 1. Its records say more, and there is one more kind of them, so an
// older Easel would misread it. A session of format 1 is read as it is, and becomes format 2 with its first change.
const Format = 2

const infoFile = "session.json"

// Info is what other processes may learn about a session without opening it.
type Info struct {
	Format  int    `json:"format"`
	ID      string `json:"id"`
	Name    string `json:"-"` // the folder's
	Project string `json:"project"`
	// Port is the own port of the process that last served it, or 0.
	Port int `json:"port"`
	// Origin is that of its links, unless they are on the port that all sessions share.
	Origin string `json:"origin,omitempty"`
	Tokens Tokens `json:"tokens"`
	// Process is the id of the one that last served it.
	Process int `json:"process,omitempty"`
	// Parent is the id of the agent's process that started its last Easel, or 0.
	Parent int `json:"parent,omitempty"`
	// Conversations are the latest ids that agents gave for their conversations.
	Conversations []string `json:"conversations,omitempty"`
}

// Tokens are the secrets that give access to a session.
type Tokens struct {
	// Owner can approve, as the token that all sessions share can, which is in the link that Easel opens or prints.
	Owner string `json:"owner"`
	// Viewer is in the link that the agent sees. It can look and click.
	Viewer string `json:"viewer"`
	// Caller calls tools over HTTP.
	Caller string `json:"caller"`
}

// AddressLength is that of a session's address.
const AddressLength = 10

// Address returns what leads to the session in a link. It is no secret, and goes with the viewer's token to a session that
// takes over the links.
func (i Info) Address() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(i.Tokens.Viewer)))[:AddressLength]
}

func newInfo(name, project string) Info {
	return Info{
		Format: Format, ID: uuid.NewString(), Name: name, Project: project,
		Tokens: Tokens{Owner: rand.Text(), Viewer: rand.Text(), Caller: rand.Text()},
	}
}

func readInfo(dir string) (Info, error) {
	path := filepath.Join(dir, infoFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Info{}, damaged(dir, infoFile+" is missing")
	}
	if err != nil {
		return Info{}, err
	}
	info := Info{Name: filepath.Base(dir)}
	err = json.Unmarshal(data, &info)
	// The format goes first, since a newer one may well not decode.
	if info.Format > Format {
		return Info{}, newerFormat(path, info.Format)
	}
	if err != nil {
		return Info{}, damaged(path, err)
	}
	if t := info.Tokens; uuid.Validate(info.ID) != nil || t.Owner == "" || t.Viewer == "" || t.Caller == "" {
		return Info{}, damaged(path, "its id or a token is missing")
	}
	return info, nil
}

func writeInfo(dir string, info Info) error {
	info.Format = Format
	data, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, infoFile), append(data, '\n'), 0o600)
}

func newerFormat(path string, format int) error {
	return fmt.Errorf("%s was written by a newer Easel (format %d; this one reads up to %d), and was left as it is: "+
		"upgrade Easel to open it", path, format, Format)
}

func damaged(path string, why any) error {
	return fmt.Errorf("%s is damaged (%v), and was left as it is: restore it from a backup, or delete the session with "+
		"`easel sessions rm`", path, why)
}
