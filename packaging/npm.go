package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"strings"
)

const npmName = "@" + owner + "/easel"

// writeNPM writes a package for each binary, and the launcher. npm installs the one of the launcher's optional
// dependencies that fits the machine, so no script has to run.
func (r release) writeNPM() error {
	optional := map[string]string{}
	for _, b := range r.binaries {
		system, cpu := b.nodePlatform()
		name := npmName + "-" + system + "-" + cpu
		optional[name] = r.Version
		err := r.writeTarball(name, object{
			"description":     "Easel's binary for " + system + " on " + cpu + ". Install " + npmName + " instead.",
			"os":              []string{system},
			"cpu":             []string{cpu},
			"preferUnplugged": true, // Yarn would otherwise keep the binary in a zip file
		}, append(licenses(), member{name: "bin/" + b.Name, mode: 0o755, source: b.Path}))
		if err != nil {
			return err
		}
	}
	return r.writeTarball(npmName, object{
		"description":          description,
		"keywords":             []string{"mcp", "mcp-server", "canvas", "coding-agent"},
		"mcpName":              registryName,
		"type":                 "module",
		"bin":                  object{"easel": "easel.js"},
		"engines":              object{"node": ">=20"},
		"optionalDependencies": optional,
	}, []member{
		{name: "easel.js", mode: 0o755, source: "packaging/npm/easel.js"},
		{name: "README.md", mode: 0o644, source: "packaging/npm/README.md"},
		{name: "LICENSE", mode: 0o644, source: "LICENSE"},
	})
}

// writeTarball writes a package under the file name that `npm pack` would give it. Fields go into its package.json.
func (r release) writeTarball(name string, fields object, members []member) error {
	manifest := object{
		"name": name, "version": r.Version, "license": license, "homepage": homepage,
		"repository":    object{"type": "git", "url": "git+" + homepage + ".git"},
		"publishConfig": object{"access": "public"},
	}
	maps.Copy(manifest, fields)

	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, m := range append([]member{{name: "package.json", mode: 0o644, value: manifest}}, members...) {
		data, err := m.content()
		if err != nil {
			return err
		}
		header := &tar.Header{Name: "package/" + m.name, Mode: int64(m.mode), Size: int64(len(data)), ModTime: packedAt()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressed.Close()); err != nil {
		return err
	}
	return save(strings.NewReplacer("@", "", "/", "-").Replace(name)+"-"+r.Version+".tgz", out.Bytes())
}
