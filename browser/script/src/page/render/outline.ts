// Renders a reading as lines: the outline, Markdown, or plain text.

import type { Line, Span } from '../../wire.gen.ts';
import {
  type Box,
  type Control,
  childBoxes,
  isBox,
  isHeading,
  isInside,
  isListItem,
  isOutside,
  isPainted,
  isPopup,
  isRegion,
  isRepeated,
  memoOf,
  partsIn,
  type Reading,
  type Rect,
  type Run,
  sibling,
} from '../model/box.ts';
import { pictureOf, remarkOn } from '../model/content.ts';
import { iconName } from '../model/hints.ts';
import { stateOf } from '../model/state.ts';
import { shorten, tidy } from '../model/text.ts';
import { codeIn } from './code.ts';
import { ControlWriter } from './control.ts';
import { BAR, BULLET, LineWriter, mark, own, words } from './lines.ts';
import { escapeBars, markOf, wordsIn } from './marks.ts';
import { linesIn, type Passage, type Written } from './passage.ts';
import { headingLevel, isWeek } from './place.ts';

export interface Style {
  format: 'outline' | 'markdown' | 'text';
  links?: boolean;
  viewport?: boolean;
  /** List like cells one by one, however many there are. */
  unfolded?: boolean;
  /** Says which nodes are left out of each line's key. */
  ignores?: (part: Box | Run) => boolean;
  /** With `ignores`: a box that both sides of a comparison have, so nothing in it needs leaving out. */
  isShared?: (box: Box) => boolean;
  /** For a comparison with a skim: leave out what that did not read. */
  omitsSkipped?: boolean;
}

const MAX_SPAN = 20;
const MAX_SELECTION = 200;
/** A row or an item with no more text than this reads best on one line. */
const ONE_LINE_CHARS = 160;
/** A table row with more text than this is page layout, not data. */
const DATA_ROW_CHARS = 1500;

class Renderer {
  readonly out = new LineWriter();
  private readonly reading: Reading;
  private readonly style: Style;
  private readonly controls: ControlWriter;
  private readonly numbered: boolean;
  private readonly marked: boolean;
  private readonly remembersLines: boolean;
  private readonly done = new Set<Box>();
  private readonly positions = new Map<Box, number>();
  private panes: Rect[] = [];
  private listDepth = 0;
  /** Text is already shown as a control's name or value. */
  private muted = false;
  private ignored = false;
  private folded = false;
  private struck = false;
  private inControl = false;
  private inRow = false;

  constructor(reading: Reading, style: Style) {
    this.reading = reading;
    this.style = style;
    this.controls = new ControlWriter(this.out, style, (text) => this.compared(text));
    this.numbered = style.format === 'outline';
    this.marked = style.format !== 'text';
    this.remembersLines = this.numbered && !style.links && !style.viewport && !style.unfolded && !style.omitsSkipped;
  }

  modal(box: Box): void {
    this.out.at = box;
    if (this.numbered) this.note(box, mark('modal'));
    this.box(box);
    if (this.numbered) this.note(box, mark('end modal'));
    this.out.at = undefined;
    this.done.add(box);
  }

  box(box: Box): void {
    if (box.modal && this.done.has(box)) return;
    if (isPhrase(box) && !this.muted && !this.style.ignores) this.content(box);
    else if (this.style.omitsSkipped && (box.skipped || box.unread)) this.floatingIn(box);
    else if (this.standsAlone(box)) this.remembered(box);
    else this.write(box);
  }

  /** A banner may come over the screen from a part that lies far from it. */
  private floatingIn(box: Box): void {
    this.out.end();
    if (box.placed === 'fixed' && box.rect && !isOutside(box.rect, this.reading.viewport)) this.write(box);
    else for (const child of childBoxes(box)) if (child.tied && !this.done.has(child)) this.floatingIn(child);
  }

  /** Whether a box fills lines of its own, which nothing around it alters. */
  private standsAlone(box: Box): boolean {
    if (!this.remembersLines || !box.rect || this.out.flat > 0 || (box.layout !== 'block' && box.layout !== 'row'))
      return false;
    this.out.end();
    const isAltered = this.muted || this.ignored || this.folded || this.struck || this.inControl || this.inRow;
    return !isAltered && box.parent?.tag !== 'ol' && this.out.isAtStart && this.style.isShared?.(box) !== false;
  }

  /** Lines are written once, for all the readings that keep a box. */
  private remembered(box: Box): void {
    const { out, listDepth } = this;
    const known = box.memo?.outline;
    let passage = known?.depth === listDepth ? known.passage : undefined;
    if (!passage) {
      const start = out.lines.length;
      this.write(box);
      if (!out.isAtStart || this.style.ignores) return;
      passage = out.lines.splice(start);
      memoOf(box).outline = { passage, depth: listDepth };
    }
    if (passage.length > 0) out.lines.push(passage);
  }

  private write(box: Box): void {
    if (box.isStretch) for (const child of box.children) this.child(child);
    else this.element(box);
  }

  private element(box: Box): void {
    const { ignored, muted, folded, panes } = this;
    const { at } = this.out;
    this.out.at = box;
    this.ignored ||= this.style.ignores?.(box) ?? false;
    this.muted = (muted && !isPopup(box)) || (box.muted === true && this.numbered);
    const folds = box.cells !== undefined && this.numbered && !this.style.unfolded;
    this.folded ||= folds;
    if (this.style.viewport) this.panes = this.panesFor(box);
    this.structure(box);
    if (folds) this.note(box, mark(`cut: ${box.cells} like cells; a look with find or within lists them`));
    const missing = box.cut ?? (this.marked && box.visible ? box.undrawn : undefined);
    if (missing) this.note(box, this.numbered ? mark(`cut: ${missing}`) : own(`(cut: ${missing})`));
    this.ignored = ignored;
    this.muted = muted;
    this.folded = folded;
    this.panes = panes;
    this.out.at = at;
  }

  private compared(text: string): string {
    return this.ignored ? '' : text;
  }

  private keyOf(box: Box, text: string): string {
    return this.style.ignores?.(box) ? '' : this.compared(text);
  }

  private note(box: Box, ...spans: Span[]): void {
    this.out.line({ spans, key: this.keyOf(box, spans.map(({ text }) => text).join('')) });
  }

  private shows(part: Box | Run): boolean {
    return !this.style.viewport || !part.rect || liesInAll(part.rect, [this.reading.viewport, ...this.panes]);
  }

  /** The panes that bound a box's content. What is fixed escapes them. */
  private panesFor({ placed, scroll, rect }: Box): Rect[] {
    const outer = placed === 'fixed' ? [] : this.panes;
    return scroll && rect ? [...outer, rect] : outer;
  }

  private structure(box: Box): void {
    const { out, marked } = this;
    if (box.tag === 'br') out.end();
    else if (box.unread) out.line({ spans: [mark('cut: page.look has more here')], unread: Math.max(1, box.chars) });
    else if (box.token !== undefined) this.frame(box, box.token);
    else if (box.layout === 'row' && !hasRows(box) && box.chars <= DATA_ROW_CHARS && box.role !== 'presentation')
      this.row(box);
    else if (box.tag === 'pre' && marked && out.flat === 0 && box.chars > 0 && !this.muted && !holdsField(box)) {
      if (box.control) this.control(box.control, false);
      this.code(box);
    } else if (isHeading(box))
      this.block(box, marked ? [own(`${'#'.repeat(headingLevel(box))} `)] : [], true, 'heading');
    else if (isListItem(box) && box.layout === 'block') this.item(box);
    else if (box.layout === 'inline') this.content(box);
    else if (box.layout === 'spaced') {
      out.space();
      this.content(box);
      out.space();
    } else this.block(box, [], fitsOneLine(box));
  }

  private block(box: Box, prefix: Span[], oneLine: boolean, kind?: Line['kind']): void {
    const { out } = this;
    out.end();
    const isOwnLine = out.flat === 0;
    const hasPrefix = isOwnLine && prefix.length > 0;
    if (hasPrefix) out.prefix = kind === 'heading' ? [...out.prefix, ...prefix] : prefix;
    if (isOwnLine) out.kind = kind;
    out.flat += Number(oneLine);
    this.content(box);
    out.flat -= Number(oneLine);
    out.end();
    if (hasPrefix) out.prefix = [];
    if (isOwnLine) out.kind = undefined;
  }

  private item(box: Box): void {
    const bullet = box.parent?.tag === 'ol' ? own(`${this.position(box, box.parent)}. `) : BULLET;
    const prefix = this.marked ? [own(' '.repeat(this.listDepth * 2)), bullet] : [];
    this.listDepth++;
    this.block(box, prefix, isShort(box));
    this.listDepth--;
  }

  private position(item: Box, list: Box): number {
    const isReversed = 'reversed' in list.attributes;
    const given = [item.attributes.value, this.positions.get(list), list.attributes.start].map((each) =>
      Number.parseInt(`${each}`, 10),
    );
    const position = given.find((each) => !Number.isNaN(each)) ?? (isReversed ? childBoxes(list).length : 1);
    this.positions.set(list, position + (isReversed ? -1 : 1));
    return position;
  }

  private row(box: Box): void {
    const { out, inRow } = this;
    if (!this.shows(box) || (box.chars === 0 && !holdsAnything(box, this.folded))) return;
    const isOwnLine = out.flat === 0;
    const apart = (span: Span): void => {
      out.space();
      out.write(span, this.compared(span.text));
      out.space();
    };
    out.end();
    if (isOwnLine) out.kind = 'row';
    out.flat++;
    this.inRow = true;
    apart(isOwnLine ? BAR : words(''));
    if (isOwnLine && isWeek(box)) out.noteWeek();
    if (box.control) this.control(box.control, false);
    for (const child of box.children) {
      this.child(child);
      if (!isBox(child) || child.layout !== 'cell') continue;
      const icon = child.chars === 0 && !holdsAnything(child, false) && soleIcon(child);
      if (icon) this.picture(icon);
      if (remarkOn(child)) apart(own(remarkOn(child)));
      // A cell that spans columns keeps those after it under their headers.
      const span = sibling(child, 1) ? Math.min(Number(child.attributes.colspan) || 1, MAX_SPAN) : 1;
      for (let i = 0; i < span; i++) apart(BAR);
    }
    if (!box.control && remarkOn(box)) apart(own(remarkOn(box)));
    this.inRow = inRow;
    out.flat--;
    out.end();
    if (isOwnLine) out.kind = undefined;
  }

  /** Between its fences, code is all that there is. The controls in it follow on a line of their own. */
  private code(box: Box): void {
    if (!this.shows(box)) return;
    const { lines, fence, controls } = codeIn(box, (part) => this.ignored || (this.style.ignores?.(part) ?? false));
    const edge: Line[] =
      this.marked && lines.length > 0 ? [{ spans: [own(fence)], key: this.keyOf(box, fence), kind: 'fence' }] : [];
    for (const line of [...edge, ...lines, ...edge]) this.out.line(line);
    for (const control of this.numbered ? controls : []) {
      const said = markOf(control, stateOf(control));
      this.out.space();
      this.out.before(said, this.compared(wordsIn(said)));
      this.out.write(words(control.name), this.compared(control.name));
    }
    this.out.end();
  }

  private frame(box: Box, token: string): void {
    if (!box.visible || !this.shows(box)) return;
    if (this.numbered) this.note(box, mark('frame'), words(tidy(box.attributes.title || box.attributes['aria-label'])));
    this.out.line({ spans: [], key: this.keyOf(box, `frame ${token}`), kind: 'frame', frame: token });
    if (this.numbered) this.note(box, mark('end frame'));
  }

  private child(child: Box | Run): void {
    if (isBox(child)) this.box(child);
    else if (this.muted || (child.muted && this.numbered)) this.out.space();
    else if (!child.unseen && this.shows(child)) {
      const code = child.code && this.marked;
      const text = this.inRow && this.marked && !code ? escapeBars(child.text) : child.text;
      this.out.text(text, { verbatim: child.verbatim, code }, !this.ignored && !this.style.ignores?.(child));
    }
  }

  private content(box: Box): void {
    const { control } = box;
    if (control && this.folded && box.chars === 0) return;
    if (!control || !this.shows(box)) this.inside(box);
    else if (!this.muted && !this.style.viewport && this.controls.markBareLink(control)) this.inside(box);
    else this.control(control, true);
  }

  private inside(box: Box): void {
    if (!box.ordinary && this.leaf(box)) return;
    const strikes = box.struck === true && !this.struck && !this.muted && this.marked && this.shows(box);
    if (strikes) this.out.before(words('~~'), this.compared('~~'));
    this.struck ||= strikes;
    const parts = partsIn(box);
    for (let i = 0; i < parts.length; i++) this.child(parts[i] as Box | Run);
    if (!strikes) return;
    this.out.attach(words('~~'));
    this.struck = false;
  }

  private picture(text: string): void {
    const isBare = this.inControl || !this.marked;
    this.apart(isBare ? [words(text)] : [own('(image: '), words(text), own(')')]);
  }

  private apart(spans: Span[]): void {
    this.out.space();
    for (const span of spans) this.out.write(span, this.compared(span.text));
    this.out.space();
  }

  /** Writes what stands for an element that has no text, and returns whether that is all of it. */
  private leaf(box: Box): boolean {
    const picture = pictureOf(box);
    const remark = box.layout === 'row' || box.layout === 'cell' ? '' : remarkOn(box);
    const address = box.tag === 'embed' || (box.tag === 'object' && box.chars === 0) ? box.address : undefined;
    if (!picture && !remark && !address) return false;
    const isDecoration = this.inControl && !box.control && box.attributes['aria-hidden'] === 'true';
    if (box.visible && !this.muted && !isDecoration && this.shows(box)) {
      // In plain text a picture counts only as a cell's content, which would else be empty.
      if (picture && (this.marked || this.inControl || this.inRow)) this.picture(picture);
      else if (remark) this.apart([own(remark)]);
      else if (address) this.apart([own('(embedded document: '), words(shorten(address, 300)), own(')')]);
    }
    return box.chars === 0 && box.tag !== 'img';
  }

  private control(control: Control, withContent: boolean): void {
    const { muted, inControl } = this;
    const opened = this.controls.open(control, this.inRow);
    this.muted = opened.mutes;
    this.inControl ||= !isRegion(control);
    if (isPainted(control)) this.code(control.box);
    else if (withContent) this.inside(control.box);
    this.muted = muted;
    this.inControl = inControl;
    this.controls.close(opened, this.inRow);
  }
}

/** Emphasis, a link or the like, which leaves the line that it is in as it is. */
const isPhrase = (box: Box): boolean =>
  box.ordinary && box.layout === 'inline' && !(box.placed || box.muted || box.cells || box.cut || isHeading(box));
const liesInAll = (rect: Rect, areas: Rect[]): boolean => !areas.some((area) => isOutside(rect, area));
const isShort = (box: Box): boolean => !box.structured && box.chars <= ONE_LINE_CHARS;
const isLeafControl = ({ control }: Box): boolean => control !== undefined && !isRegion(control) && !isPainted(control);
const fitsOneLine = (box: Box): boolean =>
  isShort(box) && (box.control ? isLeafControl(box) : childBoxes(box).some(isLeafControl) && isRepeated(box));
const hasRows = (box: Box): boolean =>
  box.structured &&
  childBoxes(box).some((child) => child.layout === 'row' || child.token !== undefined || hasRows(child));
const holdsAnything = (box: Box, isFolded: boolean): boolean =>
  (box.control !== undefined && !isFolded) ||
  pictureOf(box) !== '' ||
  childBoxes(box).some((child) => holdsAnything(child, isFolded));
const holdsField = (box: Box): boolean => box.control?.kind === 'fill' || childBoxes(box).some(holdsField);
const soleIcon = (box: Box): string =>
  box.visible ? iconName(box) || (childBoxes(box).map(soleIcon).find(Boolean) ?? '') : '';

export const render = (reading: Reading, style: Style, scope?: Box): Written[] =>
  linesIn(passageOf(reading, style, scope));

export function passageOf(reading: Reading, style: Style, scope: Box = reading.root): Passage {
  const renderer = new Renderer(reading, style);
  const outermost = reading.modals.filter(
    (modal) => !reading.modals.some((other) => other !== modal && isInside(modal, other)),
  );
  // The last in the document is usually the one on top.
  for (const modal of outermost.reverse()) if (isInside(modal, scope)) renderer.modal(modal);
  renderer.box(scope);
  renderer.out.end();
  const { selection } = reading;
  // It has no key, as a selection comes and goes with every click. An action that makes one says so itself.
  if (selection && !selection.whole && style.format === 'outline' && scope === reading.root)
    renderer.out.line({ spans: [mark('selection'), selectionSpan(selection.text)], key: '' });
  return renderer.out.lines;
}

export const selectionSpan = (text: string): Span => ({ text: shorten(tidy(text), MAX_SELECTION), kind: 'value' });
