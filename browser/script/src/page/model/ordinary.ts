// Tells the markup that only holds text, gives it structure or makes it a link. Most of a long page has no other, and
// the rules for roles, states, fields and pictures need not be tried on it.

import type { Markup } from './box.ts';

const TAGS = new Set(
  'a span b i u s em strong small sub sup abbr cite q time div p ul ol li dl dt dd tbody tr td th'.split(' '),
);
const ATTRIBUTES = new Set('class id href title lang hreflang dir rel target colspan rowspan scope'.split(' '));

export function isOrdinary(tag: string, attributes: Markup['attributes']): boolean {
  for (const name in attributes) if (!ATTRIBUTES.has(name) && !name.startsWith('data-')) return false;
  return TAGS.has(tag);
}
