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
	platform *platform
	storage  *storage
	host     *webkit.View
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
	configuration := v.platform.Init(v.platform.alloc("WKWebViewConfiguration"))
	defer v.platform.Release(configuration)
	v.platform.SetStore(configuration, v.storage.store)
	v.newContent()
	v.platform.SetContent(configuration, v.content)
	v.platform.SetApplicationName(configuration, v.platform.text(v.platform.safari))
	v.platform.SetProcessPool(configuration, v.platform.pool)
	preferences := v.platform.Preferences(configuration)
	v.platform.AllowPopups(preferences, true)
	v.platform.SetTabFocusesLinks(preferences, true)
	// The warning is native, so a caller would only see a load that never ends.
	v.platform.SetFraudWarning(preferences, false)
	v.platform.SetInactivePolicy(preferences, wkInactiveSchedulingPolicyNone)
	switchOff(preferences, v.platform.SetTimerThrottling, v.platform.SetProcessSuppression)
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
	v.web = v.platform.InitWebView(v.platform.alloc("WKWebView"), v.bounds(), configuration)
	v.platform.views[v.web] = v
	navigator := v.platform.delegate
	if v.storage.masterKey != nil {
		navigator = v.platform.keyKeeper
	}
	v.platform.SetNavigationDelegate(v.web, navigator)
	v.platform.SetUIDelegate(v.web, v.platform.delegate)
	switchOff(v.web, v.platform.SetOcclusionDetection)
	v.dress()
	v.rehouse()
}

// rehouse moves the web view into a new window: an invisible one, or one that a person can use.
func (v *view) rehouse() {
	class, style, scale, muted := v.platform.windowClass, uint64(nsWindowStyleMaskBorderless), 1.0, uint64(wkMediaAudioMuted)
	if v.shown {
		// A scale of 0 is the display's own.
		class, style, scale, muted = v.platform.runtime.Class("NSWindow"), nsWindowStyleMaskTitled|nsWindowStyleMaskClosable, 0, 0
	}
	v.dropWindow()
	v.window = v.platform.InitWindow(v.platform.Alloc(class), v.bounds(), style, nsBackingStoreBuffered, false)
	v.platform.SetReleasedWhenClosed(v.window, false)
	if v.platform.SetDeviceScale != nil {
		v.platform.SetDeviceScale(v.web, scale)
	}
	if v.platform.SetMuted != nil {
		v.platform.SetMuted(v.web, muted)
	}
	v.platform.SetContentView(v.window, v.web)
	if v.shown {
		v.platform.SetWindowTitle(v.window, v.platform.text("webskiff "+v.host.Options.View))
		v.platform.SetWindowDelegate(v.window, v.platform.delegate)
		v.platform.Center(v.window)
		v.platform.OrderFront(v.window, 0)
		v.platform.Activate(v.platform.Application(), true)
		v.platform.MakeFirstResponder(v.window, v.web)
		return
	}
	// It stays on the screen, as frames stall in a window that is on none. Ordering it gives it the
	// number that events need, and takes nobody's focus.
	v.platform.SetAlpha(v.window, 0)
	v.platform.SetIgnoresMouse(v.window, true)
	v.platform.OrderBack(v.window, 0)
	v.platform.MakeFirstResponder(v.window, v.web)
	v.platform.PostNotification(v.platform.NotificationCenter(), v.platform.text("NSWindowDidBecomeKeyNotification"), v.window)
}

func (v *view) dropWindow() {
	v.platform.SetWindowDelegate(v.window, 0)
	v.platform.SetContentView(v.window, 0)
	v.platform.CloseWindow(v.window)
	v.platform.Release(v.window)
	v.window = 0
}

func (v *view) Show(visible bool) error {
	if visible != v.shown && v.web != 0 {
		v.shown, v.platform.buttons = visible, nil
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
func (v *view) hasPerson() bool { return v.shown && v.platform.IsKeyWindow(v.window) }

func (p *platform) anyHasPerson() bool {
	for _, v := range p.views {
		if v.hasPerson() {
			return true
		}
	}
	return false
}

func (v *view) Resize(width, height int) {
	v.platform.SetContentSize(v.window, objc.Size{Width: float64(width), Height: float64(height)})
}

func (v *view) Load(address string) {
	switch url := v.platform.url(address); {
	case url == 0:
		v.host.LoadFailed(address, "macOS does not take it as a URL")
	case strings.HasPrefix(address, "file:"):
		// A local page's styles and scripts may lie anywhere, as they may in any browser.
		v.platform.LoadFile(v.web, url, v.platform.NewFileURL(v.platform.text("/")))
	default:
		v.platform.LoadRequest(v.web, v.platform.NewRequest(url))
	}
}

func (v *view) LoadBlank(address string) {
	v.platform.LoadHTML(v.web, v.platform.text(webkit.BlankPage), v.platform.url(address))
}

// Travel asks the page to move, since goBack and goForward skip the entries that a script made with
// no gesture. They remain for a page that cannot answer, such as one that crashed.
func (v *view) Travel(step int, done func(moved bool)) {
	if step == 0 {
		v.platform.Reload(v.web)
		done(true)
		return
	}
	isListed, move := v.platform.CanGoForward(v.web), v.platform.GoForward
	if step < 0 {
		isListed, move = v.platform.CanGoBack(v.web), v.platform.GoBack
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
	v.platform.CallAsync(v.web, v.platform.text(script.MacCall(call)), v.platform.EmptyDictionary(), 0, v.platform.world, func(answer, _ id) { done(v.platform.stringOf(answer)) })
}

// frameInfo is a retained WKFrameInfo.
type frameInfo struct {
	owner *platform
	info  id
}

func (f frameInfo) Release() { f.owner.Release(f.info) }

func (v *view) Evaluate(frame webkit.FrameHandle, body string, done func(string, error)) {
	in, _ := frame.(frameInfo)
	v.platform.CallAsync(v.web, v.platform.text(body), v.platform.EmptyDictionary(), in.info, v.platform.PageWorld(), func(value, failure id) {
		switch {
		case failure == 0:
			done(v.platform.stringOf(value), nil)
		case v.platform.ErrorCode(failure) == wkErrorJavaScriptExceptionOccurred:
			done("", fmt.Errorf("%w: %s", engine.ErrScript, v.platform.stringOf(v.platform.ObjectForKey(v.platform.ErrorInfo(failure), v.platform.text("WKJavaScriptExceptionMessage")))))
		default:
			done("", fmt.Errorf("%w: %w", engine.ErrGone, v.platform.errorOf(failure)))
		}
	})
}

// Kill falls back on replacing the web view, which frees the caller but loses the history.
func (v *view) Kill() error {
	if v.platform.KillProcess != nil {
		v.platform.KillProcess(v.web)
	} else {
		v.Close()
		v.build()
	}
	v.host.Crashed("the page's web process was killed")
	return nil
}

func (v *view) Close() {
	delete(v.platform.views, v.web)
	v.platform.SetNavigationDelegate(v.web, 0)
	v.platform.SetUIDelegate(v.web, 0)
	v.dropWindow()
	// Without this, the page ends when the last reference to the view goes.
	if v.platform.ClosePage != nil {
		v.platform.ClosePage(v.web)
	}
	v.platform.Release(v.web)
	v.platform.Release(v.content)
	v.web, v.content = 0, 0
}
