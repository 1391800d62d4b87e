package show

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

var errTakenOver = fail.Refuse("taken_over", "A person has taken over this browser. browser.show with wait returns when they press Done, and browser.hide takes it back.")

// handover is a time in which the browser is the person's. Once closed it is kept until the agent has
// waited for it or acts again, as the person may be quicker than the wait.
type handover struct {
	request string
	// done is closed when the person presses Done.
	done chan struct{}
	// before are the tabs that were open as it began.
	before []*tab.Tab
	// early is what the caller had not been told of each tab by then.
	early map[*tab.Tab]read.Edits
}

func (h *handover) isOpen() bool {
	if h == nil {
		return false
	}
	select {
	case <-h.done:
		return false
	default:
		return true
	}
}

func (s *session) isTakenOver() (is bool) {
	s.locked(func() { is = s.handover.isOpen() })
	return is
}

// begin reports whether it opened a handover, or else found one open.
func (s *session) begin() (isNew bool) {
	tabs := s.tabs()
	s.locked(func() {
		if isNew = !s.handover.isOpen(); isNew {
			s.handover = &handover{done: make(chan struct{}), before: tabs, early: map[*tab.Tab]read.Edits{}}
		}
		s.attends = true
	})
	return isNew
}

// takeOver is the person's own doing.
func (s *session) takeOver() {
	if s.begin() {
		s.steps.add(live.Step{Verb: "You took over", State: "person"})
	}
}

// handOver is the agent's. With no request, it joins a handover that it has yet to hear the end of.
func (s *session) handOver(c tab.Call, request string) {
	var joins bool
	if s.locked(func() { joins = request == "" && s.handover != nil }); joins {
		return
	}
	// This gives a page that the caller has never read a state to compare with.
	var early read.Changes
	if c.Tab.State().Dialog == nil {
		early, _ = read.News(c, false, false)
	}
	s.follow()
	front, isNew := s.lastUsed(), s.begin()
	request = s.hide(request)
	s.locked(func() {
		if isNew {
			s.front = front
		}
		s.handover.request, s.handover.early[c.Tab] = request, append(s.handover.early[c.Tab], early.Edits...)
	})
	s.steps.add(live.Step{Verb: "Handed to you", Outcome: request, State: "person"})
}

func (s *session) handBack(ctx context.Context) {
	if !s.isTakenOver() {
		return
	}
	s.release(ctx)
	s.steps.add(live.Step{Verb: "You handed back", State: "person"})
	s.locked(func() { close(s.handover.done) })
}

// Await ends browser.show with wait. It takes no turn on the tab until the person is done, so that
// other calls are answered meanwhile.
func Await(ctx context.Context, t *tab.Tab, showing schema.Showing, timeoutMs int) (any, error) {
	errHidden := schema.Errorf(schema.Cancelled, "the live view ended before the person pressed Done")
	s := sessionOf(t)
	if s == nil {
		return nil, errHidden
	}
	var awaited *handover
	if s.locked(func() { awaited = s.handover }); awaited == nil {
		return nil, schema.Errorf(schema.Cancelled, "the person is done, and another call has been told so")
	}
	limit := cmp.Or(time.Duration(timeoutMs)*time.Millisecond, timeouts.Person)
	select {
	case <-awaited.done:
	case <-s.ended:
		return nil, errHidden
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(limit):
		return nil, schema.Errorf(schema.Timeout, "the person has not pressed Done in %s, and still has the browser; wait again, or take it back with browser.hide", limit)
	}
	return t.Enqueue(tab.Task{Run: func(c tab.Call) (any, error) { return s.tellDone(c, awaited, showing), nil }})(ctx)
}

// tellDone says what the person has left.
func (s *session) tellDone(c tab.Call, over *handover, showing schema.Showing) schema.Showing {
	var edits read.Edits
	s.locked(func() {
		if edits = over.early[c.Tab]; s.handover == over {
			s.handover = nil
		}
	})
	// A person presses Done as soon as they have sent the form.
	_ = c.Allowing(timeouts.Navigation).Until(func(now tab.State) bool { return !now.Loading && (now.Main != nil || now.Crashed != nil) })
	if showing.Dialog = c.Tab.State().OpenDialog(); showing.Dialog == nil {
		late, _ := read.News(c.Overtime(timeouts.Report), true, true)
		edits = slices.Concat(edits, late.Edits)
	}
	for _, each := range s.tabs() {
		if !slices.Contains(over.before, each) {
			showing.Opened = each.ID
		}
	}
	place := c.Place()
	showing.Done, showing.Title, showing.URL = true, place.Title, place.URL
	showing.Diff = edits.Write(read.ForDiff, c.Tab.Storage.Secrets)
	return showing
}
