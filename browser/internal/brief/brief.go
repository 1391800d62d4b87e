// Package brief writes outcomes as plain text, for a model to read: a map of a page that has loaded, and
// else each change once. It works on lines as data, and asks the page nothing.
package brief

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/outline"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/schema"
)

// Reader is what the reader of one browser's replies has been told. Its zero value has been told nothing.
type Reader struct {
	// visits holds what each address had when it was last loaded.
	visits     map[string]visit
	url, title string
	// seen holds the lines of earlier first looks, each with the address at which it was first shown.
	seen map[uint64]string
	// isSeen holds the lines of this page that were folded, and those that its skim left out and that were shown since.
	isSeen map[uint64]bool
	// knowsNames is set once the reader has been told to aim by name at what it has seen before.
	knowsNames bool
}

// News is what has happened to the page.
type News struct {
	// Page holds all the lines of a document that has loaded, and Edits what changed in it after that.
	Page  []Line
	Edits []Edit
}

// Reply is all that a reply tells. The secrets in its outcome are masked.
type Reply struct {
	schema.Outcome
	Caused, Meanwhile News
	// IsNew says that the reader has yet to learn the browser's id.
	IsNew bool
	// Typed says that the action set fields to values which the reader gave.
	Typed bool
	// wasOpened says that the caller asked for this address, and so wants the page and not its changes.
	wasOpened bool
}

const maxTitle, leastSiteName = 80, 10

// typing is what an action did to fields.
type typing int

const (
	notTyped typing = iota
	typedOtherwise
	// typedAsGiven says that the reader knows the new values.
	typedAsGiven
)

func (r Reply) typing() typing {
	switch {
	case !r.Typed:
		return notTyped
	case r.OK && r.Value == nil:
		return typedAsGiven
	}
	return typedOtherwise
}

// OfOpened is the reply to a load. Whatever an outcome has under the same name is carried over.
func OfOpened(opened schema.Opened, isNew bool) Reply {
	reply := Reply{Outcome: schema.Outcome{OK: true, Changed: true}, IsNew: isNew}
	_ = json.Unmarshal([]byte(plain.JSON(opened)), &reply.Outcome) // one name has one type
	reply.wasOpened = true
	if opened.UserStorage {
		reply.Message += " This is the user's own browser, with their logins."
	}
	if opened.ScriptedInput {
		reply.Message += " Its input is made by script, which a page may ignore."
	}
	return reply
}

// Write returns the reply's text, and takes the reader to have read it.
func (r *Reader) Write(reply Reply) string {
	texts := append([]string{status(reply.Outcome)}, r.place(reply.Outcome)...)
	if reply.IsNew {
		texts = append(texts, "browser: "+reply.Browser)
	}
	if reply.wasOpened {
		delete(r.visits, addressOf(reply.URL))
	}
	// What came earlier on a page that has since been left has no numbers worth giving.
	var earlier []string
	if reply.Caused.Page == nil {
		earlier = r.tell(reply.Meanwhile, reply.URL, meanwhileSize, notTyped)
	} else {
		earlier = new(Reader).changes(reply.Meanwhile.Edits, meanwhileSize/2, notTyped)
	}
	caused := r.tell(reply.Caused, reply.URL, diffSize, reply.typing())
	texts = append(append(texts, caused...), facts(reply.Outcome)...)
	if len(earlier) > 0 {
		texts = append(append(texts, "meanwhile:"), earlier...)
	}
	return strings.Join(texts, "\n")
}

// Refusal writes a refusal that has no news of the page.
func Refusal(outcome schema.Outcome) string { return status(outcome) }

func (r *Reader) tell(news News, url string, room int, typed typing) (texts []string) {
	if news.Page != nil {
		texts = r.firstLook(news.Page, url)
	}
	return append(texts, r.changes(news.Edits, room, typed)...)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// quoted writes words of the page's that are not in its outline.
func quoted(text string, most int) string {
	return plain.JSON(outline.Defuse(runes.Shorten(text, most)))
}

func status(outcome schema.Outcome) string {
	switch {
	case !outcome.OK:
		return fmt.Sprintf("refused %s: %s", outcome.Reason, oneLine(outcome.Message))
	case outcome.Pending:
		return "pending"
	case outcome.Changed:
		return "ok"
	}
	return "unchanged"
}

func (r *Reader) place(outcome schema.Outcome) []string {
	if outcome.URL == r.url && outcome.Title == r.title && outcome.Status == 0 {
		return nil
	}
	title := withoutSiteName(outcome.Title, r.title)
	r.url, r.title = outcome.URL, outcome.Title
	text := fmt.Sprintf("at %s %s", strings.Join(strings.Fields(outcome.URL), "%20"), quoted(title, maxTitle))
	if outcome.Status != 0 {
		text += " " + strconv.Itoa(outcome.Status)
	}
	return []string{text}
}

var siteName = lazy.Regexp(`^ [-–—|·] `)

// withoutSiteName leaves out a long end that a title shares with the one before it.
func withoutSiteName(title, before string) string {
	for i := 1; i+leastSiteName <= len(title); i++ {
		if rest := title[i:]; siteName().MatchString(rest) && strings.HasSuffix(before, rest) {
			return title[:i] + "…"
		}
	}
	return title
}
