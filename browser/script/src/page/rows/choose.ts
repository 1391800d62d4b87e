// Chooses the table or list that a caller means.

import { type Box, type Control, enclosing, isHeading, isInside, type Reading } from '../model/box.ts';
import { contentText } from '../model/content.ts';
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

/** The controls that follow the rows, up to the next heading. */
export function controlsAfter(collection: Collection, reading: Reading): Control[] {
  const boxes = reading.boxes.where(() => true);
  const last = collection.items.at(-1)?.box ?? collection.box;
  const rest = boxes.slice(boxes.indexOf(last)).filter((box) => !isInside(box, last));
  const end = rest.findIndex((box) => isHeading(box) && box.visible);
  return rest.slice(0, end < 0 ? undefined : end).flatMap(({ control }) => control ?? []);
}

/** The controls of a pager that are named by a page's number, which stands next to the number before or after it. */
export function pageNumbers(controls: Control[]): Control[] {
  return controls.filter(({ name, box }) => {
    const row = /^\d{1,5}$/.test(name) && enclosing(box, (at) => at.chars > box.chars);
    const figures = row ? contentText(row).replace(/\s/g, '') : '';
    return figures.includes(`${Number(name) - 1}${name}`) || figures.includes(`${name}${Number(name) + 1}`);
  });
}

/** The control that seems to lead to further rows. */
export function pagerOf(controls: Control[]): Control | undefined {
  const leadsOn = ({ box, name }: Control): boolean =>
    box.attributes.rel === 'next' || /^((go to )?next( page)?|(load|show) more)$/.test(loosely(name));
  const named = controls.filter(leadsOn);
  if (named.length > 0) return named.find((control) => !stateOf(control).disabled);
  const others = pageNumbers(controls).filter(({ box }) => (box.attributes['aria-current'] ?? 'false') === 'false');
  const numbers = others.map(({ name }) => Number(name));
  // The present page is the gap among them. Where all are links alike, it is most likely the first.
  const later = others.filter((_, i) => (numbers[i] as number) > 1);
  return later.find(({ name }) => !numbers.includes(Number(name) - 1)) ?? later[0];
}
