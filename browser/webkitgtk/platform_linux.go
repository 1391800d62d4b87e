package webkitgtk

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/internal/mainthread"
	"github.com/webskiff/webskiff/internal/proc"
)

type platform struct {
	config            engine.Config
	scratch           string
	pointer, keyboard ptr
	isolatedScript    ptr
	pageScript        ptr
	views             map[ptr]*view
	look              look
}

func start(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
	scratch, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	p := &platform{config: config, scratch: scratch, views: map[ptr]*view{}}
	started := make(chan error, 1)
	err = mainthread.Give(func() {
		err := p.initialise()
		started <- err
		if err == nil {
			runLoop()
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
		return nil, err
	}
	return webkit.New(p, emit), nil
}

func (p *platform) initialise() error {
	// The display, the sandbox check and the library are each slow to start, so they overlap.
	screen, err := startDisplay(p.scratch)
	if err != nil {
		return err
	}
	sandbox := make(chan error, 1)
	go func() { sandbox <- checkSandbox(p.config.Options) }()
	if err := p.setEnvironment(screen.authority); err != nil {
		return err
	}
	if err := loadLibrary(libraryName(p.config.Options)); err != nil {
		return err
	}
	if err := <-sandbox; err != nil {
		return err
	}
	name, err := screen.name()
	if err != nil {
		return err
	}
	if err := os.Setenv("DISPLAY", name); err != nil {
		return err
	}
	if !c.GtkInitCheck(0, 0) {
		return fmt.Errorf("%w: GTK cannot open the private display %s", engine.ErrUnavailable, name)
	}

	seat := c.GdkDisplayGetDefaultSeat(c.GdkDisplayGetDefault())
	p.pointer, p.keyboard = c.GdkSeatGetPointer(seat), c.GdkSeatGetKeyboard(seat)
	// The server's own pointer starts in the middle, where it would hover over every page.
	c.GdkDeviceWarp(p.pointer, c.GdkScreenGetDefault(), screenWidth-1, screenHeight-1)
	p.wear(look{isDark: p.config.Dark})
	const allFrames, atDocumentStart = 0, 0
	p.isolatedScript = c.WebkitUserScriptNewForWorld(webkit.IsolatedScript(p.config), allFrames, atDocumentStart, webkit.World, 0, 0)
	p.pageScript = c.WebkitUserScriptNew(p.config.PageScript, allFrames, atDocumentStart, 0, 0)
	return nil
}

// setEnvironment cuts the engine off from the user's desktop, settings and files.
func (p *platform) setEnvironment(authority string) error {
	sockets, err := proc.SocketDir(p.scratch)
	if err != nil {
		return fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	for name, value := range map[string]string{
		"HOME":                     cmp.Or(os.Getenv("HOME"), p.scratch),
		"XAUTHORITY":               authority,
		"GDK_BACKEND":              "x11",
		"GDK_SCALE":                "1",
		"GDK_DPI_SCALE":            "1",
		"GTK_THEME":                "Adwaita",
		"GTK_IM_MODULE":            "gtk-im-context-simple",
		"GTK_MODULES":              "",
		"GTK_PRINT_BACKENDS":       "file",
		"LANGUAGE":                 "en", // GTK finds its PDF printer by the translated name
		"NO_AT_BRIDGE":             "1",
		"DBUS_SESSION_BUS_ADDRESS": "disabled:",
		"GSETTINGS_BACKEND":        "memory",
		"GIO_USE_VFS":              "local",
		"XDG_RUNTIME_DIR":          sockets,
		"XDG_DATA_HOME":            filepath.Join(p.scratch, "data"),
		// The display has no GPU, and painting in software is faster than emulating one.
		"GDK_GL":                          "disable",
		"WEBKIT_DISABLE_COMPOSITING_MODE": "1",
		// Only a full collection frees old pages, and after one that frees nothing JavaScriptCore makes no more
		// of them. So every collection is full, and as those cost more, its timers make one every few seconds at most.
		"JSC_useGenerationalGC":            "0",
		"JSC_collectionTimerMaxPercentCPU": "0.003",
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (p *platform) Post(job func()) { post(job) }

// Shutdown leaves the display alone: GTK aborts when it goes, and it ends with this process.
func (p *platform) Shutdown() { proc.RemoveScratch(p.scratch) }
