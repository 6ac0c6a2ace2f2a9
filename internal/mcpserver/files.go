package mcpserver

import (
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// checkFiles looks at the images and data that a call names, before anything is committed, and reports on its sources.
func (c *call) checkFiles(images []string, data []surface.Data) ([]tables.Report, error) {
	for _, path := range images {
		if err := c.desk.Folders().CheckImage(path); err != nil {
			return nil, err
		}
	}
	return c.desk.Tables().Check(data)
}

// newImages leaves out the files that were named before, so that one which is gone blocks no update.
func newImages(before, after surface.Tree) (paths []string) {
	named := after.ImageFiles()
	if len(named) == 0 {
		return nil
	}
	known := before.ImageFiles()
	for key, path := range named {
		if known[key] != path {
			paths = append(paths, path)
		}
	}
	return paths
}
