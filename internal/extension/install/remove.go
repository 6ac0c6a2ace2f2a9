package install

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/realpath"
)

// Remove deletes an extension with its data, and all that the user decided about it. Of a link it
// deletes only the link. It refuses a git checkout, which may hold work that is nowhere else.
func Remove(home, copilotHome string, f discover.Folder) error {
	dir, data := f.Dir, projectData(copilotHome, f)
	unlock, err := lock(home)
	if err != nil {
		return err
	}
	defer unlock()
	info, err := os.Lstat(dir)
	linked := err == nil && !info.IsDir()
	if !linked && exists(filepath.Join(dir, ".git")) {
		return fault.New(fault.InvalidArgument, "%s is a git checkout, which Easel never deletes. Disable it, or delete it yourself.", dir)
	}
	// Trust and grants go first. A disabled extension stays so until nothing of it is left.
	trust := discover.TrustStore{Home: home}
	target, err := realpath.Of(dir)
	if err == nil {
		err = trust.Update(func(c *discover.Consent) { *c = discover.Consent{Disabled: c.Disabled || !linked} }, target)
	}
	if err == nil {
		err = os.RemoveAll(dir)
	}
	if err == nil && !linked {
		err = removeProjectData(data)
	}
	if err != nil {
		return fmt.Errorf("remove %s: %w", filepath.Base(dir), err)
	}
	if linked {
		return nil // its target may be an extension in another scope
	}
	_ = os.Remove(receiptPath(home, dir)) // there is none unless Easel installed it
	return trust.Forget(target)
}
