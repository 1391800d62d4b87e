// Finds the controls that no markup declares, by their listeners, their cursors and their likeness to others.

import { Listens } from '../../link.ts';
import {
  areAlike,
  type Box,
  childBoxes,
  enclosing,
  heightOf,
  holdsControl,
  isBox,
  isHeading,
  isListItem,
  isRepeated,
  type Kind,
  type Markup,
  sibling,
  widthOf,
} from './box.ts';
import { contentText } from './content.ts';
import { markupHint } from './hints.ts';
import { hasWords } from './text.ts';
import { tie } from './ties.ts';

/** What the search found below a box. */
export interface Inside {
  controls: number;
  /** The text that belongs to those controls. */
  chars: number;
  /** How many of them are small and wordless. */
  cells: number;
}

const ACTIVATES = Listens.click | Listens.press | Listens.double | Listens.menu;
/** With more text than this, an element that listens is a region, not a control. */
const MAX_CONTROL_CHARS = 400;
const MAX_COMMAND_CHARS = 20;
const MAX_CHOICE_CHARS = 60;
const MAX_CROSS_SIDE = 40;
const MAX_ICON_SIDE = 120;
const MAX_RULE_HEIGHT = 12;

const BUTTON_CLASS = /(^|[\s_-])(btn|button)(\s|$)/;
const COMMAND_CLASS = /(^|[\s_-])(del|delete|remove|close|edit|action|link|toggle)(\s|$)/;
const CHOICE_ATTRIBUTES = new Set(['data-value', 'data-option', 'data-command', 'data-cmd', 'data-tab']);
const DISMISSES = /\b(close|remove|clear|delete|dismiss|unassign|times|cross)\b/i;

export function makeControl(box: Box, kind: Kind, role: string, field: Markup = box): void {
  box.control = {
    id: 0,
    box,
    field,
    kind,
    role,
    name: '',
    hinted: undefined,
    likeness: undefined,
    record: undefined,
    lease: undefined,
  };
}

export function hasArea(box: Box): boolean {
  const isInput = box.tag === 'input' || box.tag === 'select';
  if (box.onHover || (box.chars > 0 && !isInput)) return true;
  // Search boxes of select widgets are a sliver wide until typed in.
  if (isInput) return heightOf(box) > 1 && (widthOf(box) > 1 || box.role === 'combobox');
  return (widthOf(box) > 0 && heightOf(box) > 0) || childBoxes(box).some(hasArea);
}

const hasData = ({ attributes }: Box): boolean => Object.keys(attributes).some((name) => /^data-(?!v-)/.test(name));
const isPointedAt = (box: Box): boolean => enclosing(box, (at) => at.cursor)?.cursor === 'pointer';

/** The alike items of a list, a grid or a row of icons that shares one listener. */
function itemsOf(box: Box): Box[] {
  const hasOwnText = box.children.some((child) => !isBox(child) && hasWords(child.text));
  const children = childBoxes(box).filter((child) => child.visible && child.tag !== 'br' && !isHeading(child));
  const [first] = children;
  if (hasOwnText || !first || (box.tag === 'svg' && first.attributes.class === undefined)) return [];
  if (box.tag === 'table') return children.filter((child) => child.tag === 'tbody').flatMap(itemsOf);
  if (children.length === 1)
    return isListItem(first) || first.tag === 'tr' ? children : first.control ? [] : itemsOf(first);
  // Short captions side by side may be separate commands. If not, a click on either still reaches the listener.
  const isCommand = (child: Box): boolean =>
    child.layout !== 'block' &&
    child.chars <= MAX_COMMAND_CHARS &&
    hasWords(contentText(child)) &&
    hasWords(contentText(first)) &&
    !isPointedAt(box);
  const isItem = (child: Box): boolean =>
    child.tag === first.tag &&
    (isListItem(child) || child.tag === 'tr' || hasData(child) || areAlike(child, first) || isCommand(child));
  if (!children.every(isItem) || (first.tag === 'p' && !hasData(first))) return [];
  return children.flatMap((child) => (childBoxes(child).filter(hasData).length > 1 ? childBoxes(child) : [child]));
}

/** What a listener on the document picks out, which leaves no other trace on the element. */
function looksPressable(box: Box): boolean {
  const { attributes, chars, layout } = box;
  if (chars > MAX_CHOICE_CHARS || layout === 'cell') return false;
  // A picture of a button, as in a manual, has a button's class too.
  if (BUTTON_CLASS.test(attributes.class ?? '') && box.tag !== 'svg' && (box.children.length > 0 || markupHint(box)))
    return true;
  for (const name in attributes) if (CHOICE_ATTRIBUTES.has(name)) return chars > 0 && isRepeated(box);
  return false;
}

/** The parts of an item that the listener above it tells apart by their class. */
function commandsIn(item: Box): Box[] {
  return childBoxes(item).flatMap((child) =>
    child.visible && child.chars <= MAX_COMMAND_CHARS && COMMAND_CLASS.test(child.attributes.class ?? '')
      ? [child]
      : commandsIn(child),
  );
}

/** The cross of a tab or a chosen item, which a listener further out tells from the rest. */
function isCross(box: Box): boolean {
  const isBesideWords = (box.parent?.chars ?? 0) > box.chars;
  if (box.chars > 1 || !isBesideWords || widthOf(box) > MAX_CROSS_SIDE || !hasArea(box)) return false;
  const says = box.attributes['aria-label'] ?? markupHint(box);
  return DISMISSES.test(says) || (box.chars === 1 && /^[×✕✖⨯]$/.test(contentText(box)));
}

/** One of several siblings that each listen for themselves. */
function isCard(box: Box): boolean {
  const listens = (other: Box | undefined): boolean =>
    areAlike(box, other) && ((other as Box).listens & ACTIVATES) !== 0;
  return (
    isListItem(box) ||
    box.layout === 'row' ||
    (!(box.listens & Listens.drop) && (listens(sibling(box, -1)) || listens(sibling(box, 1))))
  );
}

/** A large box that shows nothing is a layer or a spacer, whatever it listens for. */
const isVoid = (box: Box): boolean =>
  box.chars === 0 && Math.min(widthOf(box), heightOf(box)) > MAX_ICON_SIDE && !holdsPicture(box);

const isRule = (box: Box): boolean =>
  box.chars === 0 && heightOf(box) <= MAX_RULE_HEIGHT && widthOf(box) > MAX_ICON_SIDE && !holdsPicture(box);

const holdsPicture = (box: Box): boolean =>
  /^(img|svg|canvas|video|textarea)$/.test(box.tag) || box.address !== undefined || childBoxes(box).some(holdsPicture);

const holdsCommand = (box: Box): boolean =>
  (box.control !== undefined && box.control.kind !== 'hover') || childBoxes(box).some(holdsCommand);

function addItems(box: Box): Box[] {
  const items = itemsOf(box).filter(
    (item) => item.chars <= MAX_CONTROL_CHARS && !holdsCommand(item) && hasArea(item) && !isVoid(item) && !isRule(item),
  );
  const commands = items.flatMap(commandsIn).filter(hasArea);
  for (const each of [...items, ...commands]) tie(box, each);
  for (const item of items) makeControl(item, box.listens & Listens.drop ? 'drag' : 'button', item.role);
  for (const command of commands) makeControl(command, 'button', command.role);
  return [...items, ...commands];
}

/** A cell only lights up under the pointer, and words with a tooltip of their own have nothing more to show. */
const revealsMore = ({ listens, chars, attributes, layout }: Box): boolean =>
  (listens & Listens.hover) !== 0 &&
  layout !== 'cell' &&
  layout !== 'row' &&
  !(chars > 0 && Object.keys(attributes).some((name) => /^title$|tooltip/.test(name)));

function kindOf(box: Box, signs: { grabs: boolean; activates: boolean }, inside: Inside): Kind | undefined {
  if (box.tag === 'form') return inside.controls > 0 && !box.submits ? 'form' : undefined;
  if (signs.grabs) return 'drag';
  if (box.listens & Listens.drop) return 'drop';
  if (box.scroll) return 'scroll';
  if (box.chars > MAX_CONTROL_CHARS || box.modal || box.role === 'toolbar') return undefined;
  if (isVoid(box) && box.cursor !== 'pointer') return undefined;
  if (inside.controls === 0)
    return signs.activates ? 'button' : revealsMore(box) && !holdsControl(box) ? 'hover' : undefined;
  const isItem = box.cursor === 'pointer' || (isRepeated(box) && isCard(box));
  return signs.activates && isItem && box.chars > inside.chars ? 'button' : undefined;
}

/** Makes a control of a box, or of its items. `owner` is the declared control around it. Adds the items to `inside`. */
export function addUndeclared(box: Box, inside: Inside, owner: [Kind, string] | undefined): void {
  const { attributes, listens, cursor } = box;
  if (owner) {
    // Inside a declared control, only a click listener or a cross sets something apart.
    if (owner[0] === 'link' || owner[0] === 'fill' || owner[1] === 'button') return;
    if (inside.controls === 0 && owner[0] !== 'toggle' && isCross(box)) makeControl(box, 'button', '');
    if (box.control || !(listens & Listens.click)) return;
  }
  const grabs = cursor === 'grab' || cursor === 'move' || cursor.endsWith('-resize') || attributes.draggable === 'true';
  const points = cursor === 'pointer' || (Number(attributes.tabindex ?? -1) >= 0 && !box.role);
  const isMarked = 'data-action' in attributes || (inside.controls === 0 && looksPressable(box));
  if (!listens && !grabs && !points && !box.scroll && box.tag !== 'form' && !isMarked) return;

  const activates = (listens & ACTIVATES) !== 0 || isMarked;
  const isList = activates || (points && !box.role && /^(ul|ol|tbody)$/.test(box.tag));
  const items = isList && !isCard(box) ? addItems(box) : [];
  const kind = kindOf(box, { grabs, activates: items.length === 0 && (activates || points) }, inside);
  if (kind && hasArea(box)) makeControl(box, kind, box.role || (kind === 'form' ? 'form' : ''));
  inside.controls += items.length;
  for (const item of items) inside.chars += item.parent?.control ? 0 : item.chars;
}
