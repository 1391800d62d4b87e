// Tells the markup that only holds text, gives it structure or makes it a link. Most of a long page has no other, and
// the rules for roles, states, fields and pictures need not be tried on it.

import type { Markup } from './box.ts';

const PHRASES = 'a span b i u s em strong small sub sup abbr cite q time';
const BLOCKS = 'div p h1 h2 h3 h4 h5 h6 blockquote figure figcaption ul ol li dl dt dd thead tbody tr td th';
const TAGS = new Set(`${PHRASES} ${BLOCKS}`.split(' '));
const ATTRIBUTES = new Set(
  'class id href title lang hreflang dir rel target accesskey colspan rowspan scope'.split(' '),
);

export const isOrdinaryTag = (tag: string): boolean => TAGS.has(tag);

export function isOrdinary(tag: string, attributes: Markup['attributes']): boolean {
  for (const name in attributes) if (!ATTRIBUTES.has(name) && !name.startsWith('data-')) return false;
  return TAGS.has(tag);
}
