package wkwebview

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

const (
	none      = id(0)
	callAsync = "callAsyncJavaScript:arguments:inFrame:inContentWorld:completionHandler:"
)

// rig is a started engine with one view, "v", and a stand-in for WebKit behind it.
type rig struct {
	*testing.T
	*standIn
	ctx    context.Context
	engine engine.Engine
	events chan engine.Event
	web    id
}

// startOn starts an engine on a stand-in.
func startOn(t *testing.T, system *standIn, config engine.Config) (*rig, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	t.Cleanup(cancel)
	r := &rig{T: t, standIn: system, ctx: ctx, events: make(chan engine.Event, 100)}
	onMainThread := func(loop func()) error {
		go func() {
			r.mainThread = goroutine()
			loop()
		}()
		return nil
	}
	var err error
	r.engine, err = start(ctx, func() (objc.Runtime, error) { return r.standIn, nil }, onMainThread, config, func(event engine.Event) { r.events <- event })
	return r, err
}

func newRig(t *testing.T, withPrivate bool) *rig {
	r, err := startOn(t, newStandIn(withPrivate), engine.Config{Locale: "de-DE"})
	r.must(err)
	ctx := r.ctx
	r.must(r.engine.OpenStorage(ctx, engine.StorageOptions{Storage: "s", DownloadDir: t.TempDir()}))
	r.must(r.engine.OpenView(ctx, engine.ViewOptions{View: "v", Storage: "s", Width: 800, Height: 600}))
	r.web = r.take("initWithFrame:configuration:").receiver
	return r
}

// finish closes the engine, and returns every fault and leak.
func (r *rig) finish() (found []string) {
	r.must(r.engine.Close())
	r.do(func() { found = r.leaks() })
	r.mu.Lock()
	defer r.mu.Unlock()
	return append(found, r.faults...)
}

// onBothSystems plays a flow with every private selector there, and with none.
func onBothSystems(t *testing.T, flow func(*rig)) {
	for name, withPrivate := range map[string]bool{"private selectors": true, "public only": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, withPrivate)
			flow(r)
			for _, fault := range r.finish() {
				t.Error(fault)
			}
		})
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) same(got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("got %#v, want %#v", got, want)
	}
}

// do runs a job on the main thread, as WebKit would.
func (r *rig) do(job func()) {
	done := make(chan struct{})
	r.jobs <- func() {
		defer close(done)
		r.InPool(job)
	}
	<-done
}

// take waits until the engine has sent a message, and removes it from the log.
func (r *rig) take(selector string) (found sent) {
	r.Helper()
	for found.selector == "" {
		r.do(func() {
			if i := slices.IndexFunc(r.log, func(each sent) bool { return each.selector == selector }); i >= 0 {
				found = r.log[i]
				r.log = slices.Delete(r.log, i, i+1)
			}
		})
		if r.ctx.Err() != nil {
			r.Fatalf("%s was never sent", selector)
		}
	}
	return found
}

// complete calls the block that is the last argument of a message.
func (r *rig) complete(selector string, results func() []any) sent {
	r.Helper()
	message := r.take(selector)
	r.do(func() {
		var values []reflect.Value
		for _, result := range results() {
			values = append(values, reflect.ValueOf(result))
		}
		message.args[len(message.args)-1].(reflect.Value).Call(values)
	})
	return message
}

// firstArgs lists the first argument of each message with a selector that is still in the log.
func (r *rig) firstArgs(selector string) (args []any) {
	r.do(func() {
		for _, each := range r.log {
			if each.selector == selector {
				args = append(args, each.args[0])
			}
		}
	})
	return args
}

// answerScript completes the next script, and returns the last line of its body.
func (r *rig) answerScript(answer string) string {
	r.Helper()
	body := r.read(r.complete(callAsync, func() []any { return []any{r.text(answer), none} }).args[0])
	return body[strings.LastIndex(body, "\n")+1:]
}

func (r *rig) read(object any) (text string) {
	r.do(func() { text = r.stringIn(object.(id)) })
	return text
}

func (r *rig) next(kind engine.EventKind) engine.Event {
	r.Helper()
	for {
		select {
		case event := <-r.events:
			if event.Kind == kind {
				return event
			}
		case <-r.ctx.Done():
			r.Fatalf("no %s event came", kind)
		}
	}
}

// post plays a frame's bridge, and returns where the reply will come.
func (r *rig) post(body string) <-chan string {
	replies := make(chan string, 1)
	r.do(func() {
		message := r.make("WKScriptMessage", nil, "body", r.text(body), "webView", r.web, "frameInfo", r.make("WKFrameInfo", body))
		r.tell("userContentController:didReceiveScriptMessage:replyHandler:", none, message, func(value, _ id) { replies <- r.stringIn(value) })
	})
	return replies
}

func (r *rig) failure(code int, text string, info ...any) id {
	return r.make("NSError", nil, "code", code, "localizedDescription", r.text(text), "userInfo", r.make("NSDictionary", nil, info...))
}

// meanwhile starts a call that needs WebKit's answer, and returns a function that waits for it.
func meanwhile[P, R any](r *rig, call func(context.Context, P) (R, error), params P) func() (R, error) {
	var result R
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = call(r.ctx, params)
	}()
	return func() (R, error) {
		<-done
		return result, err
	}
}

func plain[P any](call func(context.Context, P) error) func(context.Context, P) (bool, error) {
	return func(ctx context.Context, params P) (bool, error) { return true, call(ctx, params) }
}

func TestStandInCatchesMisuse(t *testing.T) {
	const alert = "webView:runJavaScriptAlertPanelWithMessage:initiatedByFrame:completionHandler:"
	replaceAlert := func(r *rig, handle func(done func())) {
		_, err := objc.Define(r.standIn, "WebskiffOther", "NSObject", delegate{Alert: func(_, _, _, _ id, done func()) { handle(done) }})
		r.must(err)
		r.methods["WebskiffDelegate"][alert] = r.methods["WebskiffOther"][alert]
		r.tell(alert, r.web, none, none, func() {})
	}
	for name, misuse := range map[string]func(r *rig, native *api){
		"unknown selector":    func(r *rig, native *api) { r.do(func() { native.Reload(r.text("x")) }) },
		"off the main thread": func(r *rig, native *api) { native.Reload(r.web) },
		"unbalanced retain":   func(r *rig, native *api) { r.do(func() { native.Retain(r.web) }) },
		"called twice":        func(r *rig, _ *api) { r.do(func() { replaceAlert(r, func(done func()) { done(); done() }) }) },
		"never called":        func(r *rig, _ *api) { r.do(func() { replaceAlert(r, func(func()) {}) }) },
	} {
		r := newRig(t, true)
		var native api
		r.do(func() { r.must(objc.Bind(r.standIn, &native)) })
		if misuse(r, &native); len(r.finish()) == 0 {
			t.Errorf("%s went unnoticed", name)
		}
	}
}
