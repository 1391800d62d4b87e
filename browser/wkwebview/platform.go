package wkwebview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/browser/wkwebview/internal/objc"
	"github.com/webskiff/webskiff/internal/proc"
)

// platform's fields belong to the main thread, apart from posted.
type platform struct {
	api
	runtime objc.Runtime
	config  engine.Config
	scratch string

	// These live as long as the process.
	delegate, world, activity id
	monitor, windowClass      id
	// keyKeeper is the delegate for views whose storage has a WebCrypto key of its own.
	keyKeeper id
	// pool is shared, as each takes a display link for good, and a process may have only 64.
	pool id
	// stores holds each folder's data store weakly.
	stores id
	// safari is the end of the user agent.
	safari string

	views     map[id]*view // by web view
	downloads map[id]*webkit.Download
	// buttons is what +[NSEvent pressedMouseButtons] answers while an event of ours is being sent.
	buttons *uint64

	posted struct {
		sync.Mutex
		jobs []func()
	}
}

func start(ctx context.Context, load func() (objc.Runtime, error), onMainThread func(func()) error, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
	scratch, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	p := &platform{config: config, scratch: scratch, views: map[id]*view{}, downloads: map[id]*webkit.Download{}}
	started := make(chan error, 1)
	err = onMainThread(func() {
		var err error
		if p.runtime, err = load(); err == nil {
			p.runtime.InPool(func() { err = p.initialise() })
		}
		started <- err
		if err == nil {
			p.Run(p.Application())
		}
	})
	if err == nil {
		select {
		case err = <-started:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		p.Shutdown()
		return nil, fmt.Errorf("%w: %w; `webskiff doctor` says more", engine.ErrUnavailable, err)
	}
	return webkit.New(p, emit), nil
}

func (p *platform) initialise() error {
	if err := objc.Bind(p.runtime, &p.api); err != nil {
		return err
	}
	if err := p.checkSandbox(); err != nil {
		return err
	}
	p.overrideDefaults()
	// WebKit keeps newer features, such as popovers, from a program that names an old SDK, as Go's do.
	if p.BehaveAsSafari != nil {
		p.BehaveAsSafari()
	}
	application := p.Application()
	p.SetActivationPolicy(application, nsApplicationActivationPolicyAccessory)
	if p.Count(p.Screens()) == 0 {
		return errors.New("there is no screen, so WKWebView cannot render: run webskiff as a user who is logged in to the desktop")
	}
	appearance := map[bool]string{false: "NSAppearanceNameAqua", true: "NSAppearanceNameDarkAqua"}[p.config.Dark]
	p.SetAppearance(application, p.AppearanceNamed(p.text(appearance)))
	p.installEditMenu(application)
	// Without this, App Nap slows the timers of a process that shows nothing.
	activity := uint64(nsActivityUserInitiatedAllowingIdleSystemSleep | nsActivityLatencyCritical)
	if p.config.Options["display"] == "awake" {
		activity |= nsActivityIdleDisplaySleepDisabled
	}
	p.activity = p.Retain(p.BeginActivity(p.ProcessInfo(), activity, p.text("Driving web pages")))
	p.pool, p.stores, p.safari = p.Init(p.alloc("WKProcessPool")), p.Retain(p.NewWeakTable()), p.safariTokens()
	p.world = p.Retain(p.NamedWorld(p.text(webkit.World)))

	delegateClass, err := objc.Define(p.runtime, "WebskiffDelegate", "NSObject", p.callbacks())
	if err != nil {
		return err
	}
	keeperClass, err := objc.Define(p.runtime, "WebskiffKeyKeeper", "WebskiffDelegate", keyKeeper{MasterKey: p.onMasterKey})
	if err != nil {
		return err
	}
	p.delegate, p.keyKeeper = p.Init(p.Alloc(delegateClass)), p.Init(p.Alloc(keeperClass))
	p.Observe(p.NotificationCenter(), p.delegate, p.runtime.Selector("menuOpened:"), p.text("NSMenuDidBeginTrackingNotification"), 0)
	// WebKit renders only in a window that says it is visible, and hovers only in one that is key.
	p.windowClass, err = objc.Define(p.runtime, "WebskiffHiddenWindow", "NSWindow", hiddenWindow{
		IsVisible:   func(id) bool { return true },
		IsKey:       func(id) bool { return true },
		Screen:      func(id) id { return p.firstScreen() },
		NoResponder: func(id, objc.Selector) {}, // the default beeps
	})
	p.reportOwnButtons()
	p.shieldKeyboard()
	p.monitor = p.Retain(p.MonitorEvents(nsEventMaskKeyDown, p.onKeyDown))
	return err
}

// checkSandbox comes before AppKit's first use, which aborts where it cannot reach these services.
func (p *platform) checkSandbox() error {
	const bootstrapPort, notPrivileged = 4, 1100
	var bootstrap, found uint32
	if p.OwnTask == nil || p.SpecialPort == nil || p.LookUpService == nil || p.SpecialPort(p.OwnTask(), bootstrapPort, &bootstrap) != 0 {
		return nil
	}
	var denied []string
	for _, service := range []string{"com.apple.coreservices.launchservicesd", "com.apple.windowserver.active"} {
		if p.LookUpService(bootstrap, service, &found) == notPrivileged {
			denied = append(denied, service)
		}
	}
	if len(denied) > 0 {
		return fmt.Errorf("a sandbox denies this process the Mach lookup of %s, which WKWebView needs: run webskiff outside the sandbox, after `webskiff daemon stop` if a daemon was started inside it", strings.Join(denied, " and "))
	}
	return nil
}

// safariTokens complete WebKit's user agent, without which many sites serve a lesser page.
func (p *platform) safariTokens() string {
	const oldestSafari = "17.0"
	version := p.BundleInfo(p.Bundle(p.text("/Applications/Safari.app")), p.text("CFBundleShortVersionString"))
	return "Version/" + cmp.Or(p.stringOf(version), oldestSafari) + " Safari/605.1.15"
}

// unwantedDefaults are on for most users. All but the last would change text as it is typed or
// pasted. The last has AppKit open the process's arguments as documents.
var unwantedDefaults = []string{
	"WebAutomaticSpellingCorrectionEnabled", "WebAutomaticTextReplacementEnabled", "WebAutomaticQuoteSubstitutionEnabled",
	"WebAutomaticDashSubstitutionEnabled", "WebSmartInsertDeleteEnabled", "ApplePressAndHoldEnabled",
	"NSTreatUnknownArgumentsAsOpen",
}

// overrideDefaults must come before WebKit's first use, as it reads them once. None is saved.
func (p *platform) overrideDefaults() {
	values := p.NewMutableDictionary()
	for _, name := range unwantedDefaults {
		p.SetObject(values, p.text("NO"), p.text(name))
	}
	if p.config.Locale != "" {
		// WebKit passes the application's languages on to its own processes.
		p.SetObject(values, p.array(p.text(p.config.Locale)), p.text("AppleLanguages"))
	}
	p.SetVolatileDomain(p.Defaults(), values, p.text("NSArgumentDomain"))
}

// reportOwnButtons makes the DOM's `buttons` follow our events, as WebKit reads it from the real mouse.
func (p *platform) reportOwnButtons() {
	p.runtime.Replace(p.runtime.Class("NSEvent"), true, "pressedMouseButtons", reflect.ValueOf(func(id) (held uint64) {
		if p.buttons != nil {
			return *p.buttons
		}
		const combinedSession, buttons = 0, 3
		for button := range uint32(buttons) {
			if p.IsButtonDown(combinedSession, button) {
				held |= 1 << button
			}
		}
		return held
	}))
}

// installEditMenu is for a person in a shown window: Command shortcuts work only through a menu.
func (p *platform) installEditMenu(application id) {
	bar, edit := p.InitMenu(p.alloc("NSMenu"), p.text("")), p.InitMenu(p.alloc("NSMenu"), p.text("Edit"))
	defer p.Release(bar)
	defer p.Release(edit)
	for _, command := range editCommands {
		p.AddMenuItem(edit, p.text(command.title), p.runtime.Selector(command.action), p.text(command.key))
	}
	p.SetSubmenu(p.AddMenuItem(bar, p.text("Edit"), 0, p.text("")), edit)
	p.SetMainMenu(application, bar)
}

func (p *platform) Post(job func()) {
	p.posted.Lock()
	p.posted.jobs = append(p.posted.jobs, job)
	p.posted.Unlock()
	p.PerformOnMainThread(p.delegate, p.runtime.Selector("runPosted:"), 0, false)
}

func (p *platform) runPosted() {
	p.posted.Lock()
	job := p.posted.jobs[0]
	p.posted.jobs = p.posted.jobs[1:]
	p.posted.Unlock()
	job()
}

func (p *platform) Shutdown() { _ = os.RemoveAll(p.scratch) }

func (p *platform) alloc(class string) id { return p.Alloc(p.runtime.Class(class)) }

// text returns an autoreleased string. Invalid UTF-8 would give nil, which most methods raise over.
func (p *platform) text(text string) id { return p.NewString(strings.ToValidUTF8(text, "\ufffd")) }

func (p *platform) array(items ...id) id {
	array := p.NewArray()
	for _, item := range items {
		p.AddObject(array, item)
	}
	return array
}

// stringOf returns "" for anything but a string.
func (p *platform) stringOf(object id) string {
	if !p.is(object, "NSString") {
		return ""
	}
	return p.UTF8String(object)
}

func (p *platform) is(object id, class string) bool {
	return p.IsKindOfClass(object, p.runtime.Class(class))
}

// url returns nil for what is no address. Foundation is left only a host's name to encode.
func (p *platform) url(address string) id { return p.NewURL(p.text(escapeAddress(address)), true) }

func (p *platform) urlOf(url id) string { return p.stringOf(p.URLText(url)) }

func (p *platform) errorOf(failure id) error {
	if failure == 0 {
		return nil
	}
	return errors.New(p.stringOf(p.ErrorText(failure)))
}

// firstScreen is nil while no display is attached, as when a lid is closed.
func (p *platform) firstScreen() id {
	if screens := p.Screens(); p.Count(screens) > 0 {
		return p.ObjectAtIndex(screens, 0)
	}
	return 0
}
