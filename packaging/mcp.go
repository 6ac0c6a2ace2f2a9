package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// registryName is Easel's name in the MCP registry, which also looks for it in the npm package.
const registryName = "io.github." + owner + "/easel"

// writeMCP writes the bundle and server.json. One bundle serves every platform, since an entry in the registry cannot
// say which platform a file is for.
func (r release) writeMCP() error {
	bundle, err := zipped(r.bundleMembers())
	if err != nil {
		return err
	}
	name := "easel_" + r.Version + ".mcpb"
	if err := save(name, bundle); err != nil {
		return err
	}
	stdio := object{"type": "stdio"}
	entry, err := member{value: object{
		"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":    registryName, "title": "Easel", "description": description, "version": r.Version,
		"repository": object{"url": homepage, "source": "github"},
		"packages": []object{{
			"registryType": "npm", "identifier": npmName, "version": r.Version, "transport": stdio,
			"packageArguments": []object{{"type": "positional", "value": "mcp"}},
		}, {
			"registryType": "mcpb", "identifier": homepage + "/releases/download/" + r.Tag + "/" + name, "transport": stdio,
			"fileSha256": fmt.Sprintf("%x", sha256.Sum256(bundle)),
		}},
	}}.content()
	if err != nil {
		return err
	}
	return save("server.json", entry)
}

func (r release) bundleMembers() []member {
	const script = "server/easel.sh"
	// A desktop client starts a server in no project, so the user names one.
	args := []string{"mcp", "--dir", "${user_config.folder}"}
	config := object{"command": "/bin/sh", "args": append([]string{"${__dirname}/" + script}, args...)}
	members := append(licenses(), member{name: script, mode: 0o755, source: "packaging/bundle.sh"})
	var systems []string
	for _, b := range r.binaries {
		system, _ := b.nodePlatform()
		name := "server/" + b.OS + "-" + b.Arch + "/" + b.Name
		if b.OS == "windows" {
			// No script chooses there. The amd64 binary comes first, and Windows on Arm runs it too.
			if slices.Contains(systems, system) {
				continue
			}
			config["platform_overrides"] = object{system: object{"command": "${__dirname}/" + name, "args": args}}
		}
		members, systems = append(members, member{name: name, mode: 0o755, source: b.Path}), append(systems, system)
	}
	return append(members, member{name: "manifest.json", mode: 0o644, value: object{
		"manifest_version": "0.3",
		"name":             "easel", "display_name": "Easel", "description": description, "version": r.Version,
		"author": object{"name": "The Easel authors"}, "license": license, "homepage": homepage,
		"repository":      object{"type": "git", "url": homepage + ".git"},
		"server":          object{"type": "binary", "entry_point": script, "mcp_config": config},
		"tools_generated": true,
		"compatibility":   object{"platforms": slices.Compact(systems)},
		"user_config": object{"folder": object{
			"type": "directory", "title": "Project folder", "required": true,
			"description": "The folder whose files the agent may show on the canvas",
		}},
	}})
}

func zipped(members []member) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range members {
		data, err := m.content()
		if err != nil {
			return nil, err
		}
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: packedAt()}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
