// Keeps the rows of a long list in stretches, so that a reading need not even look at each row that it keeps.

import {
  type Box,
  firstRow,
  isBox,
  isStructure,
  LONG_LIST,
  lastRow,
  NEAR,
  newBox,
  type Rect,
  type Run,
} from '../model/box.ts';
import { composedParent, firstChildOf, nextSiblingOf, previousSiblingOf, shadowOf } from './dom.ts';
import { type Earlier, isElasticRow, isWithin, MEASURED_RUN, move, sharedShift } from './keep.ts';

/** A change costs as many rows as this, and any reading one look for each stretch. */
const MAX_ROWS = 500;

/** The stretch that each node was last put in. */
const holders = new WeakMap<Node, object>();

const nodeOf = (part: Box | Run): Node => part.source as Node;

/** The sources of the stretches that a change is in or near. */
function disturbed(list: Element, { boxes, touched }: Earlier): Set<object | undefined> {
  const found = new Set<object | undefined>();
  for (const node of touched) {
    if (composedParent(node) !== list) continue;
    found.add(holders.get(node));
    for (const step of [nextSiblingOf, previousSiblingOf]) {
      for (let at = step(node), left = NEAR + 1; at && left > 0 && !touched.has(at); at = step(at)) {
        found.add(holders.get(at));
        if (boxes.has(at)) left--;
      }
    }
  }
  return found;
}

/** A list's stretches that still hold, by their first nodes. They are moved to where they now lie. */
export function keptStretches(list: Element, clip: Rect, earlier: Earlier): Map<Node, Box> | undefined {
  const parts = earlier.boxes.get(list)?.parts;
  if (!parts) return undefined;
  const [kept, near] = [new Map<Node, Box>(), disturbed(list, earlier)];
  for (const part of parts) {
    if (!isBox(part) || !part.isStretch || near.has(part.source) || part.tied) continue;
    const shift = sharedShift(firstRow(part), lastRow(part), part.memo?.picky);
    if (!shift || !isWithin(part, shift, clip)) continue;
    move(part, shift);
    kept.set(nodeOf(firstRow(part)), part);
  }
  return kept;
}

/** A list's child nodes, with the first of each stretch standing for all of it. */
export function nodesAround(list: Element, stretches: Map<Node, Box>): Node[] {
  const nodes: Node[] = [];
  for (let node: Node | null = firstChildOf(shadowOf(list) ?? list); node; ) {
    nodes.push(node);
    const stretch = stretches.get(node);
    node = nextSiblingOf(stretch ? nodeOf(lastRow(stretch)) : node);
  }
  return nodes;
}

/** `append` for all the rows of a stretch. */
export function appendStretch(list: Box, { children, chars, structured }: Box): void {
  const start = list.children.length;
  list.children.push(...children);
  list.chars += chars;
  list.structured ||= structured;
  for (let i = 0; i < children.length; i++) {
    const row = children[i] as Box | Run;
    if (!isBox(row)) continue;
    row.parent = list;
    row.position = start + i;
  }
}

const isBlank = (node: Node): boolean => node instanceof Comment || (node instanceof Text && node.data.trim() === '');

/** Whether a kept box comes straight after another, in the markup and down the page. */
function follows(row: Box, previous: Box): boolean {
  let node = nextSiblingOf(nodeOf(previous));
  while (node && isBlank(node)) node = nextSiblingOf(node);
  return node === row.source && (row.rect as Rect).top >= (previous.rect as Rect).top;
}

/** Its children stay the list's. */
function newStretch(children: (Box | Run)[], rows: Box[]): Box {
  const stretch = Object.assign(newBox({}, '', {}), { isStretch: true, visible: false, children });
  const rects = rows.map(({ rect }) => rect as Rect);
  const edges = (side: keyof Rect): number[] => rects.map((rect) => rect[side]);
  stretch.layout = 'block';
  stretch.memo = { picky: rows.find((row) => !isElasticRow(row)) };
  stretch.rect = {
    left: Math.min(...edges('left')),
    top: Math.min(...edges('top')),
    right: Math.max(...edges('right')),
    bottom: Math.max(...edges('bottom')),
  };
  for (const row of rows) {
    stretch.chars += row.chars;
    stretch.nodes += row.nodes;
    stretch.structured ||= isStructure(row);
    row.stretch = stretch;
  }
  const last = nodeOf(lastRow(stretch));
  for (let node = nodeOf(firstRow(stretch)); node !== last; node = nextSiblingOf(node) as Node) {
    holders.set(node, stretch.source);
    stretch.nodes++;
  }
  holders.set(last, stretch.source);
  return stretch;
}

/** A long list's children, with the stretches that it has kept, and new ones for its other runs of kept rows. */
export function inStretches(list: Box, kept: Map<Node, Box> | undefined): (Box | Run)[] | undefined {
  const { children } = list;
  if (children.length < LONG_LIST || list.tag === 'slot') return undefined;
  const parts: (Box | Run)[] = [];
  for (let at = 0, first = children[0]; first; first = children[at]) {
    const same = kept?.get(nodeOf(first));
    const rows = !same && isBox(first) && first.interpreted ? [first] : [];
    for (let i = at + 1, last = rows[0]; last && rows.length < MAX_ROWS && i < children.length; i++) {
      const next = children[i] as Box | Run;
      if (!isBox(next)) continue;
      if (!next.interpreted || kept?.has(nodeOf(next)) || !follows(next, last)) break;
      rows.push(next);
      last = next;
    }
    const run = same?.children ?? children.slice(at, (rows.at(-1)?.position ?? at) + 1);
    const stretch = same ?? (rows.length > MEASURED_RUN ? newStretch(run, rows) : undefined);
    if (stretch) stretch.parent = list;
    parts.push(...(stretch ? [stretch] : run));
    at += run.length;
  }
  return parts;
}
