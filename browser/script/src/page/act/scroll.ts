// Chooses where a wheel must turn to move what the caller means.

import type { Point, Ref } from '../../wire.gen.ts';
import { closest, elementAt, elementOf, tagOf } from '../measure/dom.ts';
import { isFrame } from '../measure/frames.ts';
import { recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { bringIntoView } from './aim.ts';
import { describe, mustExist, Refusal } from './refusal.ts';

export function reveal({ id }: Ref): void {
  const element = mustExist(id);
  if (!recentReading().boxes.has(element))
    throw new Refusal('hidden', phrase`${describe(element)} is not shown, so it cannot be scrolled to.`);
  bringIntoView(element);
}

/**
 * With no target, the caller means the page: a spot over no pane, frame or field. Where the document
 * itself does not scroll, as in many applications, it means the largest pane.
 */
export function wheelPoint(): Point {
  const reading = recentReading();
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = page.scrollHeight > innerHeight + 1 || page.scrollWidth > innerWidth + 1;
  const size = (element: Element): number => element.clientWidth * element.clientHeight;
  const panes = [...reading.panes, ...reading.frames].map(elementOf);
  const wanted = pageScrolls ? undefined : panes.sort((a, b) => size(b) - size(a))[0];
  const catchesWheel = (at: Element): boolean =>
    reading.boxes.get(at)?.scroll !== undefined || isFrame(at) || /^(textarea|select|input)$/.test(tagOf(at));
  const fractions = [0.5, 0.3, 0.7, 0.1, 0.9, 0.003];
  const points = fractions.flatMap((x) =>
    fractions.map((y) => ({ x: Math.round(innerWidth * x), y: Math.round(innerHeight * y) })),
  );
  return points.find(({ x, y }) => closest(elementAt(x, y), catchesWheel) === wanted) ?? (points[0] as Point);
}
