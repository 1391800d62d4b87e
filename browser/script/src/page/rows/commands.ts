// The commands that read a table or a list, and scroll it.

import type { RowsParams, ScrollAxis, ScrollRowsParams, Sheet } from '../../wire.gen.ts';
import { describe, mustExist, Refusal } from '../act/refusal.ts';
import { elementOf, rectOf } from '../measure/dom.ts';
import { tokensIn } from '../measure/frames.ts';
import { type Box, enclosing, heightOf, isBox, isInside, type Reading, visit } from '../model/box.ts';
import { elementWith, idOf, recentReading } from '../reading.ts';
import { summarise } from '../render/labels.ts';
import { phrase } from '../render/lines.ts';
import type { Collection } from './cells.ts';
import { collectionNear, collectionsIn, controlsAfter, heaviest, pageNumbers, pagerOf, weightIn } from './choose.ts';

/** A holder that is this many screens longer than its rows is a virtual list, which the window scrolls. */
const EMPTY_SCREENS = 2;

/** The panes of the latest sheet. Its rows come and go, but they stay. */
let panes: { id: number; down: Element; across: Element } | undefined;

const page = (): Element => document.scrollingElement ?? document.documentElement;

function choose({ near, same, like }: RowsParams, reading: Reading): { chosen?: Collection; others: number } {
  const element = same === undefined ? undefined : elementWith(same);
  const known = element && reading.boxes.get(element);
  // A header in a table of its own lies outside, so tables are sought in the whole page.
  const all = collectionsIn(reading.root, like);
  if (like !== undefined) {
    const chosen = all.find(({ box, isList }) => box === known && isList === like.startsWith('list'));
    return { chosen: chosen ?? heaviest(all.filter(({ kind }) => kind === like)), others: 0 };
  }
  if (near === undefined) {
    const modal = reading.modals.at(-1);
    const chosen = heaviest(all.filter(({ box }) => modal && isInside(box, modal))) ?? heaviest(all);
    return { chosen, others: all.filter((each) => each !== chosen && !each.isList && each.items.length > 0).length };
  }
  const target = mustExist(near);
  const box = reading.boxes.get(target);
  if (!box) throw new Refusal('hidden', phrase`${describe(target)} is not shown at the moment.`);
  return { chosen: collectionNear(box, all, reading), others: 0 };
}

function hasUndrawn({ box, items, rowCount }: Collection, pane: Box | undefined): boolean {
  const [first, last] = [items[0]?.box, items.at(-1)?.box];
  if (!first?.rect || !last?.rect) return false;

  const holder =
    enclosing(first.parent, (at) => at.chars > box.chars || at === pane || heightOf(at) > heightOf(box)) ?? box;
  const room =
    Math.max(heightOf(box), holder.chars === box.chars ? heightOf(holder) : 0) - (last.rect.bottom - first.rect.top);
  return (
    pane?.undrawn !== undefined || (pane !== undefined && rowCount > items.length) || room > EMPTY_SCREENS * innerHeight
  );
}

function isCut(box: Box): boolean {
  let found = box.cut !== undefined;
  visit(box, (child) => {
    found ||= isBox(child) && child.cut !== undefined;
  });
  return found;
}

const axis = (offset: number, length: number, shown: number): ScrollAxis => ({ offset, most: length - shown, shown });

export function rows(params: RowsParams): Sheet {
  const reading = recentReading();
  const { chosen, others } = choose(params, reading);
  const none = axis(0, 0, 0);
  const general = { otherTables: others, frames: tokensIn(reading.frames), passwords: reading.passwords };
  if (!chosen)
    return {
      id: 0,
      kind: '',
      weight: 0,
      columns: [],
      rows: [],
      rowCount: 0,
      columnCount: 0,
      down: none,
      across: none,
      ...general,
    };

  const { box, kind, isList, columns, items, rowCount, columnCount } = chosen;
  // Pinned rows lie outside the pane, at either end.
  const middle = items[items.length >> 1]?.box.parent ?? box;
  const [tall, wide] = [
    enclosing(middle, (at) => (at.scroll?.down ?? 0) > 2),
    enclosing(middle, (at) => (at.scroll?.across ?? 0) > 2),
  ];
  const [down, across] = [tall ? elementOf(tall) : page(), wide ? elementOf(wide) : page()];
  panes = { id: idOf(elementOf(box), reading), down, across };
  const origin = (tall ? rectOf(down).top : 0) - down.scrollTop;
  const after = controlsAfter(chosen, reading);
  const pager = pagerOf(after);
  return {
    id: panes.id,
    kind,
    isList,
    weight: weightIn(chosen),
    columns,
    rows: items.map(({ box: row, cells, index }) => {
      const { top, bottom } = rectOf(elementOf(row));
      return {
        cells: params.links ? cells : cells.map(({ key, text }) => ({ key, text })),
        index,
        top: top - origin,
        height: bottom - top,
      };
    }),
    rowCount,
    columnCount,
    undrawn: hasUndrawn(chosen, tall),
    cut: reading.cut && isCut(box),
    down: axis(down.scrollTop, down.scrollHeight, down.clientHeight),
    across: axis(across.scrollLeft, across.scrollWidth, across.clientWidth),
    pages: pageNumbers(after).map(({ id, name }) => ({ id, number: Number(name) })),
    pager: pager && summarise(pager.box, reading),
    ...general,
  };
}

export function scrollRows({ id, down, across }: ScrollRowsParams): void {
  if (panes?.id !== id) throw new Refusal('stale', phrase`The rows have left the page.`);
  panes.down.scrollTo({ top: down, behavior: 'instant' });
  panes.across.scrollTo({ left: across, behavior: 'instant' });
}
