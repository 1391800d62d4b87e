package act

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/files"
	"github.com/webskiff/webskiff/browser/internal/locate"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Upload is page.upload.
func Upload(params schema.UploadParams) Action {
	return func(c tab.Call, a *attempt) (plan, error) {
		paths, err := checkFiles(params.Files)
		if err = cmp.Or(err, checkFolder(c, paths)); err != nil {
			return plan{}, err
		}
		target, err := a.findEnabled(c, params.Target)
		switch {
		case err != nil:
			return plan{}, err
		case len(paths) > 1 && !target.Facts.Multiple:
			return plan{}, refuseMany(target, paths)
		case target.Facts.Picker:
			return plan{}, fail.Refuse("no_chooser", "%s takes no files. Aim at the upload field or its button.", target.Label)
		case !target.Facts.Shown && target.Facts.Entry == pagewire.FileEntry:
			return plan{deliver: func(c tab.Call, _ pagewire.Point) error { return a.giveFiles(c, target, paths) }}, nil
		}
		a.uploading = true
		return plan{target: target, input: locate.Pointer, deliver: func(c tab.Call, at pagewire.Point) error { return a.choose(c, target, at, paths) }}, nil
	}
}

func refuseMany(target locate.Subject, paths []string) error {
	return fail.Refuse("invalid_value", "%s takes one file, and %d were given.", target.Label, len(paths))
}

func checkFiles(given []string) (paths []string, err error) {
	for _, file := range given {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, fail.Invalid("files: %v", err)
		}
		if !info.Mode().IsRegular() && !info.IsDir() {
			return nil, fail.Invalid("files: %s is not an ordinary file or a folder", path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// choose clicks the target, and answers the chooser that it opens.
func (a *attempt) choose(c tab.Call, target locate.Subject, at pagewire.Point, paths []string) error {
	c.Tab.OfferFiles(paths)
	defer c.Tab.OfferFiles(nil)
	defer expectFolder(c, target, paths)()
	if err := a.click(c, target, at, plainClick); err != nil {
		return err
	}
	// A page may open its chooser after a request or a timer.
	opened := func(now tab.State) bool { return now.Choosers > a.watch.Before.Choosers }
	slow := c.Allowing(timeouts.Navigation)
	if c.Within(timeouts.Render).Until(opened) != nil {
		_ = a.settle(slow)
	}
	switch now := c.Tab.State(); {
	case !opened(now):
		return a.giveFiles(slow, target, paths)
	case now.ChooserRefused:
		return refuseMany(target, paths)
	}
	// The engine hands the files over in its own time.
	for probe := slow.Within(timeouts.Probe); probe.Ctx.Err() == nil; {
		if arrived, err := tab.Get(probe.Ctx, target.Frame, pagewire.FilesArrived); arrived || err != nil {
			break
		}
		_ = slow.NextFrame()
	}
	return nil
}

// giveFiles is for an input that cannot be clicked, and for a drop zone.
func (a *attempt) giveFiles(c tab.Call, target locate.Subject, paths []string) error {
	if isFolder(paths[0]) {
		return refuseFolder(target)
	}
	contents, err := files.Load(paths)
	if errors.Is(err, files.ErrTooLarge) {
		return fmt.Errorf("%w; aim at the button that opens a file chooser", err)
	} else if err != nil {
		return err
	}
	params := pagewire.GiveFilesParams{ID: target.ID}
	for _, file := range contents {
		params.Files = append(params.Files, pagewire.SentFile(file))
	}
	c.SetDelivered(true)
	if err = tab.Do(c.Ctx, target.Frame, pagewire.GiveFiles, params); err == nil {
		a.note("No chooser opened, so the files were given by script.")
	}
	return err
}
