// Finds the boxes that a name, a role or a text stands for.

import {
  type Box,
  type Control,
  childBoxes,
  isBox,
  isInside,
  isListItem,
  isRegion,
  isRepeated,
  LONG_LIST,
  memoOf,
  partsIn,
  type Reading,
  type Run,
} from './box.ts';
import { contentText, ownText } from './content.ts';
import { controlAround } from './controls.ts';
import { givenName, looseLabelOf } from './names.ts';
import { loosely, tidy } from './text.ts';

export interface Words {
  name?: string;
  role?: string;
  text?: string;
  /** The match is a place to search in, so a name may also be a region's, or mere text. */
  asScope?: boolean;
}

const MAX_ROW_NODES = 200;

const TAG_ROLES: Record<string, string> = {
  form: 'form',
  dialog: 'dialog',
  table: 'table',
  tr: 'row',
  td: 'cell',
  th: 'columnheader',
  li: 'listitem',
  nav: 'navigation',
  main: 'main',
  fieldset: 'group',
  section: 'region',
  article: 'article',
};

export const roleOf = ({ role, tag }: Box): string =>
  role || (Object.hasOwn(TAG_ROLES, tag) && TAG_ROLES[tag]) || (/^h[1-6]$/.test(tag) ? 'heading' : '');

/** The row, card or section that a piece of text heads or belongs to. */
function regionOf(box: Box): Box {
  for (let at: Box | undefined = box; at; at = at.parent) {
    const holdsMore = at.chars > box.chars || childBoxes(at).some((child) => child.control && !isInside(box, child));
    const isSection =
      at.layout === 'row' ||
      isListItem(at) ||
      at.modal ||
      /^(form|fieldset|section|article|dialog|details)$/.test(at.tag);
    if (isSection || (holdsMore && at.layout !== 'cell' && isRepeated(at))) return at;
  }
  return box.parent ?? box;
}

function wordsOf(box: Box): string {
  const memo = memoOf(box);
  memo.words ??= loosely(contentText(box, 2000));
  return memo.words;
}

function sayingsOf(part: Box | Run): string {
  if (!isBox(part)) return loosely(part.text);
  return [wordsOf(part), loosely(givenName(part)), ...part.children.map(sayingsOf)].join('\n');
}

function knownSayings(box: Box): string {
  const memo = memoOf(box);
  memo.sayings ??= box.isStretch ? childBoxes(box).map(knownSayings).join('') : `\n${sayingsOf(box)}\n`;
  return memo.sayings;
}

/**
 * A test that fails for a row of a long list in which no text or name is these loose words, or with `inPart`, holds them.
 * One test then stands for all that is in the row.
 */
export function maySay(wanted: string, inPart = false): (box: Box) => boolean {
  const sought = inPart ? wanted : `\n${wanted}\n`;
  return (box) => {
    const isRow = (box.parent?.children.length ?? 0) >= LONG_LIST && box.nodes <= MAX_ROW_NODES;
    if (!isRow && !box.isStretch) return true;
    if (!box.isStretch) return knownSayings(box).includes(sought);
    // Naming one control asks for the same words several times.
    const memo = memoOf(box);
    if (memo.sought?.words !== sought) memo.sought = { words: sought, isSaid: knownSayings(box).includes(sought) };
    return memo.sought.isSaid;
  };
}

/** The innermost boxes that have some loose words as their text, or with `inPart`, in it. */
function withText(scope: Box, wanted: string, least: number, inPart = false): Box[] {
  const found: Box[] = [];
  const enters = maySay(wanted, inPart);
  const search = (box: Box): void => {
    if (box.chars < least || !enters(box)) return;
    const count = found.length;
    for (const child of partsIn(box)) if (isBox(child)) search(child);
    if (found.length > count || !box.visible) return;
    if (inPart ? wordsOf(box).includes(wanted) : wordsOf(box) === wanted) found.push(box);
  };
  search(scope);
  return found;
}

/** "Send" starts "Send now", but not "Sender". */
export const startsWithWords = (name: string, start: string): boolean =>
  name.startsWith(start) && !/^(\p{L}|\p{N}|[.,]\d)/u.test(name.slice(start.length));

/** Lists the ways of matching, best first. Each is tried only if those before it found nothing. */
export function* matchesFor({ name, role, text, asScope }: Words, scope: Box, reading: Reading): Generator<Box[]> {
  const wanted = loosely(name ?? text ?? '');
  const inScope = (box: Box): boolean => scope === reading.root || isInside(box, scope);
  const asRegion = (boxes: Box[]): Box[] =>
    asScope ? [...new Set(boxes.map((box) => (box.control && box.structured ? box : regionOf(box))))] : boxes;
  if (text === undefined) {
    const controls = reading.controls.filter(
      (control) => (!role || role === control.role || role === control.kind) && inScope(control.box),
    );
    const named = (test: (name: string) => boolean): Box[] => {
      const all = controls.filter((control) => name === undefined || test(control.name));
      // A card that is named by the button in it is not a second match.
      const around = new Set(name === undefined ? [] : all.map(({ box }) => controlAround(box.parent)));
      const proper = all.filter((control) => !isRegion(control) && !around.has(control.box));
      // A tab is a button by its kind, but not where there is one by its role.
      const exact = name === undefined ? [] : proper.filter((control) => (control.role || control.kind) === role);
      const boxes = (list: Control[]): Box[] => list.map(({ box }) => box);
      return proper.length > 0 ? asRegion(boxes(exact.length > 0 ? exact : proper)) : boxes(all);
    };
    const exactly = tidy(name);
    yield named((each) => each === exactly);
    yield named((each) => loosely(each) === wanted);
    if (asScope || role) {
      const regions = reading.boxes.where(
        (box) => !box.control && box.visible && (role ? roleOf(box) === role : roleOf(box)) && inScope(box),
        name === undefined ? undefined : maySay(wanted),
      );
      yield regions.filter((box) => name === undefined || loosely(givenName(box)) === wanted);
      if (role) yield regions.filter((box) => withText(box, wanted, 1).length > 0);
    }
    if (!asScope) yield named((each) => startsWithWords(loosely(each), wanted));
    // A button's label may be a tooltip, while a person calls it by the words on it.
    if (!asScope)
      yield controls.filter((each) => !isRegion(each) && loosely(ownText(each.box)) === wanted).map(({ box }) => box);
    // A field's name may be its placeholder, while a person calls it by the label above it.
    if (!asScope && wanted)
      yield controls.filter((each) => loosely(looseLabelOf(each, reading)) === wanted).map(({ box }) => box);
    if (!asScope || role) return;
  }
  const least = wanted.replace(/\s/g, '').length;
  yield asRegion(withText(scope, wanted, least));
  yield asRegion(withText(scope, wanted, least, true));
}

/** The first way of matching that finds anything, and how many before it found nothing. */
export function best<T>(ways: Iterable<T[]>): { rank: number; found: T[] } {
  let rank = 0;
  for (const found of ways) {
    if (found.length > 0) return { rank, found };
    rank++;
  }
  return { rank, found: [] };
}

/** The controls whose names are most like one that matched nothing. */
export function nearest(name: string, reading: Reading): Control[] {
  const pairs = (text: string): Set<string> => new Set([...` ${text}`].map((char, i) => char + (text[i] ?? ' ')));
  const wanted = pairs(loosely(name));
  return reading.controls
    .map((control) => {
      const own = pairs(loosely(control.name));
      return { control, score: (2 * [...own].filter((pair) => wanted.has(pair)).length) / (own.size + wanted.size) };
    })
    .filter(({ score }) => score >= 0.35)
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ control }) => control);
}
