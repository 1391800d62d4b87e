package webkit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/script"
)

const closePatience = 2 * time.Second

// IsolatedScript returns all that a platform injects into the isolated world.
func IsolatedScript(config engine.Config) string {
	return script.Bridge + config.IsolatedScript
}

type storage struct {
	native      Storage
	downloadDir string
}

// Engine implements the port on a [Platform].
type Engine struct {
	platform Platform
	emit     func(engine.Event)
	closing  sync.Once
	// asked holds, by prompt, the channel on which the main thread waits for an answer.
	asked sync.Map

	storages    map[string]*storage
	views       map[string]*View
	downloading map[string]bool // paths promised to downloads in flight
	lastID      int
}

// New returns the engine for a started platform.
func New(platform Platform, emit func(engine.Event)) *Engine {
	return &Engine{platform: platform, emit: emit, storages: map[string]*storage{}, views: map[string]*View{}, downloading: map[string]bool{}}
}

func (e *Engine) nextID() int {
	e.lastID++
	return e.lastID
}

type nothing struct{}

// OnMain runs job on the main thread and waits for its first answer, or for ctx. A job whose
// caller has left by then does not run, so input is never sent after its deadline.
func OnMain[R any](ctx context.Context, post func(func()), job func(done func(R, error))) (R, error) {
	type answer struct {
		value R
		err   error
	}
	answers := make(chan answer, 1)
	post(func() {
		if ctx.Err() != nil {
			return
		}
		job(func(value R, err error) {
			select {
			case answers <- answer{value, err}:
			default:
			}
		})
	})
	select {
	case got := <-answers:
		return got.value, got.err
	case <-ctx.Done():
		var zero R
		return zero, ctx.Err()
	}
}

func onView[R any](ctx context.Context, e *Engine, id string, job func(*View, func(R, error))) (R, error) {
	return OnMain(ctx, e.platform.Post, func(done func(R, error)) {
		if view := e.views[id]; view != nil {
			view.native.Attend()
			job(view, done)
			return
		}
		var zero R
		done(zero, engine.ErrGone)
	})
}

func (e *Engine) withView(ctx context.Context, id string, job func(*View) error) error {
	_, err := onView(ctx, e, id, func(view *View, done func(nothing, error)) { done(nothing{}, job(view)) })
	return err
}

func onStorage[R any](ctx context.Context, e *Engine, id string, job func(*storage, func(R, error))) (R, error) {
	return OnMain(ctx, e.platform.Post, func(done func(R, error)) {
		if found := e.storages[id]; found != nil {
			job(found, done)
			return
		}
		var zero R
		done(zero, fmt.Errorf("there is no storage %q", id))
	})
}

// OpenStorage implements [engine.Engine].
func (e *Engine) OpenStorage(ctx context.Context, options engine.StorageOptions) error {
	_, err := OnMain(ctx, e.platform.Post, func(done func(nothing, error)) {
		e.platform.NewStorage(options, contentRules(options), func(native Storage, err error) {
			if err == nil {
				e.storages[options.Storage] = &storage{native, options.DownloadDir}
			}
			done(nothing{}, err)
		})
	})
	return err
}

// CloseStorage implements [engine.Engine].
func (e *Engine) CloseStorage(ctx context.Context, ref engine.StorageRef) error {
	_, err := onStorage(ctx, e, ref.Storage, func(found *storage, done func(nothing, error)) {
		delete(e.storages, ref.Storage)
		found.native.Close()
		done(nothing{}, nil)
	})
	return err
}

// Cookies implements [engine.Engine].
func (e *Engine) Cookies(ctx context.Context, ref engine.StorageRef) ([]engine.Cookie, error) {
	return onStorage(ctx, e, ref.Storage, func(found *storage, done func([]engine.Cookie, error)) { found.native.Cookies(done) })
}

// SetCookies implements [engine.Engine].
func (e *Engine) SetCookies(ctx context.Context, change engine.CookieChange) error {
	step := func(job func(Storage, func(error))) error {
		_, err := onStorage(ctx, e, change.Storage, func(found *storage, done func(nothing, error)) {
			job(found.native, func(err error) { done(nothing{}, err) })
		})
		return err
	}
	if change.Clear {
		if err := step(Storage.ClearCookies); err != nil {
			return err
		}
	}
	for _, cookie := range change.Cookies {
		if err := step(func(native Storage, done func(error)) { native.AddCookie(cookie, done) }); err != nil {
			return fmt.Errorf("cookie %q: %w", cookie.Name, err)
		}
	}
	return nil
}

// Tabs implements [engine.Engine].
func (e *Engine) Tabs(context.Context, engine.StorageRef) ([]engine.Tab, error) {
	return nil, engine.Unsupported(engine.Attach)
}

// OpenView implements [engine.Engine].
func (e *Engine) OpenView(ctx context.Context, options engine.ViewOptions) error {
	_, err := onStorage(ctx, e, options.Storage, func(found *storage, done func(nothing, error)) {
		view := e.addView(options, found)
		view.native = found.native.NewView(view)
		done(nothing{}, nil)
	})
	return err
}

// CloseView implements [engine.Engine].
func (e *Engine) CloseView(ctx context.Context, ref engine.ViewRef) error {
	return e.withView(ctx, ref.View, func(view *View) error {
		view.cancelDownloads()
		view.close()
		return nil
	})
}

// Resize implements [engine.Engine].
func (e *Engine) Resize(ctx context.Context, size engine.Size) error {
	return e.withView(ctx, size.View, func(view *View) error {
		view.Options.Width, view.Options.Height = size.Width, size.Height
		view.native.Resize(size.Width, size.Height)
		return nil
	})
}

// Show implements [engine.Engine].
func (e *Engine) Show(ctx context.Context, wanted engine.Visibility) error {
	return e.withView(ctx, wanted.View, func(view *View) error { return view.native.Show(wanted.Visible) })
}

// Kill implements [engine.Engine].
func (e *Engine) Kill(ctx context.Context, ref engine.ViewRef) error {
	return e.withView(ctx, ref.View, func(view *View) error { return view.native.Kill() })
}

// Navigate implements [engine.Engine].
func (e *Engine) Navigate(ctx context.Context, to engine.Navigation) error {
	return e.withView(ctx, to.View, func(view *View) error {
		view.superseded = view.loading
		if to.Blank {
			view.native.LoadBlank(to.URL)
		} else {
			view.native.Load(to.URL)
		}
		return nil
	})
}

// Travel implements [engine.Engine].
func (e *Engine) Travel(ctx context.Context, trip engine.Trip) (bool, error) {
	return onView(ctx, e, trip.View, func(view *View, done func(bool, error)) {
		wasLoading := view.loading
		done = untilGone(view, done)
		view.native.Travel(trip.Step, func(moved bool) {
			view.superseded = wasLoading && moved
			done(moved, nil)
		})
	})
}

// Evaluate implements [engine.Engine].
func (e *Engine) Evaluate(ctx context.Context, evaluation engine.Evaluation) (string, error) {
	return onView(ctx, e, evaluation.View, func(view *View, done func(string, error)) {
		var handle FrameHandle
		if evaluation.Frame != "" {
			found := view.frames[evaluation.Frame]
			if found == nil {
				done("", engine.ErrGone)
				return
			}
			if found != view.main {
				if handle = found.handle; handle == nil {
					done("", engine.Unsupported(engine.FrameScripts))
					return
				}
			}
		}
		view.native.Evaluate(handle, evaluation.Body, untilGone(view, done))
	})
}

// Capture implements [engine.Engine].
func (e *Engine) Capture(ctx context.Context, capture engine.Capture) ([]byte, error) {
	return onView(ctx, e, capture.View, func(view *View, done func([]byte, error)) {
		view.native.Capture(capture.FullPage, untilGone(view, done))
	})
}

// PrintPDF implements [engine.Engine].
func (e *Engine) PrintPDF(ctx context.Context, ref engine.ViewRef) ([]byte, error) {
	return onView(ctx, e, ref.View, func(view *View, done func([]byte, error)) { view.native.PrintPDF(untilGone(view, done)) })
}

// Answer implements [engine.Engine].
func (e *Engine) Answer(ctx context.Context, answer engine.Answer) error {
	if waiting, ok := e.asked.LoadAndDelete(answer.Prompt); ok {
		waiting.(chan engine.Answer) <- answer
		return nil
	}
	return e.withView(ctx, answer.View, func(view *View) error {
		open, ok := view.prompts[answer.Prompt]
		if !ok {
			return errors.New("that prompt is no longer open")
		}
		delete(view.prompts, answer.Prompt)
		open.settle(answer)
		return nil
	})
}

// Close implements [engine.Engine].
func (e *Engine) Close() (err error) {
	e.closing.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), closePatience)
		defer cancel()
		_, err = OnMain(ctx, e.platform.Post, func(done func(nothing, error)) {
			for _, view := range e.views {
				view.close()
			}
			for _, found := range e.storages {
				found.native.Close()
			}
			clear(e.storages)
			done(nothing{}, nil)
		})
		e.platform.Shutdown()
	})
	return err
}
