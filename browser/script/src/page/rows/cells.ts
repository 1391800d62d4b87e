// What tables and lists share: the shape of their rows, and the text of a cell.

import type { SheetCell, SheetColumn } from '../../wire.gen.ts';
import { type Box, breaksLine, isBox, isPopup, type Run } from '../model/box.ts';
import { pictureOf } from '../model/content.ts';
import { stateOf } from '../model/state.ts';
import { singleSpaced, tidy } from '../model/text.ts';

/** Past this length, a text says no more about how much data a table holds. */
const WEIGHED_CHARS = 40;

export interface Item {
  box: Box;
  cells: SheetCell[];
  /** The place that the page declares for it. */
  index?: number;
}

/** A table, a grid or a repeated list. */
export interface Collection {
  box: Box;
  kind: string;
  isList: boolean;
  columns: SheetColumn[];
  items: Item[];
  weight: number;
  rowCount: number;
  columnCount: number;
}

export const weightOf = ({ text }: SheetCell): number => Math.min(text.length, WEIGHED_CHARS);

/** A whole number above 0 in an attribute, or else 0. */
export const counted = (value: string | undefined): number => Math.max(0, Number.parseInt(value ?? '', 10) || 0);

/** What a field or a toggle holds, or undefined for anything else. */
function heldBy({ control }: Box): string | undefined {
  if (!control || !/^(fill|select|toggle)$/.test(control.kind)) return undefined;
  const { checked, value } = stateOf(control);
  return control.kind === 'toggle' ? (checked ? 'on' : 'off') : (value ?? '');
}

/** The words of a box with its fields' values. A picture counts only where there are no words. */
export function textOf(box: Box, withValues = true): string {
  let [text, pictures] = ['', ''];
  const add = (part: Box | Run): void => {
    if (!isBox(part)) {
      if (!part.unseen) text += singleSpaced(part.text);
      return;
    }
    if (breaksLine(part)) text += ' ';
    if (part.onHover || (part !== box && part.role !== 'group' && part.placed !== '' && isPopup(part))) return;
    const value = part.chars === 0 || part.field ? heldBy(part) : undefined;
    const gap = part.layout === 'inline' && part.tag !== 'br' && value === undefined ? '' : ' ';
    if (part.visible) pictures += ` ${pictureOf(part)}`;
    text += gap;
    if (value === undefined) part.children.forEach(add);
    else if (withValues) text += value;
    text += gap;
  };
  add(box);
  return tidy(text) || tidy(pictures);
}

function linkIn(box: Box): string | undefined {
  if (box.address && 'href' in box.attributes) return box.address.startsWith('javascript:') ? undefined : box.address;
  for (const child of box.children) {
    const found = isBox(child) && linkIn(child);
    if (found) return found;
  }
  return undefined;
}

export const cellOf = (box: Box, key: string, around?: Box): SheetCell => ({
  key,
  text: textOf(box),
  link: linkIn(box) ?? around?.address,
});
