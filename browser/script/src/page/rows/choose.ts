// Chooses the table or list that a caller means.

import { type Box, type Control, enclosing, isHeading, isInside, type Reading } from '../model/box.ts';
import { stateOf } from '../model/state.ts';
import { loosely } from '../model/text.ts';
import type { Collection } from './cells.ts';
import { listsIn } from './lists.ts';
import { tablesIn } from './tables.ts';

/** A site's menus are lists too, and are meant only where there is little else. */
const FURNITURE_WEIGHT = 0.05;

const isFurniture = ({ tag, role }: Box): boolean =>
  /^(nav|header|footer|aside)$/.test(tag) ||
  /^(navigation|banner|contentinfo|complementary|menu|menubar|tablist|toolbar)$/.test(role);

export const weightIn = ({ box, weight }: Collection): number =>
  weight * (enclosing(box, isFurniture) ? FURNITURE_WEIGHT : 1);

export const heaviest = (all: (Collection | undefined)[]): Collection | undefined =>
  all.reduce((best, each) => (each && (!best || weightIn(each) > weightIn(best)) ? each : best), undefined);

export const collectionsIn = (scope: Box, like?: string): Collection[] => [
  ...tablesIn(scope),
  ...listsIn(scope, (kind) => kind === like),
];

/** The collections that come after a box, and before the next heading that is in none of them. */
function following(near: Box, all: Collection[], reading: Reading): Collection[] {
  const boxes = reading.boxes.where(() => true);
  const found: Collection[] = [];
  const byBox = new Map(all.toReversed().map((each) => [each.box, each]));
  for (const box of boxes.slice(boxes.indexOf(near) + 1)) {
    const starting = byBox.get(box);
    if (starting) found.push(starting);
    else if (isHeading(box) && !isInside(box, near) && !found.some((each) => isInside(box, each.box))) break;
  }
  return found;
}

/** The collection that a box is, holds, lies in or heads. */
export function collectionNear(near: Box, all: Collection[], reading: Reading): Collection | undefined {
  const table = enclosing(near, (at) => all.some(({ box, isList }) => box === at && !isList));
  const at = (box: Box | undefined): Collection | undefined => all.find((each) => each.box === box);
  const inside = heaviest(all.filter(({ box }) => isInside(box, near)));
  const around = heaviest(all.filter(({ items }) => items.some(({ box }) => isInside(near, box))));
  if (table === near || (table && !inside)) return at(table);
  if (inside) return around?.items.some(({ box }) => box === near) ? heaviest([inside, around]) : inside;
  const headed = heaviest(following(near, all, reading));
  return enclosing(near, isHeading)
    ? headed?.isList === false
      ? headed
      : heaviest([around, headed])
    : (around ?? headed);
}

/** A control that says it leads on, after the start of a collection and before the next heading. */
export function pagerOf(collection: Collection, reading: Reading): Control | undefined {
  const boxes = reading.boxes.where(() => true);
  const last = collection.items.at(-1)?.box ?? collection.box;
  for (const box of boxes.slice(boxes.indexOf(last))) {
    const { control, attributes } = box;
    if (isInside(box, last)) continue;
    if (isHeading(box) && box.visible) break;
    const leadsOn =
      control &&
      (attributes.rel === 'next' || /^((go to )?next( page)?|(load|show) more)$/.test(loosely(control.name)));
    if (leadsOn && !stateOf(control).disabled) return control;
  }
  return undefined;
}
