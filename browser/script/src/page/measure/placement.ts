// Carries points between a frame's viewport and the page around it, through any flat transform.

import { lineage } from './dom.ts';
import type { FrameElement } from './frames.ts';
import { hiddenZoom, onScreen } from './zoom.ts';

/** How an element and its ancestors turn, flip and stretch it. Where they put it is measured instead. */
function distortion(element: Element): DOMMatrix {
  const all = new DOMMatrix();
  for (const at of lineage(element)) {
    const { rotate, scale, transform } = getComputedStyle(at);
    const own = new DOMMatrix(/^[-\d.e]+deg$/.test(rotate) ? `rotate(${rotate})` : undefined);
    const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
    all.preMultiplySelf(own.scaleSelf(across, down).multiplySelf(new DOMMatrix(transform)));
  }
  return new DOMMatrix([all.a, all.b, all.c, all.d, 0, 0]);
}

/** Maps a point of the frame's viewport to one of ours. */
export function outOf(frame: FrameElement): DOMMatrix {
  const rect = onScreen(frame);
  // An engine that hides its zoom shrinks the frame, and not the document in it.
  const zoom = hiddenZoom(frame);
  const [width, height] = [frame.offsetWidth * zoom, frame.offsetHeight * zoom];
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const turn = distortion(frame);
  const spread = (a: number, b: number): number => Math.abs(a) * width + Math.abs(b) * height;
  // The measured size takes in what no transform shows, such as zoom.
  return new DOMMatrix()
    .translateSelf(rect.x + rect.width / 2, rect.y + rect.height / 2)
    .scaleSelf(rect.width / spread(turn.a, turn.c) || 1, rect.height / spread(turn.b, turn.d) || 1)
    .multiplySelf(turn)
    .translateSelf(
      (frame.clientLeft + Number.parseFloat(paddingLeft)) * zoom - width / 2,
      (frame.clientTop + Number.parseFloat(paddingTop)) * zoom - height / 2,
    );
}
