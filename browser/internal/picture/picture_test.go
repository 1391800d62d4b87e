package picture

import (
	"image"
	"testing"
)

func TestBadgesHideNoSmallControl(t *testing.T) {
	box := func(x, y int) image.Rectangle { return image.Rect(x, y, x+13, y+13) }
	for name, areas := range map[string][]image.Rectangle{
		"in the corner":   {box(0, 0)},
		"in a column":     {box(8, 8), box(8, 28), box(8, 48), box(8, 68)},
		"in a row on top": {box(0, 0), box(40, 0), box(80, 0)},
		"within a card":   {image.Rect(0, 0, 400, 300), box(2, 2)},
	} {
		var labels []Label
		for i, area := range areas {
			labels = append(labels, Label{10 + i, area})
		}
		view := image.Rect(0, 0, 400, 300)
		badges := placeBadges(labels, view)
		for i, badge := range badges {
			for j, area := range areas {
				if !badge.In(view) || (area.Dx() < 20 && badge.Overlaps(area)) || (i != j && badge.Overlaps(badges[j])) {
					t.Errorf("%s: badge %d at %v hides control or badge %d", name, i, badge, j)
				}
			}
		}
	}
}
