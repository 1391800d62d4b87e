// Engines take a mouse only, so a finger on the live view must become a drag or a turn of the wheel.

import type { Swiped, SwipeParams } from '../../wire.gen.ts';
import { elementAt, lineage, matches } from '../measure/dom.ts';
import { isFrame, tokenOf } from '../measure/frames.ts';

function scrolls(element: Element, sideways: boolean): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  return room > 1 && (element === document.scrollingElement || /auto|scroll/.test(sideways ? overflowX : overflowY));
}

export function swipeAt({ x, y, sideways }: SwipeParams): Swiped {
  const hit = elementAt(x, y);
  if (hit && isFrame(hit)) {
    const { left, top } = hit.getBoundingClientRect();
    return { drags: false, frame: tokenOf(hit), inner: { x: x - left - hit.clientLeft, y: y - top - hit.clientTop } };
  }
  const pans = sideways ? /auto|manipulation|pan-(x|left|right)/ : /auto|manipulation|pan-(y|up|down)/;
  for (const element of lineage(hit)) {
    const isSlider = matches(element, 'input[type=range], [role=slider]');
    const { width, height } = element.getBoundingClientRect();
    if (isSlider && (sideways || height > 2 * width)) return { drags: true };
    if (!pans.test(getComputedStyle(element).touchAction)) return { drags: true };
    if (scrolls(element, sideways)) return { drags: false };
  }
  // A list may scroll by the wheel alone. Sideways, what cannot scroll can only be dragged.
  return { drags: sideways };
}
