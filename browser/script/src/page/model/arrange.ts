// Puts boxes in the order in which they show, where the markup has another.

import {
  append,
  type Box,
  childBoxes,
  firstRow,
  heightOf,
  isBox,
  lastRow,
  partsIn,
  type Rect,
  type Run,
  visit,
} from './box.ts';
import { tie } from './ties.ts';

/** A pane has to be this many times longer than what is drawn in it to count as a virtual list. */
const UNDRAWN_RATIO = 1.5;
const LEAST_ROWS = 4;
/** Less empty room than this, in pixels, may be margins. */
const LEAST_UNDRAWN = 400;

const isGrid = ({ role, tag }: Box): boolean =>
  tag === 'table' || role === 'table' || role === 'grid' || role === 'treegrid';
const hasOwnText = (box: Box): boolean => box.children.some((child) => !isBox(child) && child.text.trim() !== '');
const rectOf = (box: Box): Rect => box.rect as Rect;

function refill(box: Box, children: Box[]): void {
  [box.children, box.parts, box.chars] = [[], undefined, 0];
  for (const child of children) append(box, child);
}

/** A stretch is in order within itself, so its ends stand for it. */
function liesInOrder(list: Box): boolean {
  const endsOf = (part: Box): Box[] => (part.isStretch ? [firstRow(part), lastRow(part)] : [part]);
  const ends = partsIn(list).filter(isBox).flatMap(endsOf);
  return ends.every(({ rect, layout }, i) => layout !== 'cell' && rect && rect.top >= (ends[i - 1]?.rect ?? rect).top);
}

/** Lists that recycle or sort their rows move them on the screen, and leave the markup as it was. */
function sortChildren(box: Box): void {
  if (box.parts?.some((part) => isBox(part) && part.isStretch) && liesInOrder(box)) return;
  const parts = childBoxes(box);
  const first = parts[0] as Box;
  const [along, level] = first.layout === 'cell' ? (['left', 'top'] as const) : (['top', 'left'] as const);
  const isInLine = (part: Box): boolean =>
    part.tag === first.tag &&
    (part.layout === 'cell' ? part.placed === 'absolute' : part.layout !== 'inline') &&
    part.placed !== 'sticky' &&
    part.placed !== 'fixed' &&
    heightOf(part) > 0 &&
    Math.abs(rectOf(part)[level] - rectOf(first)[level]) < 1;
  if (!parts.every(isInLine) || hasOwnText(box)) return;
  const byPlace = (a: Box, b: Box): number => rectOf(a)[along] - rectOf(b)[along];
  if (parts.some((part, i) => byPlace(part, parts[i + 1] ?? part) > 0)) refill(box, parts.toSorted(byPlace));
  // Rows that are placed by hand lie one below another, unlike a badge that is placed on its line.
  if (
    along === 'top' &&
    parts.every((part) => part.placed === 'absolute') &&
    new Set(parts.map((part) => rectOf(part).top)).size > 1
  )
    for (const part of parts) if (part.layout === 'spaced') part.layout = 'block';
}

function rowsIn(grid: Box): Box[] {
  const rows: Box[] = [];
  visit(grid, (child) => {
    if (!isBox(child) || isGrid(child)) return false;
    return child.layout !== 'row' || !rows.push(child);
  });
  return rows;
}

function addChars(from: Box | undefined, chars: number): void {
  for (let at = from; at; at = at.parent) at.chars += chars;
}

/** A grid with pinned columns draws each row in parts, which share a row index. Returns how many rows there are. */
function joinRows(grid: Box): number {
  const rows = new Map<string | Box, Box[]>();
  for (const part of rowsIn(grid)) {
    const index = part.attributes['aria-rowindex'] ?? part;
    if (!rows.get(index)?.push(part)) rows.set(index, [part]);
  }
  for (const parts of rows.values()) {
    if (parts.length < 2) continue;
    // The widest part lies in the pane that scrolls, where a reader expects the rows.
    const whole = parts.reduce((most, part) => (part.children.length > most.children.length ? part : most));
    const cells = parts.flatMap(childBoxes);
    for (const part of parts) {
      tie(grid, part);
      addChars(part.parent, -part.chars);
      refill(part, []);
    }
    refill(whole, cells);
    addChars(whole.parent, whole.chars);
  }
  return rows.size;
}

const hasHeader = (box: Box): boolean =>
  box.role === 'columnheader' || box.tag === 'th' || childBoxes(box).some(hasHeader);

function countRows(grid: Box): void {
  const [drawn, total] = [joinRows(grid), Number(grid.attributes['aria-rowcount'])];
  if (total > drawn && drawn > 0)
    grid.undrawn = `${total} rows in all${hasHeader(grid) ? ' with the header' : ''}; scroll for those that are not drawn`;
}

/** A virtual list that declares nothing is a long pane, in which a short run of rows is all that there is. */
function noteUndrawn(pane: Box): void {
  let [top, bottom, rows] = [Infinity, -Infinity, 0];
  const length = heightOf(pane) + (pane.scroll?.down ?? 0);
  visit(pane, (child) => {
    if (!isBox(child) || (child.chars === 0 && !/^(img|video|canvas|svg|iframe)$/.test(child.tag))) return false;
    // The spacer that gives the pane its length holds the rows, and is none of them.
    if (!child.rect || (heightOf(child) > heightOf(pane) && childBoxes(child).length > 0 && !hasOwnText(child)))
      return true;
    [top, bottom, rows] = [Math.min(top, child.rect.top), Math.max(bottom, child.rect.bottom), rows + 1];
    return false;
  });
  const drawn = bottom - top;
  if (
    rows >= LEAST_ROWS &&
    drawn >= heightOf(pane) / 2 &&
    length > UNDRAWN_RATIO * drawn &&
    length - drawn > LEAST_UNDRAWN
  )
    pane.undrawn = 'scroll for the rows that are not drawn';
}

export function arrange(box: Box, inCountedGrid = false): void {
  const isCounted = inCountedGrid || box.attributes['aria-rowcount'] !== undefined;
  if (box.isStretch) return;
  const parts = partsIn(box);
  let count = 0;
  let isLaidOut = true;
  for (let i = 0; i < parts.length; i++) {
    const child = parts[i] as Box | Run;
    if (!isBox(child)) continue;
    if (!child.interpreted) arrange(child, isCounted);
    count += child.isStretch ? 2 : 1;
    isLaidOut &&= child.rect !== undefined && child.layout !== 'inline';
  }
  if (isLaidOut && count > 1) sortChildren(box);
  if (isGrid(box) && (box.role !== '' || isCounted)) countRows(box);
  else if (box.scroll?.down && !isCounted) noteUndrawn(box);
}
