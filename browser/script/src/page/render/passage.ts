// Keeps the lines that a box has written, so that all the readings that keep the box share them.

import type { Line } from '../../wire.gen.ts';
import { type Box, isBox, isOutside, isSameRect, memoOf, type Rect } from '../model/box.ts';

/** Lines, grouped by the boxes that wrote them. No group within it is empty. */
export type Passage = (Line | Passage)[];

export const isGroup = (part: Line | Passage): part is Passage => Array.isArray(part);

export function linesIn(passage: Passage, lines: Line[] = []): Line[] {
  for (const part of passage) {
    if (isGroup(part)) linesIn(part, lines);
    else lines.push(part);
  }
  return lines;
}

const saysOffscreen = (part: Line | Passage): boolean => (isGroup(part) ? part.every(saysOffscreen) : !!part.offscreen);

/** Its content may overflow it, onto the screen. */
const isAway = (box: Box, screen: Rect): boolean =>
  (!box.rect || isOutside(box.rect, screen)) && box.children.every((child) => !isBox(child) || isAway(child, screen));

/** `depth` is that of the lists around the box, and `screen` the area that it can show in. */
export function remember(box: Box, passage: Passage, depth: number, screen: Rect): void {
  memoOf(box).outline = { passage, depth, rect: box.rect, screen };
}

/** What a box wrote before, if that is still true of where it lies. */
export function recall(box: Box, depth: number, screen: Rect): Passage | undefined {
  const known = box.memo?.outline;
  if (known?.depth !== depth) return undefined;
  const isInPlace = known.rect === box.rect && isSameRect(known.screen, screen);
  if (!isInPlace && !(saysOffscreen(known.passage) && isAway(box, screen))) return undefined;
  known.rect = box.rect;
  known.screen = screen;
  return known.passage;
}
