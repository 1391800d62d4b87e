package wkwebview

import (
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/browser/script"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
)

type view struct {
	*platform
	storage *storage
	host    *webkit.View
	// web and window are 0 once the view is closed, and a message to 0 does nothing.
	web, window id
	// content holds the scripts and the rules.
	content id
	shown   bool
	// status is that of the main frame's latest response.
	status int
	// site is the scheme and host of the present document.
	site string
}

func (s *storage) NewView(host *webkit.View) webkit.NativeView {
	v := &view{platform: s.platform, storage: s, host: host}
	v.build()
	return v
}

func (v *view) build() {
	configuration := v.Init(v.alloc("WKWebViewConfiguration"))
	defer v.Release(configuration)
	v.SetStore(configuration, v.storage.store)
	v.newContent()
	v.SetContent(configuration, v.content)
	v.SetApplicationName(configuration, v.text(v.safari))
	v.SetProcessPool(configuration, v.pool)
	preferences := v.Preferences(configuration)
	v.AllowPopups(preferences, true)
	v.SetTabFocusesLinks(preferences, true)
	// The warning is native, so a caller would only see a load that never ends.
	v.SetFraudWarning(preferences, false)
	v.SetInactivePolicy(preferences, wkInactiveSchedulingPolicyNone)
	switchOff(preferences, v.SetTimerThrottling, v.SetProcessSuppression)
	v.attach(configuration)
}

// switchOff turns off those private settings that this system has. The rest keep their defaults.
func switchOff(object id, setters ...func(id, bool)) {
	for _, set := range setters {
		if set != nil {
			set(object, false)
		}
	}
}

func (v *view) bounds() objc.Rect {
	return objc.Rect{Width: float64(v.host.Options.Width), Height: float64(v.host.Options.Height)}
}

func (v *view) attach(configuration id) {
	v.web = v.InitWebView(v.alloc("WKWebView"), v.bounds(), configuration)
	v.views[v.web] = v
	navigator := v.delegate
	if v.storage.masterKey != nil {
		navigator = v.keyKeeper
	}
	v.SetNavigationDelegate(v.web, navigator)
	v.SetUIDelegate(v.web, v.delegate)
	switchOff(v.web, v.SetOcclusionDetection)
	v.dress()
	v.rehouse()
}

// rehouse moves the web view into a new window: an invisible one, or one that a person can use.
func (v *view) rehouse() {
	class, style, scale, muted := v.windowClass, uint64(nsWindowStyleMaskBorderless), 1.0, uint64(wkMediaAudioMuted)
	if v.shown {
		// A scale of 0 is the display's own.
		class, style, scale, muted = v.runtime.Class("NSWindow"), nsWindowStyleMaskTitled|nsWindowStyleMaskClosable, 0, 0
	}
	v.dropWindow()
	v.window = v.InitWindow(v.Alloc(class), v.bounds(), style, nsBackingStoreBuffered, false)
	v.SetReleasedWhenClosed(v.window, false)
	if v.SetDeviceScale != nil {
		v.SetDeviceScale(v.web, scale)
	}
	if v.SetMuted != nil {
		v.SetMuted(v.web, muted)
	}
	v.SetContentView(v.window, v.web)
	if v.shown {
		v.SetWindowTitle(v.window, v.text("webskiff "+v.host.Options.View))
		v.SetWindowDelegate(v.window, v.delegate)
		v.Center(v.window)
		v.OrderFront(v.window, 0)
		v.Activate(v.Application(), true)
		v.MakeFirstResponder(v.window, v.web)
		return
	}
	// It stays on the screen, as frames stall in a window that is on none. Ordering it gives it the
	// number that events need, and takes nobody's focus.
	v.SetAlpha(v.window, 0)
	v.SetIgnoresMouse(v.window, true)
	v.OrderBack(v.window, 0)
	v.MakeFirstResponder(v.window, v.web)
	v.PostNotification(v.NotificationCenter(), v.text("NSWindowDidBecomeKeyNotification"), v.window)
}

func (v *view) dropWindow() {
	v.SetWindowDelegate(v.window, 0)
	v.SetContentView(v.window, 0)
	v.CloseWindow(v.window)
	v.Release(v.window)
	v.window = 0
}

func (v *view) Show(visible bool) error {
	if visible != v.shown && v.web != 0 {
		v.shown, v.buttons = visible, nil
		v.rehouse()
	}
	return nil
}

// anyShown reports whether a person may be using one of the views.
func (p *platform) anyShown() bool {
	for _, v := range p.views {
		if v.shown {
			return true
		}
	}
	return false
}

// hasPerson reports whether the keyboard is a person's, in this view.
func (v *view) hasPerson() bool { return v.shown && v.IsKeyWindow(v.window) }

func (p *platform) anyHasPerson() bool {
	for _, v := range p.views {
		if v.hasPerson() {
			return true
		}
	}
	return false
}

func (v *view) Resize(width, height int) {
	v.SetContentSize(v.window, objc.Size{Width: float64(width), Height: float64(height)})
}

func (v *view) Load(address string) {
	switch url := v.url(address); {
	case url == 0:
		v.host.LoadFailed(address, "macOS does not take it as a URL")
	case strings.HasPrefix(address, "file:"):
		// A local page's styles and scripts may lie anywhere, as they may in any browser.
		v.LoadFile(v.web, url, v.NewFileURL(v.text("/")))
	default:
		v.LoadRequest(v.web, v.NewRequest(url))
	}
}

func (v *view) LoadBlank(address string) {
	v.LoadHTML(v.web, v.text(webkit.BlankPage), v.url(address))
}

// Travel asks the page to move, since goBack and goForward skip the entries that a script made with
// no gesture. They remain for a page that cannot answer, such as one that crashed.
func (v *view) Travel(step int, done func(moved bool)) {
	if step == 0 {
		v.Reload(v.web)
		done(true)
		return
	}
	isListed, move := v.CanGoForward(v.web), v.GoForward
	if step < 0 {
		isListed, move = v.CanGoBack(v.web), v.GoBack
	}
	if isListed {
		done(true)
	}
	v.callHelper(fmt.Sprintf("travel(%d, %t)", step, isListed), func(answer string) {
		if !isListed {
			done(answer == "moved")
		} else if answer != "moved" {
			move(v.web)
		}
	})
}

// callHelper calls a function of script/src/mac.ts in the main frame. A failure gives "".
func (v *view) callHelper(call string, done func(answer string)) {
	if v.web == 0 {
		done("")
		return
	}
	v.CallAsync(v.web, v.text(script.MacCall(call)), v.EmptyDictionary(), 0, v.world, func(answer, _ id) { done(v.stringOf(answer)) })
}

// frameInfo is a retained WKFrameInfo.
type frameInfo struct {
	owner *platform
	info  id
}

func (f frameInfo) Release() { f.owner.Release(f.info) }

func (v *view) Evaluate(frame webkit.FrameHandle, body string, done func(string, error)) {
	in, _ := frame.(frameInfo)
	v.CallAsync(v.web, v.text(body), v.EmptyDictionary(), in.info, v.PageWorld(), func(value, failure id) {
		switch {
		case failure == 0:
			done(v.stringOf(value), nil)
		case v.ErrorCode(failure) == wkErrorJavaScriptExceptionOccurred:
			done("", fmt.Errorf("%w: %s", engine.ErrScript, v.stringOf(v.ObjectForKey(v.ErrorInfo(failure), v.text("WKJavaScriptExceptionMessage")))))
		default:
			done("", fmt.Errorf("%w: %w", engine.ErrGone, v.errorOf(failure)))
		}
	})
}

// Kill falls back on replacing the web view, which frees the caller but loses the history.
func (v *view) Kill() error {
	if v.KillProcess != nil {
		v.KillProcess(v.web)
	} else {
		v.Close()
		v.build()
	}
	v.host.Crashed("the page's web process was killed")
	return nil
}

func (v *view) Close() {
	delete(v.views, v.web)
	v.SetNavigationDelegate(v.web, 0)
	v.SetUIDelegate(v.web, 0)
	v.dropWindow()
	// Without this, the page ends when the last reference to the view goes.
	if v.ClosePage != nil {
		v.ClosePage(v.web)
	}
	v.Release(v.web)
	v.Release(v.content)
	v.web, v.content = 0, 0
}
