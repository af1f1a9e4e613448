package channel

import (
	"regexp"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/text"
)

// style is one service's markup. Everything but a link's address goes through escape.
type style struct {
	limit  int // bytes
	bold   string
	escape func(string) string
	link   func(notice.Link) string
}

const zeroWidth = "\u200b"

var (
	mention = regexp.MustCompile(`(^|[^\pL\pN/])@([\pL\pN_])`)
	webLink = regexp.MustCompile("(?i)\\b(?:[a-z][a-z0-9+.-]*://|www\\.)[^\\s`]*[^\\s`.,;]")

	entities   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	brackets   = strings.NewReplacer("<", "<"+zeroWidth, "](", "]"+zeroWidth+"(")
	backslash  = strings.NewReplacer(`\`, `\\`, "*", `\*`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "__", `\_\_`)
	inAddress  = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", " ", "%20", "(", "%28", ")", "%29", "\n", "")
	noBacktick = strings.NewReplacer("`", "'")
)

// unmention breaks @here and its like, which several services act on even in plain text.
func unmention(text string) string {
	return mention.ReplaceAllString(noBacktick.Replace(text), "${1}@"+zeroWidth+"${2}")
}

// quotingLinks puts each URL in a code span, where no service makes it a link, and escapes the rest.
func quotingLinks(escape, inCode func(string) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		end := 0
		for _, match := range webLink.FindAllStringIndex(text, -1) {
			out.WriteString(escape(text[end:match[0]]) + "`" + inCode(text[match[0]:match[1]]) + "`")
			end = match[1]
		}
		return out.String() + escape(text[end:])
	}
}

func slackText(text string) string {
	return strings.ReplaceAll(entities.Replace(unmention(text)), "](", "]"+zeroWidth+"(")
}

func plainText(text string) string { return brackets.Replace(unmention(text)) }

func angleLink(l notice.Link) string {
	return "<" + entities.Replace(inAddress.Replace(l.URL)) + "|" + l.Label + ">"
}
func plainLink(l notice.Link) string { return l.Label + ": " + inAddress.Replace(l.URL) }

var (
	slackStyle = style{limit: 3800, bold: "*", escape: slackText, link: angleLink}

	googleChatStyle = style{limit: 4000, bold: "*", escape: quotingLinks(plainText, plainText),
		link: func(l notice.Link) string { return "<" + inAddress.Replace(l.URL) + "|" + l.Label + ">" }}

	markdownStyle = style{limit: 8000, bold: "**",
		escape: quotingLinks(func(content string) string { return backslash.Replace(plainText(content)) }, plainText),
		link:   func(l notice.Link) string { return "[" + l.Label + "](" + inAddress.Replace(l.URL) + ")" }}

	plainStyle = style{limit: 3500, escape: plainText, link: plainLink}

	terminalStyle = style{limit: 1 << 20, escape: text.Line, link: plainLink}
)

func (s style) limitedTo(limit int) style {
	s.limit = limit
	return s
}

func (s style) line(line notice.Line) string {
	var parts []string
	if line.Bold != "" {
		parts = append(parts, s.bold+s.escape(text.Line(line.Bold))+s.bold)
	}
	if line.Text != "" {
		parts = append(parts, s.escape(text.Line(line.Text)))
	}
	for _, link := range line.Links {
		parts = append(parts, s.link(link))
	}
	return strings.Join(parts, " ")
}

func (s style) render(message notice.Message) string {
	lines, _ := s.fit(message)
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = s.line(line)
	}
	return strings.Join(rendered, "\n")
}

// fit keeps the lines that there is room for, counts them, and adds one that says what it left out.
func (s style) fit(message notice.Message) (lines []notice.Line, shown int) {
	used := 0
	for i, line := range message.Lines {
		room := s.limit - used - 1
		after := len(message.Lines) - i - 1
		if after > 0 && message.Omitted != nil {
			room -= len(s.line(message.Omitted(after))) + 1
		}
		if i == 0 {
			line = s.shorten(line, room) // the first line is always sent
		} else if len(s.line(line)) > room {
			break
		}
		lines, used = append(lines, line), used+len(s.line(line))+1
	}
	shown = len(lines)
	if shown < len(message.Lines) && message.Omitted != nil {
		lines = append(lines, message.Omitted(len(message.Lines)-shown))
	}
	return lines, shown
}

func (s style) shorten(line notice.Line, room int) notice.Line {
	const shortest, boldKept = 20, 400 // bytes; a headline gives way only after the text
	for len(s.line(line)) > room && len(line.Text)+len(line.Bold) > shortest {
		line.Bold = text.Clip(line.Bold, max(len(line.Bold)*3/4, min(len(line.Text), boldKept)))
		line.Text = text.Clip(line.Text, len(line.Text)*3/4)
	}
	return line
}
