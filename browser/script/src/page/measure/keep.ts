// Chooses the boxes of the last reading that still hold, so that they need not be measured again.

import { type Box, childBoxes, heightOf, isBox, NEAR, partsIn, type Rect, widthOf } from '../model/box.ts';
import type { Boxes } from '../model/boxes.ts';
import { elementOf, rectOf } from './dom.ts';
import type { Staleness } from './stale.ts';

/** Rules look all over something this small, so it is kept whole or not at all. */
const SMALL = 100;
/** In a longer run of unchanged siblings, those between two that have moved alike are taken to have too. */
export const MEASURED_RUN = 32;

export interface Earlier extends Staleness {
  boxes: Boxes;
}

interface Shift {
  x: number;
  y: number;
  /** The change in a row's width. */
  grown: number;
}

/** Engines round, and round otherwise far down a page. */
const isClose = (a: number, b: number): boolean => Math.abs(a - b) < 0.3;

/** One longer text shifts a column in every row of its table. An elastic row is kept through that, if it is as high as before. */
export const isElasticRow = ({ tag, structured, nodes, goesByWidth }: Box): boolean =>
  tag === 'tr' && !goesByWidth && !structured && nodes < SMALL;

const hasWidth = (box: Box, { left, right }: Rect): boolean => isClose(widthOf(box), right - left);
const isResized = (cell: Box): boolean => cell.layout === 'cell' && !hasWidth(cell, rectOf(elementOf(cell)));

/** How far a box has moved, or undefined if its size has changed in a way that counts. */
function shiftOf(box: Box): Shift | undefined {
  const [was, is] = [box.rect, rectOf(elementOf(box))];
  if (!was || !isClose(heightOf(box), is.bottom - is.top)) return undefined;
  const grown = hasWidth(box, is) ? 0 : is.right - is.left - widthOf(box);
  if (!isElasticRow(box) && (grown !== 0 || (box.tag === 'tr' && childBoxes(box).some(isResized)))) return undefined;
  return { x: is.left - was.left, y: is.top - was.top, grown };
}

/** How far two boxes have moved, if they have alike. `picky` is one between them that is no elastic row, if any is. */
export function sharedShift(one: Box, other: Box, picky: Box | undefined): Shift | undefined {
  const [first, last] = [shiftOf(one), shiftOf(other)];
  if (!first || !last || (picky && picky !== one && !shiftOf(picky))) return undefined;
  return isClose(first.x, last.x) && isClose(first.y, last.y) && isClose(first.grown, last.grown) ? first : undefined;
}

/** False if an element may style its content otherwise than it did. One that is queried for its size does if that changes. */
export function stillHolds(element: Element, style: CSSStyleDeclaration, { boxes, whole }: Earlier): boolean {
  const box = boxes.get(element);
  return !!box && !whole.has(element) && (style.containerType === 'normal' || shiftOf(box) !== undefined);
}

export function move(box: Box, by: Shift): void {
  const { x, y, grown } = by;
  if (x === 0 && y === 0 && grown === 0) return;
  const { rect } = box;
  if (rect)
    box.rect = { left: rect.left + x, top: rect.top + y, right: rect.right + x + grown, bottom: rect.bottom + y };
  const inner = grown === 0 || box.isStretch ? by : { ...by, grown: 0 };
  for (const child of partsIn(box)) if (isBox(child)) move(child, inner);
}

export function isWithin({ rect }: Box, { x, y, grown }: Shift, clip: Rect): boolean {
  if (!rect) return false;
  const { left, top, right, bottom } = rect;
  return (
    left + x >= clip.left - 1 &&
    top + y >= clip.top - 1 &&
    right + x + grown <= clip.right + 1 &&
    bottom + y <= clip.bottom + 1
  );
}

/** The boxes of the nodes that no change is in or near. */
function unchanged(nodes: Node[], { boxes, touched }: Earlier): (Box | undefined)[] {
  const found = nodes.map((node) => boxes.get(node));
  const near: number[] = [];
  for (const step of [1, -1]) {
    for (let i = step > 0 ? 0 : nodes.length - 1, left = 0; nodes[i]; i += step) {
      if (touched.has(nodes[i] as Node)) left = NEAR + 1;
      if (left > 0 && found[i]) {
        near.push(i);
        left--;
      }
    }
  }
  for (const i of near) found[i] = undefined;
  return found.map((box) => (box && !box.tied && (box.layout === 'block' || box.layout === 'row') ? box : undefined));
}

/** For each child node of an element, the box that stands for it as it is, if any does. They are moved to where they now lie. */
export function keptChildren(
  element: Element,
  nodes: Node[],
  clip: Rect,
  earlier: Earlier,
  stretches?: Map<Node, Box>,
): (Box | undefined)[] {
  if ((earlier.boxes.get(element)?.nodes ?? 0) < SMALL) return [];
  const kept = unchanged(nodes, earlier);
  const place = (at: number, shift: Shift | undefined): void => {
    const box = kept[at] as Box;
    if (!shift || !isWithin(box, shift, clip)) kept[at] = undefined;
    else move(box, shift);
  };
  const check = (run: number[]): void => {
    const boxAt = (at = 0): Box => kept[at] as Box;
    if (run.length <= MEASURED_RUN) for (const at of run) place(at, shiftOf(boxAt(at)));
    else {
      const shift = sharedShift(
        boxAt(run[0]),
        boxAt(run.at(-1)),
        run.map(boxAt).find((box) => !isElasticRow(box)),
      );
      if (shift) for (const at of run) place(at, shift);
      else for (const half of [run.slice(0, run.length >> 1), run.slice(run.length >> 1)]) check(half);
    }
  };
  const run: number[] = [];
  for (const [at, node] of nodes.entries()) {
    const stretch = stretches?.get(node);
    if (stretch) kept[at] = stretch;
    if (kept[at] && !stretch) run.push(at);
    else if (node instanceof Element) check(run.splice(0));
  }
  check(run);
  return kept;
}

/** What each reading lists, or what may come out otherwise with no change in or near it. */
export const isRestless = (box: Box): boolean =>
  box.placed === 'fixed' || !!(box.scroll || box.modal || box.cut) || (!box.ordinary && hasRestlessMarkup(box));

const hasRestlessMarkup = ({ token, tag, attributes, field }: Box): boolean =>
  !!field?.password ||
  token !== undefined ||
  'popover' in attributes ||
  (tag === 'input' && 'list' in attributes) ||
  (tag === 'img' && 'usemap' in attributes) ||
  (tag === 'form' && 'id' in attributes);
