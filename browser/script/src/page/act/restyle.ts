// Tells whether an action's changes to attributes alter how the page looks.

import { attributeOf } from '../measure/dom.ts';
import { isStyledBy } from '../measure/sheets.ts';
import type { Reading } from '../model/box.ts';
import type { Changes } from './mutations.ts';

/** Classes and attributes that follow the pointer or the focus, which alone are no change. */
const INCIDENTAL =
  /focus|hover|ripple|touched|pristine|dirty|mouse|pointer|keyboard|modality|whatin|describedby|activedescendant|tabindex|outline/i;
const DRAWN = /^(src|d$|fill|transform|aria-)/;

function differingParts(old: string | null, current: string | null, separator: string | RegExp): string[] {
  const [before = [], after = []] = [old, current].map((value) =>
    (value ?? '').split(separator).map((part) => part.trim()),
  );
  const lacks = (list: string[]) => (part: string) => part !== '' && !list.includes(part) && !INCIDENTAL.test(part);
  return [...before.filter(lacks(after)), ...after.filter(lacks(before))];
}

function shows(element: Element, name: string, old: string | null): boolean {
  const current = attributeOf(element, name);
  if (old === current || INCIDENTAL.test(name)) return false;
  if (name === 'style') return differingParts(old, current, ';').length > 0;
  if (name === 'class')
    return differingParts(old, current, /\s+/).some((each) => isStyledBy(element, `.${CSS.escape(each)}`));
  return DRAWN.test(name) || (name.startsWith('data-') && isStyledBy(element, `[${name}`));
}

export function hasRestyled({ attributes }: Changes, before: Reading, after: Reading): boolean {
  for (const [element, changed] of attributes) {
    const isShown = before.boxes.has(element) && after.boxes.has(element);
    if (!isShown || /ripple/i.test(attributeOf(element, 'class') ?? '')) continue;
    for (const [name, old] of changed) if (shows(element, name, old)) return true;
  }
  return false;
}
