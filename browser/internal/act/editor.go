package act

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
)

// An editor keeps its own selection, and may draw only part of its text, so it is moved by its keys.
const keySelectAll = "ControlOrMeta+a"

var keyToEnd = map[bool]string{true: "Meta+ArrowDown", false: "Control+End"}[runtime.GOOS == "darwin"]

// way is a means of giving a field the text. It reports whether the field took it up.
type way func(c tab.Call) (bool, error)

func (t *typist) byKeys(c tab.Call) (bool, error)      { return true, t.typeKeys(c) }
func (t *typist) byInsertion(c tab.Call) (bool, error) { return true, sendText(c, t.text) }

// byPaste is the one input that editors neither indent nor complete. The clipboard is left alone.
func (t *typist) byPaste(c tab.Call) (bool, error) { return t.paste(c, false) }

// byParagraphs is for a rich editor that drops the empty lines of plain text. One that takes pastes may
// read an insertion of several lines as a bare Enter, so only the others get that.
func (t *typist) byParagraphs(c tab.Call) (bool, error) {
	if taken, err := t.paste(c, true); taken || err != nil {
		return taken, err
	}
	return t.byInsertion(c)
}

func (t *typist) paste(c tab.Call, asParagraphs bool) (bool, error) {
	taken, err := tab.Ask(c.Ctx, t.frames[0], pagewire.Paste, pagewire.PasteParams{Text: t.text, AsParagraphs: asParagraphs})
	c.SetDelivered(c.Delivered() || taken)
	return taken, err
}

// ways lists how the text can be given, best first.
func (t *typist) ways() (ways []way) {
	surface := t.first.Surface
	if t.pace != nil || surface == pagewire.Stream {
		ways = append(ways, t.byKeys)
	}
	switch {
	case surface == pagewire.Plain:
		return append(ways, t.byInsertion)
	case surface == pagewire.Editable && !strings.Contains(t.text, "\n"):
		// A pasted address would become a link on the old text.
		return append(ways, t.byInsertion, t.byPaste)
	case surface == pagewire.Editable:
		return append(ways, t.byPaste, t.byParagraphs)
	}
	return append(ways, t.byPaste, t.byInsertion)
}

// tryWays gives the text, and gives it again in another way for as long as the field embellishes it.
func (t *typist) tryWays(c tab.Call) error {
	ways := t.ways()
	for i, give := range ways {
		taken, err := give(c)
		if c = c.Excusing(0); err == nil && !taken {
			continue
		}
		if err != nil || i == len(ways)-1 || !t.isEmbellished(c) {
			return err
		}
		if err := t.selectAll(c); err != nil {
			return err
		}
	}
	// A paste that was not taken has left the text selected.
	return sendKey(c, keyToEnd)
}

// isEmbellished reports a field that has the text with indentation or brackets of its own.
func (t *typist) isEmbellished(c tab.Call) bool {
	if t.place != pagewire.Replacing || !t.target.Facts.Multiline || t.first.Surface == pagewire.Stream || c.NextFrame() != nil {
		return false
	}
	back := t.readBack(c)
	return len(back.fields.Values) == 1 && back.fields.Focused && back.judge() != kept && isWithin(t.text, back.held())
}

// isWithin reports whether held has all of a text in order, white space aside.
func isWithin(text, held string) bool {
	for _, char := range strings.Join(strings.Fields(text), "") {
		var found bool
		if _, held, found = strings.Cut(held, string(char)); !found {
			return false
		}
	}
	return true
}

// prepareEditor does by keys what the page script cannot do for an editor: select all, or go to the end.
func (t *typist) prepareEditor(c tab.Call) error {
	switch surface := t.first.Surface; {
	case surface == pagewire.Painted && t.place == pagewire.Replacing:
		return t.selectAll(c)
	case surface == pagewire.Painted && t.place == pagewire.AtEnd:
		whole, err := t.wholeText(c)
		t.first.Held = *cmp.Or(whole, &t.first.Held)
		return err
	case surface == pagewire.Editable && t.place == pagewire.AtEnd:
		return cmp.Or(sendKey(c, keyToEnd), c.NextFrame())
	}
	return nil
}

func (t *typist) selectAll(c tab.Call) error {
	if t.first.Surface == pagewire.Painted {
		return cmp.Or(sendKey(c, keySelectAll), c.NextFrame())
	}
	// Typing that starts afresh selects what the field holds.
	t.frames = nil
	_, err := t.focusedField(c, 0)
	return err
}

// wholeText asks the focused editor for all of its text, drawn or not, and leaves the caret at the end.
func (t *typist) wholeText(c tab.Call) (*string, error) {
	if err := cmp.Or(sendKey(c, keySelectAll), c.NextFrame()); err != nil {
		return nil, err
	}
	copied, err := tab.Get(c.Ctx, t.frames[0], pagewire.Copy)
	return copied.Text, cmp.Or(err, sendKey(c, keyToEnd), c.NextFrame())
}

// readBack gathers what the fields that got the text hold now.
func (t *typist) readBack(c tab.Call) readBack {
	back := readBack{text: t.text, multiline: t.target.Facts.Multiline, fields: pagewire.Typed{Password: t.target.Facts.Password}}
	if t.place != pagewire.Replacing {
		back.before = &t.first
	}
	for _, in := range t.frames {
		if got, err := tab.Get(c.Ctx, in, pagewire.ReadBack); err == nil {
			got.Values, got.Password = append(back.fields.Values, got.Values...), got.Password || back.fields.Password
			back.fields = got
		}
	}
	isPainted := t.first.Surface == pagewire.Painted && t.place != pagewire.AtCaret
	isPartDrawn := t.first.Surface == pagewire.Editable && t.place == pagewire.Replacing && back.fields.Overflows && back.judge() != kept
	if len(back.fields.Values) == 1 && back.fields.Focused && (isPainted || isPartDrawn) {
		if whole, _ := t.wholeText(c); whole != nil && (isPainted || len(*whole) > len(back.held())) {
			back.fields.Values[0] = *whole
		}
	}
	return back
}
