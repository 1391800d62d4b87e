// Reads repeated items as rows. A field is known by its path from the item, which one template makes the same in all.

import type { SheetCell, SheetColumn } from '../../wire.gen.ts';
import { areAlike, type Box, childBoxes, firstClassOf, isBox, isHeading, isListItem, visit } from '../model/box.ts';
import { type Collection, cellOf, counted, type Item, weightOf } from './cells.ts';

/** Two like boxes are as often a layout as a list. */
const LEAST_ITEMS = 3;
/** An item with more text than this is a part of the page. */
const MAX_ITEM_CHARS = 5000;
const NAMES_OF_TAGS: Record<string, string | undefined> = { a: 'link', time: 'time', img: 'image', button: 'button' };

const stepOf = (box: Box): string => `${box.tag}.${firstClassOf(box)}`;
const hasOwnText = (box: Box): boolean =>
  box.children.some((child) => !isBox(child) && !child.unseen && child.text.trim() !== '');

/** The items of one list, each read once. */
class Fields {
  readonly names = new Map<string, string>();
  private readonly known = new Map<Box, SheetCell[]>();

  of(item: Box): SheetCell[] {
    const cells = this.known.get(item) ?? this.within(item, '', '', undefined);
    this.known.set(item, cells);
    return cells;
  }

  keysOf(item: Box): Set<string> {
    return new Set(this.of(item).map(({ key }) => key));
  }

  private within(box: Box, key: string, name: string, link: Box | undefined): SheetCell[] {
    const around = 'href' in box.attributes ? box : link;
    if (box.chars > 0 && !isHeading(box) && !hasOwnText(box))
      return childBoxes(box).flatMap((child) => {
        const given = child.attributes.itemprop ?? (isHeading(child) ? 'title' : firstClassOf(child));
        return this.within(child, `${key}>${stepOf(child)}`, given || name, around);
      });
    const cell = cellOf(box, key, around);
    // An icon is decoration, but a picture or a field is data.
    if (cell.text === '' || (box.chars === 0 && box.tag === 'svg')) return [];
    if (!this.names.has(key))
      this.names.set(key, name || (Object.hasOwn(NAMES_OF_TAGS, box.tag) && NAMES_OF_TAGS[box.tag]) || 'text');
    return [cell];
  }
}

function commonKeys(items: Box[], fields: Fields): Set<string> {
  const counts = new Map<string, number>();
  for (const item of items) for (const key of fields.keysOf(item)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Set([...counts].flatMap(([key, count]) => (2 * count > items.length ? key : [])));
}

function itemsOf(holder: Box, fields: Fields): Box[] {
  const parts = childBoxes(holder).filter(
    ({ chars, layout }) => chars > 0 && chars <= MAX_ITEM_CHARS && layout !== 'row' && layout !== 'cell',
  );
  const declared = parts.filter((part) => isListItem(part) || part.tag === 'article' || part.role === 'option');
  if (declared.length > 0 && declared.length === childBoxes(holder).filter(({ chars }) => chars > 0).length)
    return declared;
  const groups = new Map<string, Box[]>();
  for (const part of parts) if (!groups.get(stepOf(part))?.push(part)) groups.set(stepOf(part), [part]);
  const most = [...groups.values()].reduce((best, group) => (group.length > best.length ? group : best), []);
  const [first] = most;
  if (!first || hasOwnText(holder) || first.tag === 'p' || isHeading(first)) return [];
  // Stripes and states give some items another class.
  const common = commonKeys(most, fields);
  const isKin = (part: Box): boolean =>
    2 * [...fields.keysOf(part)].filter((key) => common.has(key)).length > common.size;
  return parts.filter((part) => areAlike(part, first) || (part.tag === first.tag && isKin(part)));
}

/** Cards are often set out in rows of a few. */
function unwrapped(items: Box[], fields: Fields): Box[] {
  const inner = items.flatMap((item) => childBoxes(item).filter(({ chars }) => chars > 0));
  const areCards =
    inner.length > items.length && inner.every((card) => areAlike(card, inner[0]) && fields.keysOf(card).size > 1);
  return areCards && !items.some(hasOwnText) && commonKeys(inner, fields).size > 1 ? inner : items;
}

function listIn(box: Box, least: number): Collection | undefined {
  const parts = childBoxes(box);
  // Two rows of cards may hold enough.
  if (box.chars === 0 || (parts.length < Math.min(least, 2) && !parts.some(isListItem))) return undefined;
  const fields = new Fields();
  const boxes = unwrapped(itemsOf(box, fields), fields);
  const [first] = boxes;
  if (!first || (boxes.length < least && !isListItem(first))) return undefined;
  const common = commonKeys(boxes, fields);
  const items: Item[] = boxes.map((item) => ({
    box: item,
    cells: fields.of(item),
    index: counted(item.attributes['aria-posinset']) || undefined,
  }));
  const keys = new Set(items.flatMap(({ cells }) => cells.map(({ key }) => key)));
  const columns: SheetColumn[] = [...keys].map((key) => ({ key, name: fields.names.get(key) ?? '', position: 0 }));
  // Only what most items have counts, and once, or a page's few sections would outweigh the list in one of them.
  const weigh = ({ cells }: Item): number =>
    [...new Map(cells.map((cell) => [cell.key, cell])).values()].reduce(
      (sum, cell) => sum + (common.has(cell.key) ? weightOf(cell) : 0),
      0,
    );
  const weight = items.length > 1 ? items.reduce((sum, item) => sum + weigh(item), 0) : 1;
  const rowCount = counted(first.attributes['aria-setsize']);
  return {
    box,
    kind: `list ${stepOf(box)} ${first.tag}`,
    isList: true,
    columns,
    items,
    weight,
    rowCount,
    columnCount: 0,
  };
}

/** The lists in a box. `isKnown` tells one that is a list however few its items, as on a last page. */
export function listsIn(scope: Box, isKnown: (kind: string) => boolean = () => false): Collection[] {
  const found: Collection[] = [];
  const consider = (box: Box): void => {
    const isShortOne = childBoxes(box).some(({ tag }) => isKnown(`list ${stepOf(box)} ${tag}`));
    const list = listIn(box, isShortOne ? 1 : LEAST_ITEMS);
    if (list) found.push(list);
  };
  consider(scope);
  visit(scope, (child) => {
    if (isBox(child) && child.chars > 0) consider(child);
    return isBox(child) && child.chars > 0;
  });
  return found;
}
