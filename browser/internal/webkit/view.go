package webkit

import (
	"cmp"
	"fmt"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
)

const askPatience = 5 * time.Second

// View is the shared state of one native view. The platform reports to it, on the main thread.
type View struct {
	// Options hold the view's current size, and its user agent.
	Options   engine.ViewOptions
	Emulation engine.Emulation

	engine  *Engine
	storage *storage
	native  NativeView
	closed  bool

	frames  map[string]*frame
	main    *frame
	prompts map[int]prompt
	// work holds how to fail each native call in flight.
	work map[int]func(error)
	// barriers are the input events that no frame has seen yet.
	barriers []barrier

	downloads map[*Download]bool

	loading bool
	// superseded says that the next cancellation is that of a load which the host replaced.
	superseded bool
}

type prompt struct {
	holdsPage bool
	settle    func(engine.Answer)
}

func (e *Engine) addView(options engine.ViewOptions, home *storage) *View {
	view := &View{Options: options, engine: e, storage: home, frames: map[string]*frame{}, prompts: map[int]prompt{}, work: map[int]func(error){}, downloads: map[*Download]bool{}}
	e.views[options.View] = view
	return view
}

func (v *View) emit(event engine.Event) {
	if !v.closed {
		event.View = v.Options.View
		v.engine.emit(event)
	}
}

// untilGone makes done also answer when the view closes or crashes first.
func untilGone[R any](v *View, done func(R, error)) func(R, error) {
	id := v.engine.nextID()
	v.work[id] = func(err error) {
		var zero R
		done(zero, err)
	}
	return func(value R, err error) {
		delete(v.work, id)
		done(value, err)
	}
}

// abandon settles all that waits on the page. WebKit raises an exception over a completion handler
// that is dropped.
func (v *View) abandon(cause error) {
	for id, open := range v.prompts {
		delete(v.prompts, id)
		open.settle(engine.Answer{})
	}
	for id, fail := range v.work {
		delete(v.work, id)
		fail(cause)
	}
	v.dropFrames(cause)
	v.loading, v.superseded = false, false
}

func (v *View) close() {
	if v.closed {
		return
	}
	v.closed = true
	delete(v.engine.views, v.Options.View)
	v.abandon(engine.ErrGone)
	v.native.Close()
}

// cancelDownloads is for a view that the host closes. A popup that closes itself leaves its file to arrive.
func (v *View) cancelDownloads() {
	for each := range v.downloads {
		if each.Cancel != nil {
			each.Cancel()
		}
	}
}

// LoadStarted reports that the main frame began to fetch a document. Repeats are harmless.
func (v *View) LoadStarted() {
	if !v.loading {
		v.loading = true
		v.emit(engine.Event{Kind: engine.LoadStarted})
	}
}

// LoadCommitted reports a new document in the main frame.
func (v *View) LoadCommitted(url string, status int) {
	v.loading, v.superseded = false, false
	v.dropFrames(engine.ErrGone)
	v.emit(engine.Event{Kind: engine.LoadCommitted, URL: url, Status: status})
}

// LoadFailed reports that a load ended with no new document. cause is empty for one that was
// cancelled or became a download. A failure after the commit is the page's own affair.
func (v *View) LoadFailed(url, cause string) {
	if v.superseded && cause == "" {
		v.superseded = false
		return
	}
	if v.loading || cause != "" {
		v.loading, v.superseded = false, false
		v.emit(engine.Event{Kind: engine.LoadFailed, URL: url, Text: cause})
	}
}

// ScriptsLoading reports how many script files are in flight.
func (v *View) ScriptsLoading(count int) {
	v.emit(engine.Event{Kind: engine.ScriptsLoading, Count: count})
}

// Prompt announces a dialog, file chooser or challenge. settle is called exactly once.
func (v *View) Prompt(event engine.Event, settle func(engine.Answer)) {
	if v.closed {
		settle(engine.Answer{})
		return
	}
	event.Prompt = v.engine.nextID()
	v.prompts[event.Prompt] = prompt{holdsPage: event.Kind == engine.Dialog, settle: settle}
	v.emit(event)
	if event.Kind == engine.Dialog {
		v.liftBarriers("")
	}
}

// Ask is Prompt for a challenge that cannot be left waiting. It holds the main thread until the
// answer comes, and declines if none does.
func (v *View) Ask(event engine.Event) engine.Answer {
	if v.closed {
		return engine.Answer{}
	}
	event.Prompt = v.engine.nextID()
	answers := make(chan engine.Answer, 1)
	v.engine.asked.Store(event.Prompt, answers)
	defer v.engine.asked.Delete(event.Prompt)
	v.emit(event)
	select {
	case answer := <-answers:
		return answer
	case <-time.After(askPatience):
		return engine.Answer{}
	}
}

// Popup adds the view that the page asked for. build makes its native side.
func (v *View) Popup(build func(host *View) NativeView) {
	options := v.Options
	options.View = fmt.Sprintf("popup-%d", v.engine.nextID())
	popup := v.engine.addView(options, v.storage)
	popup.Emulation = v.Emulation
	v.emit(engine.Event{Kind: engine.Popup, Opened: options.View})
	popup.native = build(popup)
}

// CloseRequested reports window.close().
func (v *View) CloseRequested() {
	v.emit(engine.Event{Kind: engine.Closed})
	// The view cannot be destroyed from inside its own callback.
	v.engine.platform.Post(v.close)
}

// Crashed reports the end of the page's process.
func (v *View) Crashed(cause string) {
	v.emit(engine.Event{Kind: engine.Crashed, Text: cause})
	v.abandon(fmt.Errorf("%w: %s", engine.ErrCrashed, cause))
}

// Download is a file on its way to the storage's download folder.
type Download struct {
	// Cancel stops the transfer. The platform sets it, and still reports the end.
	Cancel func()

	view      *View
	url, path string
	failure   string
	ended     bool
}

// DownloadStarted reports a new download.
func (v *View) DownloadStarted(url string) *Download {
	v.emit(engine.Event{Kind: engine.DownloadStarted, URL: url})
	started := &Download{view: v, url: url}
	v.downloads[started] = true
	return started
}

// Destination returns a new path for the file, or "" where the download must be cancelled.
func (d *Download) Destination(suggested string) string {
	promised := d.view.engine.downloading
	path, err := files.DownloadPath(d.view.storage.downloadDir, suggested, func(path string) bool { return promised[path] })
	if err != nil {
		d.failure = err.Error()
		return ""
	}
	d.path, promised[path] = path, true
	return path
}

// End reports how the download ended; cause is empty on success. Only the first report counts.
func (d *Download) End(cause string) {
	if d.ended {
		return
	}
	d.ended = true
	delete(d.view.downloads, d)
	delete(d.view.engine.downloading, d.path)
	event := engine.Event{Kind: engine.DownloadEnded, URL: d.url, Text: cmp.Or(d.failure, cause)}
	if event.Text == "" {
		event.Path = d.path
	}
	d.view.emit(event)
}
