// Says what a box is, in words that still find it after ids, classes and order have changed.

import {
  type Box,
  type Control,
  declaredRow,
  enclosing,
  isBox,
  isHeading,
  isInside,
  isRegion,
  isRepeated,
  partsIn,
  type Reading,
  type Run,
} from './box.ts';
import { contentText } from './content.ts';
import { best, matchesFor, maySay, roleOf, type Words } from './find.ts';
import { givenName } from './names.ts';
import { timeless } from './records.ts';
import { hasWords, loosely, tidy } from './text.ts';

export type Locator = Words & { within?: Words };

const MAX_WORDS = 80;
const MAX_NAMES = 8;
/** Each try searches all the page's text, and recording happens on every action. */
const MAX_TRIES = 4;
/** A price, a share or a measure. */
const AMOUNT = /\p{Sc}\s?\d|\d\s?(\p{Sc}|%)|\d[.,]\d\d?(?!\d)|^\d+ \p{Ll}+( \p{Ll}+)*$/u;
/** More words than this are a description, not a name. */
const TITLE_WORDS = 6;

const hasWord = (text = ''): boolean => /\p{L}{2}/u.test(text);

/** The box that some words match, if they match just one. */
function only(words: Words, scope: Box, reading: Reading): Box | undefined {
  const { found } = best(matchesFor(words, scope, reading));
  return found.length === 1 ? found[0] : undefined;
}

/** How many controls in a box have this very role and name, up to two. */
function countIn(scope: Box, { role, name }: Words, reading: Reading): number {
  let count = 0;
  const isSecond = (each: Control | undefined): boolean =>
    !!each &&
    (!name || each.name === name) &&
    ((each.role || each.kind) === role || (!name && each.kind === role)) &&
    ++count > 1;
  const search = (part: Box | Run): boolean => isBox(part) && (isSecond(part.control) || part.children.some(search));
  if (scope === reading.root) reading.controls.some(isSecond);
  else search(scope);
  return count;
}

function leadsTo(box: Box, { within, ...own }: Locator, reading: Reading): boolean {
  const region = within ? only({ ...within, asScope: true }, reading.root, reading) : reading.root;
  if (!region) return false;
  if (!own.role) return only(own, region, reading) === box;
  return isInside(box, region) && countIn(region, own, reading) === 1;
}

/** Whether some words stand nowhere but in one region. */
function isConfined(words: string, region: Box, { boxes }: Reading): boolean {
  const says = (child: Box | Run): boolean =>
    !isBox(child) && child.text.includes(words) && child.text.trim() === words;
  const holders = boxes.where((box) => partsIn(box).some(says), maySay(loosely(words)));
  return holders.every((box) => isInside(box, region));
}

/** How well a text identifies its record. Prices, ages and descriptions change while the record stays. */
function worth(text: string, holder: Box, region: Box): number {
  if (AMOUNT.test(text) || timeless(text, false) !== text) return 0;
  const isTitle = (at: Box): boolean => isHeading(at) || at.tag === 'th' || at.role === 'rowheader' || at.tag === 'a';
  const title = enclosing(holder, (at) => at === region || isTitle(at));
  if (title !== region && hasWord(text)) return 4;
  if (text.split(' ').length > TITLE_WORDS) return 1;
  return hasWord(text) ? 3 : 2;
}

/** The texts that may name a region, best first. The caller's own choice wins, unless it is bound to change. */
function textsOf(region: Box, target: Box, hint: string): string[] {
  const texts: { text: string; rank: number }[] = [];
  const gather = (holder: Box): void => {
    for (const child of holder.children) {
      if (texts.length >= MAX_NAMES) return;
      if (isBox(child)) {
        // A link is often a row's title. Any other control is a neighbour, such as the next day of a calendar.
        if (child !== target && (!child.control || child.control.kind === 'link' || isRegion(child.control)))
          gather(child);
        continue;
      }
      const text = child.muted || child.unseen ? '' : tidy(child.text);
      if (!hasWords(text) || text.length > MAX_WORDS) continue;
      const rank = worth(text, holder, region);
      texts.push({ text, rank: rank > 0 && hint && loosely(text).includes(hint) ? 5 : rank });
    }
  };
  gather(region);
  return texts.sort((a, b) => b.rank - a.rank).map(({ text }) => text);
}

/** With a role the words must match whole, so that a replay never takes "AS 123" for "AS 12". */
function scopesFor(region: Box, text: string): Words[] {
  const role = roleOf(region);
  return role && !/^(cell|columnheader|heading|main|navigation)$/.test(role)
    ? [{ role, name: text }, { text }]
    : [{ text }];
}

function* candidates(box: Box, own: Words, reading: Reading, hint: string): Generator<Locator> {
  // A day's number is no more that week's than the figures beside it are its name.
  const isFigure = /^\d+$/.test(own.name ?? own.text ?? '');
  const canName = (text: string): boolean => !isFigure || hasWord(text);
  function* inside(region: Box, test: (text: string) => boolean): Generator<Locator> {
    if (own.role && countIn(region, own, reading) > 1) return;
    const label = givenName(region);
    if (label) yield { ...own, within: { name: label } };
    for (const text of textsOf(region, box, hint)) {
      if (!test(text) || !isConfined(text, region, reading)) continue;
      for (const within of scopesFor(region, text)) yield { ...own, within };
    }
  }
  // A row's button may be the only one today, and is still that row's.
  const row = box.control?.kind === 'link' && !hint ? undefined : declaredRow(box);
  if (row && row !== box) yield* inside(row, canName);
  yield own;
  // The widest region that holds no look-alike is the record. A narrower one may hold only its price.
  const regions: Box[] = [];
  for (let region = box.parent; region && region !== reading.root; region = region.parent) {
    regions.push(region);
    // What lies beyond its row names a neighbour.
    const isRow = region === row || (isRepeated(region) && region.layout !== 'cell' && region.chars > box.chars);
    if (isRow && textsOf(region, box, '').some((text) => canName(text) && !AMOUNT.test(text))) break;
  }
  const isAlone = (region: Box): boolean => !!own.role && countIn(region, own, reading) === 1 && isRepeated(region);
  const record = regions.findLast(isAlone);
  for (const region of record ? [record, ...regions.filter((each) => each !== record)] : regions)
    yield* inside(region, canName);
}

/** Words that match this box and no other in its frame. `hint` is how the caller named its row. */
export function locatorFor(box: Box, hint: string, reading: Reading): Locator | undefined {
  const { control } = box;
  const text = !control && box.chars <= MAX_WORDS ? contentText(box, MAX_WORDS * 2) : '';
  const own = control ? { role: control.role || control.kind, name: control.name || undefined } : text && { text };
  let tries = 0;
  for (const locator of own ? candidates(box, own, reading, loosely(hint)) : []) {
    if ((!locator.within || tries++ < MAX_TRIES) && leadsTo(box, locator, reading)) return locator;
  }
  return undefined;
}
