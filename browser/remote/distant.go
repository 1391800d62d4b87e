package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
	"github.com/webskiff/webskiff/internal/lazy"
)

// The two ends of an engine on another machine. No path means the same on both, so files travel as bytes.

// distant is the caller's end.
type distant struct {
	engine.Engine
	emit func(engine.Event)
	// folders holds the download folder of each storage and view.
	folders sync.Map
}

func (d *distant) inherit(id, from string) {
	if dir, ok := d.folders.Load(from); ok {
		d.folders.Store(id, dir)
	}
}

func (d *distant) OpenStorage(ctx context.Context, options engine.StorageOptions) error {
	d.folders.Store(options.Storage, options.DownloadDir)
	options.DownloadDir = ""
	return d.Engine.OpenStorage(ctx, options)
}

func (d *distant) OpenView(ctx context.Context, options engine.ViewOptions) error {
	d.inherit(options.View, options.Storage)
	return d.Engine.OpenView(ctx, options)
}

func (d *distant) Answer(ctx context.Context, answer engine.Answer) error {
	contents, err := files.Load(answer.Files)
	answer.Files, answer.Contents, answer.Accept = nil, contents, answer.Accept && err == nil
	return cmp.Or(d.Engine.Answer(ctx, answer), err)
}

func (d *distant) receive(event engine.Event) {
	if event.Kind == engine.Popup {
		d.inherit(event.Opened, event.View)
	}
	event.Path = ""
	if dir, ok := d.folders.Load(event.View); ok && event.File != nil {
		var err error
		if event.Path, err = files.Save(dir.(string), *event.File); err != nil {
			event.Path, event.Text = "", err.Error()
		}
	}
	d.emit(event)
}

// Confined returns a driver for callers on the network, who can neither read nor write this
// machine's files, nor set the engine's options.
func Confined(driver engine.Driver) engine.Driver {
	offered := driver
	offered.Capabilities = slices.DeleteFunc(slices.Clone(driver.Capabilities), func(each engine.Capability) bool {
		return each == engine.Profiles || each == engine.NativeWindow || each == engine.Folders
	})
	offered.Start = func(ctx context.Context, config engine.Config, emit func(engine.Event)) (engine.Engine, error) {
		if len(config.Options) > 0 {
			return nil, fmt.Errorf("%w: an engine on the network takes its options where it is served", engine.ErrUnavailable)
		}
		scratch, err := os.MkdirTemp("", "webskiff-")
		if err != nil {
			return nil, err
		}
		running, err := driver.Start(ctx, config, func(event engine.Event) { emit(withContent(event)) })
		if err != nil {
			return nil, errors.Join(err, os.Remove(scratch))
		}
		return confined{running, scratch}, nil
	}
	return offered
}

func withContent(event engine.Event) engine.Event {
	if event.Path == "" {
		return event
	}
	defer os.Remove(event.Path)
	contents, err := files.Load([]string{event.Path})
	if event.Path = ""; err != nil {
		event.Text = err.Error()
	} else {
		event.File = &contents[0]
	}
	return event
}

// confined is the engine's end.
type confined struct {
	engine.Engine
	scratch string
}

func (c confined) OpenStorage(ctx context.Context, options engine.StorageOptions) error {
	if options.Dir != "" {
		return engine.Unsupported(engine.Profiles)
	}
	options.DownloadDir = filepath.Join(c.scratch, "downloads")
	return c.Engine.OpenStorage(ctx, options)
}

func (c confined) Show(context.Context, engine.Visibility) error {
	return engine.Unsupported(engine.NativeWindow)
}

var webAddress = lazy.Regexp(`^(?i:https?://|data:|about:blank$)`)

func (c confined) Navigate(ctx context.Context, to engine.Navigation) error {
	if !webAddress().MatchString(to.URL) {
		return fmt.Errorf("over the network, an address other than http, https or data is %w", engine.ErrUnsupported)
	}
	return c.Engine.Navigate(ctx, to)
}

func (c confined) Answer(ctx context.Context, answer engine.Answer) error {
	answer.Files = nil
	for _, file := range answer.Contents {
		dir, err := os.MkdirTemp(c.scratch, "upload-")
		if err != nil {
			return err
		}
		path, err := files.Save(dir, file)
		if err != nil {
			return err
		}
		answer.Files = append(answer.Files, path)
	}
	answer.Contents = nil
	return c.Engine.Answer(ctx, answer)
}

func (c confined) Close() error {
	defer os.RemoveAll(c.scratch)
	return c.Engine.Close()
}
