// Scrolling, as the wheel and the keys do it.

import type { Extent, Onward, Point, WheelInput } from '../wire.ts';
import { BUBBLING, fire, into, tree } from './events.ts';

const scroller = (): Element => document.scrollingElement ?? document.documentElement;

function overflowOf(element: Element, axis: 'overflowX' | 'overflowY'): string {
  if (element !== scroller()) return getComputedStyle(element)[axis];
  // The viewport takes the root's overflow, or else the body's.
  const given = [document.documentElement, document.body].map((each) => each && getComputedStyle(each)[axis]);
  return given.find((value) => value && value !== 'visible') ?? 'auto';
}

/** Scrolls the nearest box that can move that way, and returns whether one took the scroll. */
export function scrollFrom(start: Element, left: number, top: number): boolean {
  for (const box of new Set([...tree().lineage(start), scroller()])) {
    const may = (axis: 'overflowX' | 'overflowY'): number => Number(/auto|scroll/.test(overflowOf(box, axis)));
    const before = `${box.scrollLeft} ${box.scrollTop}`;
    box.scrollBy({ left: left * may('overflowX'), top: top * may('overflowY'), behavior: 'instant' });
    if (`${box.scrollLeft} ${box.scrollTop}` !== before) return true;
    const keepsIt = /contain|none/.test(getComputedStyle(box).overscrollBehaviorY);
    if (top && keepsIt && may('overflowY') && box.scrollHeight > box.clientHeight) return true;
  }
  return false;
}

export function wheel({ x, y, deltaX, deltaY, isLeftOver }: WheelInput): Onward | undefined {
  const target = tree().elementAt(x, y) ?? document.documentElement;
  if (!isLeftOver) {
    if (tree().isFrame(target) && tree().tokenOf(target)) return into(target, { x, y });
    const event = new WheelEvent('wheel', { ...BUBBLING, view: window, clientX: x, clientY: y, deltaX, deltaY });
    if (!fire(target, event)) return undefined;
  }
  return scrollFrom(target, deltaX, deltaY) ? undefined : {};
}

/** Scrolls to a place, if one is given, and says where the viewport then is. */
export async function extent(to?: Point): Promise<Extent> {
  if (to) {
    scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
    await new Promise((drawn) => {
      requestAnimationFrame(() => setTimeout(drawn));
      setTimeout(drawn, 200);
    });
  }
  const { clientWidth, clientHeight, scrollWidth: fullWidth, scrollHeight: fullHeight } = scroller();
  return {
    x: scrollX,
    y: scrollY,
    width: innerWidth,
    height: innerHeight,
    clientWidth,
    clientHeight,
    fullWidth,
    fullHeight,
  };
}
