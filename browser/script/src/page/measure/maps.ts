// The regions of an image map, which have no boxes of their own.

import type { Rect } from '../model/box.ts';
import { rectOf } from './dom.ts';

const nameOf = (image: HTMLImageElement): string => image.useMap.replace(/^[^#]*#/, '');

export function areasOf(image: HTMLImageElement): HTMLAreaElement[] {
  const name = CSS.escape(nameOf(image));
  const map = (image.getRootNode() as Document).querySelector(`map[name="${name}"], map[id="${name}"]`);
  return [...(map?.querySelectorAll('area') ?? [])];
}

export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const images = (area.getRootNode() as Document).querySelectorAll<HTMLImageElement>('img[usemap]');
  return [...images].find((image) => areasOf(image).includes(area));
}

/** The rectangle around a region. */
export function areaRect(area: HTMLAreaElement, image: HTMLImageElement): Rect {
  const whole = rectOf(image);
  const figures = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (figures.length < 3 || /^default$/i.test(area.shape)) return whole;
  const [x = 0, y = 0, radius = 0] = figures;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : figures;
  const xs = corners.filter((_, i) => i % 2 === 0).map((each) => each + whole.left);
  const ys = corners.filter((_, i) => i % 2 === 1).map((each) => each + whole.top);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}
