package show

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/live"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/runes"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

const maxTitle = 200

// session is one live view: the tab that was shown, those that came from it, and who is using them.
// A person's input does not queue behind a caller's calls, one of which may well be waiting for that
// person to log in.
type session struct {
	shown  *tab.Tab
	server *live.Server
	steps  steps
	// ended is closed with the view.
	ended   chan struct{}
	endOnce sync.Once

	// mu guards the fields below. Tabs call in under their own locks, so it is never held across a call to one.
	mu sync.Mutex
	// front is the tab that is pictured, and agents the one of the agent's latest call.
	front, agents *tab.Tab
	// known holds the tabs that the view has seen, with the newest download of each.
	known map[*tab.Tab]*schema.Download
	// attends says that the person has given input since the agent last acted.
	attends bool
	// attended holds the frames that have been told so.
	attended map[*tab.Frame]bool
	handover *handover
	pointer  pointer
	picker   *prompt
	notice   *live.Notice
	// fitted holds the tabs that have the size of the person's screen.
	fitted map[*tab.Tab]bool
	// serial counts pickers and notices.
	serial int
}

func newSession(shown *tab.Tab) *session {
	s := &session{shown: shown, ended: make(chan struct{}), known: map[*tab.Tab]*schema.Download{}, attended: map[*tab.Frame]bool{}, fitted: map[*tab.Tab]bool{}}
	for _, each := range s.tabs() {
		s.known[each] = each.State().Download
	}
	s.front = s.lastUsed()
	return s
}

// sessionOf returns the live view that a tab is in, or nil.
func sessionOf(t *tab.Tab) *session {
	s, _ := t.Audience().(*session)
	return s
}

func (s *session) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// end takes the view down. Only the first call does anything.
func (s *session) end(farewell string) {
	s.endOnce.Do(func() {
		s.server.Stop(farewell)
		s.release(context.Background())
		s.shown.SetAudience(nil)
		close(s.ended)
	})
}

// tabs lists the shown tab and those that came from it, oldest first.
func (s *session) tabs() []*tab.Tab {
	return slices.DeleteFunc(s.shown.Set.All(), func(each *tab.Tab) bool {
		for each != nil && each != s.shown {
			each = each.Source()
		}
		return each == nil
	})
}

func (s *session) lastUsed() *tab.Tab {
	return slices.MaxFunc(append(s.tabs(), s.shown), func(a, b *tab.Tab) int { return cmp.Compare(a.LastUse(), b.LastUse()) })
}

// follow returns the tabs and the front one. A popup comes to the front if the person opened it, and a
// tab that closes gives way to the one that it came from.
func (s *session) follow() (tabs []*tab.Tab, front *tab.Tab) {
	tabs = s.tabs()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range tabs {
		if _, isKnown := s.known[each]; !isKnown {
			if s.known[each] = nil; s.attends {
				s.front = each
			}
		}
	}
	for s.front != s.shown && !slices.Contains(tabs, s.front) {
		s.front = s.front.Source()
	}
	return tabs, s.front
}

// Status implements [live.Screen].
func (s *session) Status() live.Status {
	tabs, front := s.follow()
	now := front.State()
	status := live.Status{Tabs: []live.Tab{}, Front: front.ID, Loading: now.Loading, Trouble: s.hide(troubleOf(front, now))}
	if open := s.prompts(); len(open) > 0 {
		status.Prompt = &open[0].shown
	}
	var agents *tab.Tab
	s.locked(func() {
		agents, status.Notice, status.Fitted = s.agents, s.notice, s.fitted[front]
		if status.TakenOver = s.handover.isOpen(); status.TakenOver {
			status.Request = s.handover.request
		}
	})
	for _, each := range tabs {
		info := each.Info()
		status.Tabs = append(status.Tabs, live.Tab{ID: each.ID, Title: runes.Shorten(info.Title, maxTitle), URL: info.URL, Agents: each == agents, Closable: each != s.shown && info.Opener != ""})
		s.tellDownload(each)
	}
	return status
}

func (s *session) hide(text string) string { return s.shown.Storage.Secrets.Hide(text) }

// tellDownload speaks of a file that has arrived, which changes nothing in the picture.
func (s *session) tellDownload(t *tab.Tab) {
	file := t.State().Download
	var isNews bool
	s.locked(func() { isNews, s.known[t] = file != nil && file != s.known[t] && s.attends, file })
	if isNews && file.Error != "" {
		s.Notify("The download failed: " + file.Error)
	} else if isNews && file.Path != "" {
		s.Notify("Saved on the agent's machine as " + file.Path)
	}
}

// Picture implements [live.Screen].
func (s *session) Picture(ctx context.Context) *live.Picture {
	tabs, front := s.follow()
	ctx, cancel := untilDialog(ctx, front)
	defer cancel()
	for _, each := range tabs {
		if now := each.State(); each == front || now.Title == "" {
			if now = each.CatchUp(ctx); now.Main != nil && now.URL != each.SavedURL() {
				_ = each.Keep()
			}
		}
	}
	running, view := front.View()
	if now := front.State(); now.Main == nil || now.Dialog != nil {
		return nil
	}
	png, err := running.Engine.Capture(ctx, engine.Capture{View: view})
	if err != nil {
		return nil
	}
	return &live.Picture{Tab: front.ID, PNG: png}
}

// untilDialog bounds a call to a page, which a dialog would hold up.
func untilDialog(ctx context.Context, t *tab.Tab) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, timeouts.ViewerPatience)
	go func() {
		defer cancel()
		_ = t.Until(ctx, func(now tab.State) bool { return now.Dialog != nil })
	}()
	return ctx, cancel
}

// Notify implements [live.Screen].
func (s *session) Notify(text string) { s.notify(live.Notice{Text: s.hide(text)}) }

func (s *session) notify(notice live.Notice) {
	s.locked(func() {
		s.serial++
		notice.Serial, s.notice = s.serial, &notice
	})
}

// Attends implements [tab.Audience].
func (s *session) Attends() (attends bool) {
	s.locked(func() { attends = s.attends })
	return attends
}

// Hear implements [tab.Audience].
func (s *session) Hear(in *tab.Tab, from *tab.Frame, news pagewire.ForPerson) {
	switch {
	case !s.Attends():
	case news.Picker != nil:
		s.offerPicker(in, from, *news.Picker)
	case news.Copied != "":
		s.notify(live.Notice{Text: s.hide(news.Copied), Copied: true})
	case news.Invalid != "":
		s.Notify(news.Invalid)
	}
}

// attend makes the page's pickers, choosers and clipboard the person's, ahead of their input.
func (s *session) attend(ctx context.Context, t *tab.Tab) {
	frames := t.Frames()
	s.locked(func() {
		s.attends = true
		frames = slices.DeleteFunc(frames, func(each *tab.Frame) bool { return s.attended[each] })
		for _, each := range frames {
			s.attended[each] = true
		}
	})
	tellFrames(ctx, frames, true)
}

// release undoes what the person's use of the tabs has left: a held button, a chooser, a size.
func (s *session) release(ctx context.Context) {
	var attended bool
	var frames []*tab.Frame
	var fitted map[*tab.Tab]bool
	s.locked(func() {
		for each := range s.attended {
			frames = append(frames, each)
		}
		attended, fitted = s.attends, s.fitted
		s.attends, s.attended, s.fitted, s.picker = false, map[*tab.Frame]bool{}, map[*tab.Tab]bool{}, nil
	})
	ctx, cancel := context.WithTimeout(ctx, timeouts.Probe)
	defer cancel()
	for each := range fitted {
		_ = resize(ctx, each, each.Size())
	}
	if !attended {
		return
	}
	for _, each := range s.tabs() {
		_ = each.AnswerChooser(ctx, nil)
	}
	_ = s.letGo(ctx)
	tellFrames(ctx, frames, false)
}

func tellFrames(ctx context.Context, frames []*tab.Frame, person bool) {
	var telling sync.WaitGroup
	for _, each := range frames {
		telling.Go(func() { _ = tab.Do(ctx, each, pagewire.Attend, pagewire.AttendParams{Person: person}) })
	}
	telling.Wait()
}
