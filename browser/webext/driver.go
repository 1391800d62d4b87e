// Package webext works in the user's own Safari or Firefox, through one WebExtension.
//
// The browser may unload the extension's background page at any time, so all that lasts is kept
// here. browser/script/webext is the extension's source.
package webext

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/relay"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/browser/script"
)

// Browser is one that takes the extension.
type Browser struct {
	// Name is the engine's.
	Name string
	// Steps say how to load the extension's folder.
	Steps string

	title, caveat string
	// grant says where the user gives access to a site.
	grant     string
	extension relay.Extension
}

// Browsers lists Safari and Firefox. Each makes up an origin for an extension as it installs it, so
// only the scheme is known.
func Browsers() []Browser {
	return []Browser{{
		Name: "safari", title: "Safari", extension: relay.Extension{Suffix: "-safari", Port: 9340, Origin: "safari-web-extension://"},
		caveat: "this engine has not been run on Safari, only its extension on Firefox",
		grant:  "In Safari, open Settings > Websites, choose 'webskiff relay' under Extensions, and allow the site",
		Steps: `This extension has not been run on Safari. It is written for Safari 18.4 and later.
For a day, or until Safari quits:
  1. In Safari > Settings > Advanced, turn on 'Show features for web developers'.
  2. In Settings > Developer, press 'Add Temporary Extension', and choose that folder.
To keep it, with Xcode:
  1. Run: xcrun safari-web-extension-packager --macos-only FOLDER
     (an older Xcode calls it safari-web-extension-converter)
  2. In Xcode, choose your own team under Signing & Capabilities for both targets, and run the app.
  3. In Safari > Settings > Extensions, turn on 'webskiff relay'.
Then allow it each site under Settings > Websites, and run: webskiff tabs --engine safari`,
	}, {
		Name: "firefox", title: "Firefox", extension: relay.Extension{Suffix: "-firefox", Port: 9341, Origin: "moz-extension://"},
		grant: "In Firefox, open about:addons, choose 'webskiff relay', and allow the site under Permissions",
		Steps: `Until Firefox quits:
  1. Open about:debugging#/runtime/this-firefox.
  2. Press 'Load Temporary Add-on', and choose manifest.json in that folder.
Then run: webskiff tabs --engine firefox`,
	}}
}

//go:embed extension
var folder embed.FS

// sources returns the extension's files, and a digest of them.
func sources() (files map[string][]byte, build string) {
	// This secret stays a placeholder, so that the digest is the same each time.
	page, hooks := script.Unpaired()
	files = map[string][]byte{"page.js": []byte(page), "hooks.js": []byte(hooks)}
	entries, _ := folder.ReadDir("extension")
	for _, entry := range entries {
		files[entry.Name()], _ = folder.ReadFile("extension/" + entry.Name())
	}
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		digest.Write(files[name])
	}
	return files, fmt.Sprintf("%.8x", digest.Sum(nil))
}

// WriteExtension writes the extension, paired with this user's webskiff, and returns its folder. An
// empty dir is one in the state folder, and port 0 keeps the port that there is.
func (b Browser) WriteExtension(dir string, port int) (string, error) {
	files, build := sources()
	// An extension runs only the scripts in its folder, so these take the place of those in [engine.Config].
	scripts := script.NewSet()
	for name, content := range files {
		files[name] = bytes.ReplaceAll([]byte(scripts.With(string(content))), []byte("__WEBSKIFF_BUILD__"), []byte(build))
	}
	return b.extension.Write(dir, port, files)
}

// Driver describes the engine.
func (b Browser) Driver() engine.Driver {
	return engine.Driver{
		Name: b.Name, Capabilities: []engine.Capability{engine.Attach, engine.ScriptedInput, engine.ExtensionLimits},
		Caveat: b.caveat, OnlyByName: true, Patience: timeouts.ExtensionAsleep, Check: b.check, Start: b.start,
	}
}

func (b Browser) check() error {
	if err := b.extension.Check(); err != nil {
		return fmt.Errorf("%w: %w; run 'webskiff extension --%s', and follow its steps", engine.ErrUnavailable, err, b.Name)
	}
	return nil
}

func (b Browser) start(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
	switch err := b.check(); {
	case err != nil:
		return nil, err
	case len(config.Options) > 0:
		return nil, fmt.Errorf("%w: it has no options, and was given %s", engine.ErrUnavailable, strings.Join(slices.Sorted(maps.Keys(config.Options)), ", "))
	case config.Locale != "" || config.Dark:
		return nil, fmt.Errorf("a locale or a colour scheme in the user's own %s is %w", b.title, engine.ErrUnsupported)
	}
	listener, err := b.extension.Listen()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	e := &webext{browser: b, emit: emit, listener: listener, connected: make(chan struct{}), views: map[string]*view{}}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	peer, err := e.accept()
	if err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	go e.stayConnected(peer)
	return e, nil
}
