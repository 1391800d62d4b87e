// The shapes of a reading. A measured page is plain data, so all that follows from it can be tested without a browser.

import type { Passage } from '../render/passage.ts';
import type { Boxes } from './boxes.ts';
import { isOrdinary } from './ordinary.ts';
import type { Digest } from './parts.ts';
import type { Piece } from './records.ts';
import type { Inside } from './undeclared.ts';

/** No rule looks at more siblings than this on either side of a box, unless it ties them. */
export const NEAR = 16;

/** A list with fewer children is gone over in less than a millisecond. */
export const LONG_LIST = 200;

/** The DOM node behind a box or a run. The model only ever compares it. */
export type Source = object;

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Text, with the node that it came from. */
export interface Run {
  text: string;
  source: Source;
  /** Its white space counts. */
  verbatim?: boolean;
  code?: boolean;
  /** It names controls, but is not page text: it is meant for screen readers, or shows on hover. */
  unseen?: boolean;
  /** Measured only for a reading of the viewport. */
  rect?: Rect;
  /** It is shown as the name of the field beside it. */
  muted?: boolean;
}

/** What a form control, an editor or a player holds, which its attributes do not tell. */
export interface Field {
  /** An input's type, or "select", "textarea", "editor" or "media". */
  type: string;
  value?: string;
  password?: boolean;
  checked?: boolean;
  mixed?: boolean;
  invalid?: boolean;
  playing?: boolean;
  options?: string[];
  /** It, or its text, is transparent. */
  inkless?: boolean;
}

/** An element, whether or not it is rendered. */
export interface Markup {
  source: Source;
  tag: string;
  role: string;
  attributes: Record<string, string | undefined>;
  disabled: boolean;
  field?: Field;
  /** The elements that name it: those of aria-labelledby if `referenced`, or else its labels. */
  labels?: { source: Source; text: string; referenced: boolean }[];
}

export interface Scroll {
  left: number;
  top: number;
  /** How far it can go. */
  across: number;
  down: number;
}

/** A rendered element. */
export interface Box extends Markup {
  /** "spaced" stays on the line but apart from its neighbours, as the items of a flex row do. */
  layout: 'inline' | 'spaced' | 'block' | 'row' | 'cell';
  /** The CSS position, or '' for static and relative. */
  placed: '' | 'absolute' | 'fixed' | 'sticky';
  /** False for an element that is itself unseen and is kept for what is inside it. */
  visible: boolean;
  /** The cursor, where this element is the first to ask for it. */
  cursor: string;
  /** Its `Listens` flags. */
  listens: number;
  /** Left out for inline text, which is most of a page and needs none. */
  rect?: Rect;
  /** Set on a pane that scrolls. */
  scroll?: Scroll;
  modal?: boolean;
  struck?: boolean;
  /** It is hidden now, and a style sheet shows it under the pointer. */
  onHover?: boolean;
  /** It is a canvas's fallback: it can be read, but takes no input. */
  fallback?: boolean;
  /** One of its children is an icon that is hidden. */
  hidesIcon?: boolean;
  /** The full address of a link or an embedded document, or of an empty element's background image. */
  address?: string;
  /** An SVG's own title. */
  title?: string;
  /** For a label, its field. */
  labelled?: Markup;
  /** For a form, whether it has a submit button. */
  submits?: boolean;
  /** For a frame, the token of the document that was in it at this reading. */
  token?: string;
  /** Why the content is missing. */
  cut?: string;
  /** In a skim, it stands for some siblings that were not read. Its `chars` is a guess. */
  unread?: boolean;
  /** In a later reading, it is one of those. */
  skipped?: boolean;
  children: (Box | Run)[];

  // The rest is not measured, but follows.
  /** Its markup only holds text, gives it structure or makes it a link. */
  ordinary: boolean;
  parent: Box | undefined;
  /** Its place among its parent's children. */
  position: number;
  /** How much text is inside. */
  chars: number;
  /** Whether a heading, list, table, frame or code block is inside. */
  structured: boolean;
  /** Use `firstClassOf`. */
  firstClass: string | undefined;
  control?: Control;
  /** Its text is shown as a control's name or value. */
  muted?: boolean;
  /** Says what a virtual list has not drawn. */
  undrawn?: string;
  /** It holds this many like cells, which an outline of the whole page does not list. */
  cells?: number;

  // What lets a later reading keep it.
  /** How many DOM nodes are inside. */
  nodes: number;
  /** It, or something in it, depends on what lies outside. */
  tied: boolean;
  /** It, or something in it, may read otherwise at another width: it clips, is queried, or is a control by its size. */
  goesByWidth: boolean;
  /** A reading has been made of it, so nothing may alter it any more. */
  interpreted: boolean;
  /** What has been worked out from it, and need not be again. */
  memo: Memo | undefined;
  /** For a long list, its children with each run of kept rows as one stretch. */
  parts?: (Box | Run)[];
  /** It is no element, and stands for its `children` among the `parts` of their parent. */
  isStretch?: boolean;
  /** The stretch that it is in. */
  stretch?: Box;
}

export interface Memo {
  inside?: Inside;
  controls?: Control[];
  digest?: Digest;
  /** A stretch's first row that a change of the columns may alter. */
  picky?: Box;
  /** Its text, as a search compares it. */
  words?: string;
  /** All the texts and names that a search could compare in it. */
  sayings?: string;
  /** The last search of those. */
  sought?: { words: string; isSaid: boolean };
  /** Its outline, as it is at one depth of lists. */
  outline?: { passage: Passage; depth: number };
}

export function memoOf(box: Box): Memo {
  box.memo ??= {};
  return box.memo;
}

export type Kind =
  'link' | 'button' | 'fill' | 'toggle' | 'select' | 'form' | 'upload' | 'drag' | 'drop' | 'scroll' | 'hover';

/** Something that can be acted on. */
export interface Control {
  /** Unique in this document, for as long as the element means the same thing. */
  id: number;
  box: Box;
  /** What holds the state: the box itself, or the hidden field behind a label or a painted editor. */
  field: Markup;
  kind: Kind;
  role: string;
  name: string;
  /** The name is a guess from a class, an id or a neighbour. */
  hinted?: boolean;
  /** Text that a select widget draws in place of a value. */
  drawnValue?: string;
  /** The same for controls that one template could have made. */
  likeness?: string;
  /** The row that it acts on, and what that said. */
  record?: { row: Box; pieces: Piece[] };
  /** The host is told to forget the id once nothing holds this any more. */
  lease?: object;
}

export interface Measured {
  root: Box;
  viewport: Rect;
  /** The selected text. `whole` is all of a field's, as focusing it often leaves it. */
  selection?: { text: string; whole: boolean };
  isSkim?: boolean;
}

export interface Reading extends Measured {
  boxes: Boxes;
  /** In reading order, like the lists below. */
  controls: Control[];
  modals: Box[];
  frames: Box[];
  panes: Box[];
  /** What its password fields hold, for the host, which removes that from whatever else the page shows. */
  passwords: string[];
  /** Part of the page was too deep or too large to read. */
  cut: boolean;
}

/** Every field is set here. Boxes that grow one later differ in shape, and each new shape undoes the engine's optimising. */
export function newBox(source: Source, tag: string, attributes: Markup['attributes']): Box {
  const ordinary = isOrdinary(tag, attributes);
  return {
    source,
    tag,
    ordinary,
    role: ordinary ? '' : (attributes.role?.trim().split(' ')[0] ?? ''),
    attributes,
    disabled: false,
    layout: 'inline',
    placed: '',
    visible: true,
    cursor: '',
    listens: 0,
    children: [],
    position: 0,
    chars: 0,
    structured: false,
    nodes: 0,
    tied: false,
    goesByWidth: false,
    interpreted: false,
    rect: undefined,
    field: undefined,
    labels: undefined,
    scroll: undefined,
    modal: undefined,
    struck: undefined,
    onHover: undefined,
    fallback: undefined,
    hidesIcon: undefined,
    address: undefined,
    title: undefined,
    labelled: undefined,
    submits: undefined,
    token: undefined,
    cut: undefined,
    unread: undefined,
    skipped: undefined,
    parent: undefined,
    firstClass: undefined,
    control: undefined,
    muted: undefined,
    undrawn: undefined,
    cells: undefined,
    memo: undefined,
    parts: undefined,
    isStretch: undefined,
    stretch: undefined,
  };
}

export const isStructure = (box: Box): boolean =>
  box.structured ||
  box.layout === 'row' ||
  box.tag === 'pre' ||
  box.token !== undefined ||
  isHeading(box) ||
  isListItem(box);

/** Adds a child whose own content is complete. */
export function append(parent: Box, child: Box | Run): void {
  if (isBox(child)) {
    child.parent = parent;
    child.position = parent.children.length;
    child.stretch = undefined;
    parent.chars += child.chars;
    parent.structured ||= isStructure(child);
    parent.goesByWidth ||= child.goesByWidth;
  } else if (!child.unseen) parent.chars += child.text.trim().length;
  parent.children.push(child);
}

/** Its edges set words apart, so white space after either may be dropped. A pass that leaves it out must leave a gap. */
export const breaksLine = ({ layout, placed }: Box): boolean => layout !== 'inline' && layout !== 'spaced' && !placed;

export const isBox = (child: Box | Run): child is Box => 'tag' in child;

/** A box's children, for a pass that can take a stretch of kept rows as one. */
export const partsIn = (box: Box): (Box | Run)[] => box.parts ?? box.children;

export const firstRow = (stretch: Box): Box => stretch.children[0] as Box;
export const lastRow = (stretch: Box): Box => stretch.children.at(-1) as Box;

export const childBoxes = (box: Box): Box[] => box.children.filter(isBox);

/** Visits a box's content in order. A visitor that returns false skips what is inside a box. */
export function visit(box: Box, visitor: (child: Box | Run) => unknown): void {
  for (const child of box.children) if (visitor(child) !== false && isBox(child)) visit(child, visitor);
}

/** The nearest box that passes a test, from this one outwards. */
export function enclosing(box: Box | undefined, test: (box: Box) => unknown): Box | undefined {
  for (let at = box; at; at = at.parent) if (test(at)) return at;
  return undefined;
}

export const isInside = (inner: Box | undefined, outer: Box): boolean =>
  enclosing(inner, (at) => at === outer) !== undefined;

export const holdsControl = (child: Box | Run): boolean =>
  isBox(child) && (child.control !== undefined || child.children.some(holdsControl));

/** A control that holds other content, which its name does not stand for. */
export const isRegion = ({ kind }: Control): boolean => kind === 'scroll' || kind === 'form' || kind === 'drop';

/** An editor or a terminal that paints its own text, and takes keys through a hidden field. */
export const isPainted = ({ kind, box, field }: Control): boolean => kind === 'fill' && field !== box;

const HEADINGS = new Set(['h1', 'h2', 'h3', 'h4', 'h5', 'h6']);

export const isHeading = (box: Box): boolean => HEADINGS.has(box.tag) || box.role === 'heading';
export const isListItem = (box: Box): boolean => box.tag === 'li' || box.role === 'listitem';

export const declaredRow = (box: Box): Box | undefined => enclosing(box, (at) => isListItem(at) || at.layout === 'row');

/** A list or a menu that opens out of the control that holds it. */
export const isPopup = (box: Box): boolean =>
  /^(listbox|menu|dialog|tree|group)$/.test(box.role) ||
  (box.placed === 'absolute' && box.chars > 0 && heightOf(box) > 1.5 * heightOf(box.parent));

export function firstClassOf(box: Box): string {
  box.firstClass ??= box.attributes.class?.trim().split(/\s/, 1)[0] ?? '';
  return box.firstClass;
}

/** Siblings that a template could have made. */
export const areAlike = (one: Box, other: Box | undefined): boolean =>
  one.tag === other?.tag && firstClassOf(one) === firstClassOf(other);

/** The box just before (-1) or after (1) this one. */
export function sibling(box: Box, step: number): Box | undefined {
  const all = box.parent?.children ?? [];
  for (let i = box.position + step, next = all[i]; next; i += step, next = all[i]) if (isBox(next)) return next;
  return undefined;
}

export const isRepeated = (box: Box): boolean => areAlike(box, sibling(box, -1)) || areAlike(box, sibling(box, 1));

export const widthOf = (box: Box | undefined): number => (box?.rect ? box.rect.right - box.rect.left : 0);
export const heightOf = (box: Box | undefined): number => (box?.rect ? box.rect.bottom - box.rect.top : 0);

export const isOutside = (rect: Rect, area: Rect): boolean =>
  rect.right <= area.left || rect.left >= area.right || rect.bottom <= area.top || rect.top >= area.bottom;
