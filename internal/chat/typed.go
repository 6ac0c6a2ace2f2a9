package chat

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
)

// The limits of a message's images.
const (
	maxImages         = 8
	maxImageBytes     = 10 << 20
	maxThumbnailBytes = 32 << 10
)

// Say takes what the user typed: a message for the agent, or a slash command. It takes effect once for each request id.
func (c *Chat) Say(request string, p page.Prompt) error {
	typed := session.Typed{Text: p.Text}
	if err := c.attach(&typed, p.Images); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	name, _ := exthost.SplitCommand(p.Text)
	if slices.ContainsFunc(c.commands, func(own acp.Command) bool { return own.Name == name }) {
		typed.Command = true
		return c.session.Say(request, typed)
	}
	// Until the agent has said which commands it has, any may be one. Other text may begin with a slash, as a path does.
	typed.Command = c.commands == nil && commandLike().MatchString(name)
	return c.host.Say(request, typed)
}

var commandLike = lazy.Regexp(`^[\w:-]+$`)

// attach saves images in the workspace, where they outlast a restart and an agent that takes none can read them.
func (c *Chat) attach(typed *session.Typed, images []page.PastedImage) error {
	if len(images) > maxImages {
		return fault.New(fault.LimitExceeded, "A message takes at most %d images.", maxImages)
	}
	files, size := make([][]byte, len(images)), 0
	dir := filepath.Join(c.host.Extensions.Scopes().Workspace(), "attachments")
	for i, image := range images {
		name := fmt.Sprintf("%.100s", cmp.Or(image.Name, "image"))
		data, err := base64.StdEncoding.DecodeString(image.Data)
		format := strings.TrimPrefix(http.DetectContentType(data), "image/")
		if err != nil || !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format) {
			return fault.New(fault.InvalidArgument, "%q is not a PNG, JPEG, GIF or WebP image.", name)
		}
		if size += len(data); size > maxImageBytes {
			return fault.New(fault.LimitExceeded, "The images of a message may be at most %d MiB together.", maxImageBytes>>20)
		}
		if len(image.Thumbnail) > maxThumbnailBytes || !strings.HasPrefix(image.Thumbnail, "data:image/") {
			image.Thumbnail = ""
		}
		sum := sha256.Sum256(data)
		files[i] = data
		typed.Images = append(typed.Images, session.Image{Name: name, Thumbnail: image.Thumbnail})
		typed.Files = append(typed.Files, filepath.Join(dir, fmt.Sprintf("image-%x.%s", sum[:8], format)))
	}
	for i, data := range files {
		if err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(typed.Files[i], data, 0o600)); err != nil {
			return fmt.Errorf("save the image: %w", err)
		}
	}
	return nil
}
