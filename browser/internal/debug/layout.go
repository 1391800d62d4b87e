package debug

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/webskiff/webskiff/browser/internal/act"
	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/read"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

const maxFaults = 12

// Layout is page.layout.
func Layout(c tab.Call, _ schema.Call) (schema.Layout, error) {
	found, err := faults(c)
	size := c.Tab.Size()
	return schema.Layout{Layout: cmp.Or(found, fmt.Sprintf("At %dx%d nothing is too wide, and no control is cut off or covered.", size.Width, size.Height))}, err
}

// Resize is browser.resize.
func Resize(c tab.Call, params schema.ResizeParams) (schema.Size, error) {
	size, err := act.Resize(c, params)
	if err == nil {
		size.Layout = faultsAfterResize(c)
	}
	return size, err
}

// faultsAfterResize lets the page adapt first. A page that cannot be read does not fail the resize.
func faultsAfterResize(c tab.Call) string {
	if now := c.Tab.State(); now.Main == nil || now.Dialog != nil {
		return ""
	}
	c = c.Overtime(timeouts.Report)
	found, err := faults(c)
	// Scripts and transitions take a few frames, so a fault counts once it holds still.
	for last := ""; err == nil && found != last && c.Elapsed() < timeouts.Steady; {
		if last, err = found, timeouts.Pause(c.Ctx, timeouts.Render); err == nil {
			found, err = faults(c)
		}
	}
	if err != nil {
		return "The page could not be read, so its faults are not known."
	}
	return found
}

func faults(c tab.Call) (string, error) {
	return tab.Read(c, func(main *tab.Frame) (string, error) {
		if err := read.NumberControls(c); err != nil {
			return "", err
		}
		var lines []string
		err := tab.EachFrame(main, func(in *tab.Frame) ([]string, error) {
			found, err := tab.Get(c.Ctx, in, pagewire.LayoutFaults)
			for _, line := range found.Lines {
				lines = append(lines, in.Text(line)+map[bool]string{false: " (in a frame)"}[in.IsMain])
			}
			return found.Frames, err
		})
		if len(lines) > maxFaults {
			lines = append(lines[:maxFaults], fmt.Sprintf("And %d more, which show once these are mended.", len(lines)-maxFaults))
		}
		return strings.Join(lines, "\n"), err
	})
}
