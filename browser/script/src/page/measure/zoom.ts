// Older WebKit measures an element under CSS zoom in that element's own pixels, which the pointer does not use.

import { lineage, unshadowed } from './dom.ts';

const MEASURES_TRULY = 'currentCSSZoom' in Element.prototype;

/** The zoom that the engine has divided an element's measures by. */
export function hiddenZoom(element: Element): number {
  let zoom = 1;
  if (!MEASURES_TRULY) for (const at of lineage(element)) zoom *= Number(getComputedStyle(at).zoom) || 1;
  return zoom;
}

/** Where a rectangle that was measured on an element really is. */
export function onScreen(element: Element, rect = unshadowed(element).getBoundingClientRect()): DOMRect {
  const zoom = hiddenZoom(element);
  if (zoom === 1) return rect;
  const [x, y] = [(rect.x + scrollX) * zoom - scrollX, (rect.y + scrollY) * zoom - scrollY];
  return new DOMRect(x, y, rect.width * zoom, rect.height * zoom);
}
