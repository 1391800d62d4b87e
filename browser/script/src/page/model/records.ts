// Tells which record a control belongs to, and whether its row still shows that record.

import {
  areAlike,
  type Box,
  type Control,
  declaredRow,
  enclosing,
  heightOf,
  holdsControl,
  isBox,
  isRepeated,
  NEAR,
  type Run,
  type Source,
  visit,
} from './box.ts';
import { pictureOf } from './content.ts';
import { hasWords, tidy } from './text.ts';

/** The start of a row is what tells it from its neighbours. */
const ROW_PIECES = NEAR;
const SHORT_ROW_CHARS = 160;
const PANE_HEIGHT = 500;
const LINE_HEIGHT = 10;
/** A text that is longer than this is no status. */
const STATUS_CHARS = 24;
const CLOCK = /\d+:\d\d(:\d\d)?(\.\d+)?|\d+\s?(ms|s|secs?|seconds?|m|mins?|minutes?|%)(?!\p{L})/gu;
const AGE =
  /\b((\d+|an?|a few)\s?\p{L}+\.?|seconds|moments) ago\b|\bjust now\b|^now$|(?<= )now$|\b(yesterday|last (week|month|year))$/giu;

/** One text of a row. */
export interface Piece {
  text: string;
  source: Source;
  /** No other row of its list has it. */
  unique?: boolean;
  /** The menu or pane that it is in, which opens out of the row. It counts only for the controls in there. */
  popup?: Source;
}

/** What happened to the page since the last reading. */
export interface History {
  /** The element keeps changing by itself. */
  isTicking(source: Source): boolean;
  /** The field has had input. */
  wasEdited(source: Source): boolean;
  actedOn?: Source;
}

export const withoutDigits = (text: string): string => text.replace(/\d[\d.,]*/g, '#');
const hasLetters = (text: string): boolean => /\p{L}/u.test(text);

/** Text without the parts that change as time passes. */
export const timeless = (text: string, isTicking: boolean): string =>
  (isTicking ? text.replace(AGE, '').replace(CLOCK, '') : text.replace(AGE, '')).trim();

function depthOf(box: Box): number {
  let depth = 0;
  for (let at = box.parent; at; at = at.parent) depth++;
  return depth;
}

/** The children of the nearest common ancestor that hold each of two boxes. */
function branches(one: Box, other: Box): [Box, Box] | undefined {
  let [a, b] = [one, other];
  for (let extra = depthOf(a) - depthOf(b); extra !== 0; extra -= Math.sign(extra)) {
    if (extra > 0) a = a.parent as Box;
    else b = b.parent as Box;
  }
  if (a === b) return undefined;
  while (a.parent !== b.parent) [a, b] = [a.parent as Box, b.parent as Box];
  return [a, b];
}

/** One template makes the same element at the same depth in each row. */
export function likenessOf(control: Control): string {
  control.likeness ??= `${control.kind} ${control.box.tag} ${depthOf(control.box)} ${withoutDigits(control.name)}`;
  return control.likeness;
}

/** Rows differ in a class or two. Two parts of a page that happen to be as deep differ in most. */
function areUnrelated(one: Box, other: Box): boolean {
  let [alike, unlike] = [0, 0];
  for (let a = one, b = other; a !== b && a.parent && b.parent; a = a.parent, b = b.parent) {
    if (areAlike(a, b)) alike++;
    else unlike++;
  }
  return unlike > Math.max(2, alike);
}

/** A tall part that has a name of its own, where the rows of a list have numbers or none. */
const isPane = (box: Box): boolean => /^\D+$/.test(box.attributes.id ?? '') && heightOf(box) >= PANE_HEIGHT;

/** For controls that have look-alikes, the part of the page that each has to itself. */
export function rowsOfLookAlikes(controls: Control[]): Map<Control, Box> {
  const rows = new Map<Control, Box>();
  const latest = new Map<string, Control>();
  const narrow = (control: Control, row: Box): void => {
    const known = rows.get(control);
    if (!known || depthOf(row) > depthOf(known)) rows.set(control, row);
  };
  for (const control of controls) {
    const label = likenessOf(control);
    const previous = latest.get(label);
    latest.set(label, control);
    const pair = previous && branches(previous.box, control.box);
    if (!pair || pair[0].tag !== pair[1].tag || pair.every(isPane) || areUnrelated(previous.box, control.box)) continue;
    // Any two counts look alike, so one that is outside the list of the others does not belong to it.
    if (/^\d+$/.test(control.name) && depthOf(rows.get(previous) ?? pair[0]) > depthOf(pair[0])) continue;
    narrow(previous, pair[0]);
    narrow(control, pair[1]);
  }
  return rows;
}

const firstPart = (row: Box): Box | Run | undefined =>
  row.children.find((child) => (isBox(child) ? child.chars > 0 : tidy(child.text) !== ''));

/** A button that follows a name, in one of several such lines, acts on what is named. */
export function captionedRow({ box, kind }: Control): Box | undefined {
  const row = enclosing(box.parent, (at) => at.chars !== box.chars);
  if (kind !== 'button' || !row || row.chars > SHORT_ROW_CHARS || row.layout !== 'block') return undefined;
  const first = firstPart(row);
  const near = row.parent?.children.slice(Math.max(0, row.position - 2), row.position + 3) ?? [];
  const isPeer = (other: Box | Run): boolean =>
    other !== row && isBox(other) && areAlike(row, other) && holdsControl(other);
  return first && !holdsControl(first) && near.some(isPeer) ? row : undefined;
}

/** A control that opens one of several rows, with a name that no other has, is that row's title. */
export function isTitleOf(row: Box, { box }: Control): boolean {
  let first: Box | Run | undefined = row;
  while (first && first !== box && isBox(first)) first = firstPart(first);
  return first === box && isRepeated(row);
}

const floats = ({ placed, layout }: Box): boolean => (placed === 'absolute' || placed === 'fixed') && layout !== 'cell';

/** A menu that floats over a row, or a pane that floats beside it. */
function opensOutOf(row: Box, part: Box): boolean {
  if (/^(menu|listbox)$/.test(part.role)) return enclosing(part, (at) => at === row || floats(at)) !== row;
  return floats(part) && heightOf(row) >= LINE_HEIGHT && heightOf(part) > 2 * heightOf(row);
}

function piecesOf(row: Box): Piece[] {
  const pieces: Piece[] = [];
  const gather = (parent: Box, popup?: Source): void => {
    for (const child of parent.children) {
      if (pieces.length >= ROW_PIECES) return;
      const isField = isBox(child) && child.control?.kind === 'fill';
      const text = isBox(child) ? (isField && !child.field?.password && child.field?.value) || '' : tidy(child.text);
      if (hasWords(text)) pieces.push({ text, source: isBox(child) ? child.source : parent.source, popup });
      // A button's caption is a state of the row, not its record.
      const isButton = isBox(child) && child.control && (child.tag === 'button' || child.role === 'button');
      if (isBox(child) && !isField && !isButton) gather(child, opensOutOf(row, child) ? child.source : popup);
    }
  };
  gather(row);
  return pieces;
}

/** The first picture or caption in a row that has no plain text. */
function firstCaption(row: Box): Piece[] {
  const pieces: Piece[] = [];
  visit(row, (child) => {
    if (pieces.length > 0 || !isBox(child)) return false;
    const text = child.control && !child.control.hinted ? child.control.name : pictureOf(child);
    if (text) pieces.push({ text, source: child.source });
    return true;
  });
  return pieces;
}

/** In a grid with no element for each row, a control's row is what comes between its look-alike and itself. */
function looseRow({ box, name }: Control): Box {
  const before = box.parent?.children.slice(Math.max(0, box.position - ROW_PIECES), box.position) ?? [];
  const isLookAlike = (child: Box | Run): boolean =>
    isBox(child) && child.control !== undefined && withoutDigits(child.control.name) === withoutDigits(name);
  return { ...box, children: [...before.slice(before.map(isLookAlike).lastIndexOf(true) + 1), ...box.children] };
}

/** Lists the controls of the kept rows that may have some texts. */
export type Holders = (texts: string[]) => Control[];

/** The records of one reading. */
export class Records {
  private readonly pieces = new Map<Box, Piece[]>();

  /** What says which record a control belongs to. */
  of(control: Control, row: Box, hasLookAlikes: boolean): Piece[] {
    const isOwn = ({ popup }: Piece): boolean => !popup || !!enclosing(control.box, ({ source }) => source === popup);
    const pieces = this.piecesIn(row, control, hasLookAlikes);
    return pieces.every(isOwn) ? pieces : pieces.filter(isOwn);
  }

  private piecesIn(row: Box, control: Control, hasLookAlikes: boolean): Piece[] {
    let pieces = this.pieces.get(row);
    if (pieces) return pieces;
    const whole = row === control.box && !declaredRow(row) ? looseRow(control) : row;
    pieces = piecesOf(whole);
    if (pieces.length === 0 && hasLookAlikes) pieces = firstCaption(whole);
    this.pieces.set(row, pieces);
    return pieces;
  }

  /** Call this once every row has been asked for. Kept rows count too. */
  markUnique(holdersOf: Holders): void {
    const lists = new Map<Box | undefined, Map<string, Box | undefined>>();
    for (const [row, pieces] of this.pieces) {
      const owners = lists.get(row.parent) ?? new Map<string, Box | undefined>();
      lists.set(row.parent, owners);
      for (const { text } of pieces) owners.set(text, owners.has(text) && owners.get(text) !== row ? undefined : row);
    }
    const unique = [...lists.values()].flatMap((owners) => [...owners.keys()].filter((text) => owners.get(text)));
    for (const { record, box } of unique.length > 0 ? holdersOf(unique) : []) {
      const owners = box.interpreted && record && lists.get(record.row.parent);
      if (owners)
        for (const { text } of record.pieces)
          if ((owners.get(text) ?? record.row) !== record.row) owners.set(text, undefined);
    }
    for (const [row, pieces] of this.pieces)
      for (const piece of pieces) piece.unique = lists.get(row.parent)?.get(piece.text) === row;
  }
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const text of whole) if (text === part[found]) found++;
  return found >= part.length;
}

/**
 * Whether a row still shows the same record. A record is known by its title: what no other row has, up to
 * the first such words. The rest may be a status, a count or an age.
 */
export function isSameRecord(old: Piece[], current: Piece[], control: Control, history: History): boolean {
  const lasting = (pieces: Piece[]): Piece[] =>
    pieces
      .map((piece) => ({ ...piece, text: timeless(piece.text, history.isTicking(piece.source)) }))
      .filter(({ text, source }) => text !== '' && !history.wasEdited(source));
  const texts = (pieces: Piece[]): string[] => pieces.map(({ text }) => text);
  const [before, after] = [lasting(old), texts(lasting(current))];
  if (isSubsequence(texts(before), after) || isSubsequence(after, texts(before))) return true;

  const own = before.filter(({ unique }) => unique);
  const gone = own.filter(({ text }) => !after.includes(text));
  const figures = after.map(withoutDigits);
  const reworded = gone.filter(({ text }) => !figures.includes(withoutDigits(text)));
  // A field that has kept its own text outlasts a count beside it.
  if (own.some(({ source, text }) => source === control.box.source && after.includes(text)) && reworded.length === 0)
    return true;
  const end = own.findIndex(({ text }) => hasLetters(text));
  const title = end < 0 ? own : own.slice(0, end + 1);
  if (title.length === 0 || title.some((piece) => gone.includes(piece))) return false;
  // Two records may share a title, as two letters share a sender. Then much of the rest differs.
  const sharesWords = (text: string): boolean => after.some((other) => other.slice(0, 8) === text.slice(0, 8));
  return (
    end >= 0 &&
    reworded.length <= Math.max(1, own.length / 3) &&
    reworded.every(({ text }) => text.length <= STATUS_CHARS || sharesWords(text))
  );
}
