package locate

import (
	"cmp"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/schema"
)

// Stable names an element by role, name and row, or returns nil if nothing names it alone. The words
// by which the caller named the row are preferred.
func Stable(c tab.Call, of tab.Element, row *schema.Target) *schema.Target {
	params := pagewire.StableTargetParams{ID: of.ID}
	if row != nil {
		params.Hint = row.Name + row.Text
	}
	named, err := tab.Ask(c.Ctx, of.Frame, pagewire.StableTarget, params)
	target := named.Target
	if err != nil || target == nil || !mayMatchElsewhere(c, *target, of.Frame, named.Frames) {
		return target
	}
	isAlone := func() bool {
		found, err := ResolveNow(c, *target, Mode{})
		return err == nil && found.Element.Frame == of.Frame
	}
	if isAlone() {
		return target
	}
	outermost := cmp.Or(target.Within, target)
	if parent, token := of.Frame.Parent(); parent != nil {
		frames, _ := tab.Ask(c.Ctx, parent, pagewire.FrameTargets, pagewire.FrameRef{Token: token})
		for _, each := range frames {
			if outermost.Within = &each; isAlone() {
				return target
			}
		}
	}
	return nil
}

// mayMatchElsewhere searches every frame but the target's own, which is mostly the large one.
func mayMatchElsewhere(c tab.Call, target schema.Target, own *tab.Frame, children []string) (may bool) {
	err := tab.EachFrame(c.Main(), func(in *tab.Frame) (frames []string, _ error) {
		if in == own {
			return children, nil
		}
		for part := &target; part != nil && !may; part = part.Within {
			found, err := tab.Ask(c.Ctx, in, pagewire.Find, queryFor(*part, Mode{AsScope: part != &target}))
			may, frames = err != nil || len(found.Matches) > 0, found.Frames
		}
		return frames, nil
	})
	return may || err != nil
}
