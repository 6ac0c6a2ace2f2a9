package surface

// A Reply is an agent's answer to one of the user's comments.
type Reply struct {
	Comment, Text string
	// Resolved, if it is set, says whether the comment has been dealt with.
	Resolved *bool
}

var replyRecord = record{name: "reply", finish: finishReply, fields: []field{
	{name: "comment", shape: nameShape, required: true, aliases: "id comment_id thread thread_id reply_to to"},
	{name: "text", shape: textShape, aliases: "reply body content message answer"},
	{name: "resolved", shape: boolShape, aliases: "resolve done addressed"},
}}

func finishReply(r *reader, at string, o object) {
	if o.text("text") == "" && o["resolved"] == nil {
		r.refuse(at, `needs "text" or "resolved"`)
	}
}

func repliesOf(list []object) (replies []Reply) {
	for _, o := range list {
		reply := Reply{Comment: o.text("comment"), Text: o.text("text")}
		if resolved, given := o["resolved"].(bool); given {
			reply.Resolved = &resolved
		}
		replies = append(replies, reply)
	}
	return replies
}
