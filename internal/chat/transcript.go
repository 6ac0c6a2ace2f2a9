package chat

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
)

// checkpointInterval is how much of a streaming text a crash can lose.
const checkpointInterval = time.Second

// A transcript holds the entries that are still changing. Its methods are the chat's, whose mutex the caller holds.
type transcript struct {
	// replaying is set from resuming until the first prompt, and replayed counts the updates in that time. They
	// are history, which the timeline has already unless importing is set.
	replaying, importing bool
	replayed             int

	text      *stream
	tools     map[string]*tool
	questions map[int64]*question
	// dialogs cancel the agent's own questions.
	dialogs []context.CancelFunc
	// plan is the seq of this turn's.
	plan int64
	// announced is closed and replaced whenever the agent announces a call of one of Easel's tools.
	announced chan struct{}
}

func newTranscript() transcript {
	return transcript{tools: map[string]*tool{}, questions: map[int64]*question{}, announced: make(chan struct{})}
}

// A stream is a text that is still coming.
type stream struct {
	speaker   acp.Speaker
	messageID string
	text      strings.Builder
	// seq is 0 until there is something to show.
	seq int64
	// stored is the length of the text at the last checkpoint.
	stored int
	timer  *time.Timer
}

func (s *stream) entry() session.Entry {
	if s.speaker == acp.Thinking {
		return session.Entry{Kind: kindThought, Seq: s.seq, Text: s.text.String()}
	}
	return session.Entry{Kind: kindReply, Seq: s.seq, Text: s.text.String()}
}

// A listener is the chat as one process of its agent sees it.
type listener struct {
	*Chat
	conn *connection
}

// about reports whether the agent's id is that of the present conversation, and the process still counts.
func (l listener) about(id string) bool {
	return l.conn.alive.Err() == nil && id == cmp.Or(l.conversation.ID, id)
}

func (l listener) Update(u acp.Update) {
	c := l.Chat
	c.mu.Lock()
	defer c.mu.Unlock()
	if !l.about(u.Conversation) {
		return
	}
	switch news := u.News.(type) {
	case acp.Chunk, acp.ToolNews, acp.Plan:
		if c.replaying {
			c.replayed++
			if !c.importing {
				return
			}
			if c.conversation.Unread {
				c.conversation.Unread = false
				c.warn(c.save())
			}
		}
		c.responded()
		c.transcribe(news)
		return
	case acp.Notice:
		if news.Text != "" && !c.replaying {
			level := map[string]string{"warning": session.Warning, "error": session.Error}[news.Severity]
			c.notify(cmp.Or(level, session.Info), c.agentName(), clip(news.Text, maxTextBytes))
		}
		return
	case acp.Commands:
		c.commands = news
	case acp.Options:
		c.settings = acp.Merge(c.settings, news)
	case acp.CurrentMode:
		c.setCurrent(func(s acp.Setting) bool { return s.Category == acp.Mode }, string(news))
	case acp.Title:
		c.conversation.Title = cmp.Or(titleOf(string(news)), c.conversation.Title)
	case acp.Usage:
		if news.Cost == nil && c.usage != nil {
			news.Cost = c.usage.Cost
		}
		c.usage = &news
		c.emit("session.usage_info", object{"currentTokens": news.Used, "tokenLimit": news.Size})
	default:
		return
	}
	c.publish()
}

func (c *Chat) transcribe(news any) {
	switch news := news.(type) {
	case acp.Chunk:
		c.write(news)
	case acp.ToolNews:
		c.track(news)
	case acp.Plan:
		if c.plan == 0 {
			c.endText(false)
		}
		if c.plan != 0 || len(news.Steps) > 0 {
			c.plan = c.record(session.Entry{Kind: kindPlan, Seq: c.plan, Data: jsonx.Marshal(news)})
		}
	}
}

func (c *Chat) write(chunk acp.Chunk) {
	if chunk.Text == "" || chunk.Speaker == acp.User && !c.replaying {
		return
	}
	if s := c.text; s == nil || s.speaker != chunk.Speaker || s.messageID != chunk.MessageID {
		c.endText(false)
		c.text = &stream{speaker: chunk.Speaker, messageID: chunk.MessageID}
	}
	s := c.text
	s.text.WriteString(chunk.Text)
	switch {
	case s.speaker == acp.User:
		return
	case s.seq != 0:
		c.session.Extend(s.seq, s.text.String())
	case strings.TrimSpace(chunk.Text) == "":
		return
	default:
		e := s.entry()
		e.Live = true
		s.seq, chunk.Text = c.session.Show(e), e.Text
		s.timer = safe.AfterFunc(checkpointInterval, func() { c.checkpoint(s) })
		c.emitText(s, "assistant.message_start", "", object{})
	}
	c.emitText(s, "assistant.message_delta", "assistant.reasoning_delta", object{"deltaContent": chunk.Text})
}

// emitText sends extensions the event for a reply, or the one for a thought.
func (c *Chat) emitText(s *stream, ofReply, ofThought string, data object) {
	eventType, key := ofReply, "messageId"
	if s.speaker == acp.Thinking {
		eventType, key = ofThought, "reasoningId"
	}
	if eventType != "" && !c.replaying {
		data[key] = strconv.FormatInt(s.seq, 10)
		c.emit(eventType, data)
	}
}

// checkpoint stores a text that has grown, and ends one outside a turn that has not, since nothing else would.
func (c *Chat) checkpoint(s *stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.text != s:
		return
	case s.text.Len() > s.stored:
		s.stored = s.text.Len()
		_ = c.session.Checkpoint(s.seq) // endText tries again, and says if that fails
	case c.active == nil:
		c.endText(false)
		return
	}
	s.timer.Reset(checkpointInterval)
}

func (c *Chat) endText(interrupted bool) {
	s := c.text
	c.text = nil
	switch {
	case s == nil:
	case s.speaker == acp.User:
		if words := usersWords(s.text.String()); words != "" {
			c.record(session.Past(words))
		}
		c.plan = 0
	case s.seq != 0:
		s.timer.Stop()
		e := s.entry()
		e.Interrupted = interrupted
		c.record(e)
		c.emitText(s, "assistant.message", "assistant.reasoning", object{"content": e.Text})
	}
}

// added matches the blocks that Easel or an agent adds to a prompt, also when a title has cut one short.
var added = lazy.Regexp(`(?s)<easel_instructions\b.*?(</easel_instructions>|$)|<extension_context\b.*?(</extension_context>|$)|` +
	`<canvases>.*?(</canvases>|$)|<session_context>.*?(</session_context>|$)`)

// usersWords returns what the user wrote in a prompt that the agent has kept.
func usersWords(prompt string) string { return strings.TrimSpace(added().ReplaceAllString(prompt, "")) }

// endLive ends every entry that is live, as a turn ends.
func (c *Chat) endLive(interrupted bool) {
	c.endText(interrupted)
	c.closeQuestions()
	c.cancelDialogs()
	for _, t := range c.tools {
		if !t.Done() {
			e := c.toolEntry(t)
			e.Live, e.Interrupted = false, true
			c.record(e)
			c.afterTool(t)
		}
	}
	clear(c.tools)
	c.plan = 0
}

// record stores an entry and returns its seq. What the agent has said cannot be refused, so it is shown in any case.
func (c *Chat) record(e session.Entry) int64 {
	seq, err := c.session.Record(e)
	if err != nil {
		c.warn(err)
		return c.session.Show(e)
	}
	return seq
}

// warn tells the user that something could not be stored, unless that is the last thing it has said. The caller holds c.mu.
func (c *Chat) warn(err error) {
	if err != nil && err.Error() != c.warned {
		c.warned = err.Error()
		c.session.Notify(session.Notice{Level: session.Error, Text: "Easel could not " + c.warned, Ephemeral: true})
	}
}

func (c *Chat) notify(level, from, text string) {
	c.session.Notify(session.Notice{Level: level, From: from, Text: text})
}
