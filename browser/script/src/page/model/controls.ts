// Finds what can be acted on: first what markup declares, then what only listeners and cursors show.

import {
  type Box,
  childBoxes,
  enclosing,
  heightOf,
  isBox,
  isPopup,
  isRegion,
  type Kind,
  type Markup,
  memoOf,
  partsIn,
  type Reading,
  type Run,
  widthOf,
} from './box.ts';
import { tie } from './ties.ts';
import { addUndeclared, hasArea, type Inside, makeControl } from './undeclared.ts';

type Nature = [kind: Kind, role: string];

const ROLE_KINDS = new Map<string, Kind>([
  ['link', 'link'],
  ...['button', 'tab', 'option', 'menuitem', 'treeitem', 'combobox'].map((role) => [role, 'button'] as const),
  ...['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'].map((role) => [role, 'toggle'] as const),
  ...['textbox', 'searchbox', 'spinbutton', 'slider'].map((role) => [role, 'fill'] as const),
]);
const FIELD_NATURES: Record<string, Nature> = {
  button: ['button', 'button'],
  submit: ['button', 'button'],
  reset: ['button', 'button'],
  image: ['button', 'button'],
  checkbox: ['toggle', 'checkbox'],
  radio: ['toggle', 'radio'],
  file: ['upload', 'button'],
  range: ['fill', 'slider'],
  number: ['fill', 'spinbutton'],
  search: ['fill', 'searchbox'],
};
/** A field no wider than a caret cannot be where a person reads the text. */
const SLIVER = 12;
const MAX_CELL_SIDE = 32;
const LEAST_FOLDED = 60;

function declaredNature({ tag, role, field, attributes }: Markup): Nature | undefined {
  const roleKind = ROLE_KINDS.get(role);
  if (field?.type === 'select') return ['select', attributes.multiple === undefined ? 'combobox' : 'listbox'];
  if (field && field.type !== 'media') {
    const [kind, implied] = FIELD_NATURES[field.type] ?? ['fill', 'textbox'];
    return [kind, roleKind ? role : implied];
  }
  if (roleKind) return [roleKind, role];
  if ((tag === 'a' || tag === 'area') && attributes.href !== undefined) return ['link', 'link'];
  if (tag === 'button' || tag === 'summary') return ['button', 'button'];
  return field && attributes.controls !== undefined ? ['button', tag] : undefined;
}

/** Code editors and terminals take keys through a field that nobody sees. Returns the box that they paint in. */
function surfaceOf(box: Box): Box | undefined {
  const { field, role, attributes } = box;
  const takesLines = field ? field.type === 'textarea' : role === 'textbox' && attributes['aria-multiline'] === 'true';
  if (!takesLines || attributes['aria-hidden'] === 'true' || attributes.tabindex === '-1') return undefined;
  if (box.visible && !field?.inkless && widthOf(box) > SLIVER) return undefined;
  const near = [box.parent, box.parent?.parent, box.parent?.parent?.parent];
  const surface = near.find((at) => at?.visible && widthOf(at) > 4 * SLIVER && heightOf(at) > SLIVER);
  if (!surface?.parent || surface.tag === 'body') return undefined;
  // A transparent field that covers its text is still where a person clicks, and holds the whole value.
  const covers = box.visible && 2 * widthOf(box) * heightOf(box) > widthOf(surface) * heightOf(surface);
  return covers || (!box.visible && box.placed === '') ? undefined : surface;
}

class Finder {
  private readonly reading: Reading;
  /** The boxes that an editor paints in, with the fields that take their keys. */
  private readonly surfaces = new Map<Box, Box>();
  private readonly sinks = new Set<Box>();

  constructor(reading: Reading, rare: Box[]) {
    this.reading = reading;
    for (const box of rare) {
      const surface = surfaceOf(box);
      if (!surface) continue;
      tie(box, surface);
      this.sinks.add(box);
      if (!this.surfaces.has(surface)) this.surfaces.set(surface, box);
    }
  }

  /** Works from the leaves up, so that an element is judged by the controls inside it. */
  search(box: Box, outer: Nature | undefined): Inside {
    if (box.interpreted && box.memo?.inside) return box.memo.inside;
    const inside = this.judge(box, outer);
    if (box.layout !== 'inline') memoOf(box).inside = inside;
    return inside;
  }

  private judge(box: Box, outer: Nature | undefined): Inside {
    const inside: Inside = { controls: 0, chars: 0, cells: 0 };
    if (box.fallback || this.sinks.has(box)) return inside;
    const owner = outer && outer[1] !== 'textbox' && isPopup(box) ? undefined : outer;
    const sink = this.surfaces.get(box);
    const nature: Nature | undefined = sink ? ['fill', 'textbox'] : this.natureOf(box, owner);
    const borrowed = this.natureOfHiddenField(box);
    const parts = partsIn(box);
    for (let i = 0; i < parts.length; i++) {
      const child = parts[i] as Box | Run;
      if (!isBox(child)) continue;
      const found = this.search(child, nature ?? borrowed ?? owner);
      inside.controls += found.controls;
      inside.chars += found.chars;
      inside.cells += found.cells;
    }
    if (box.isStretch) return inside;
    // An ARIA wrapper around a real field or button is that control, not a second one.
    const isWrapper = inside.controls === 1 && inside.chars === box.chars && nature?.[0] !== 'fill' && box.role !== '';
    if (nature && !isWrapper) makeControl(box, nature[0], nature[1], sink);
    else if (borrowed) makeControl(box, ...borrowed, box.labelled);
    else if (box.visible && box.parent && box.tag !== 'body' && !box.labelled) addUndeclared(box, inside, owner);
    // What only shows a tooltip gives way to a control around it.
    if (box.control?.kind === 'hover') return { ...inside, cells: Number(isCell(box)) };
    if (box.control && !isRegion(box.control)) dropHovers(box, box);
    if (box.control && inside.controls === 0) return { controls: 1, chars: box.chars, cells: Number(isCell(box)) };
    // A heat map or a palette has many cells, and hardly a word between them.
    if (inside.cells >= LEAST_FOLDED && box.chars < inside.cells) [box.cells, inside.cells] = [inside.cells, 0];
    return box.control ? { ...inside, controls: inside.controls + 1, chars: box.chars } : inside;
  }

  private natureOf(box: Box, owner: Nature | undefined): Nature | undefined {
    const nature = box.visible ? declaredNature(box) : undefined;
    // A textbox that takes no keys is only how the combobox around it shows its choice.
    const isDisplay = owner?.[1] === 'combobox' && box.role === 'textbox' && !box.field;
    return nature && !isDisplay && hasArea(box) ? nature : undefined;
  }

  /** A label is the control, where its own box to tick or file field is hidden. */
  private natureOfHiddenField(label: Box): Nature | undefined {
    const field = label.labelled;
    if (!field) return undefined;
    const own = this.reading.boxes.get(field.source);
    const nature = declaredNature(field);
    const isHidden = !(own?.visible && hasArea(own));
    const standsIn = label.visible && /^(toggle|upload)$/.test(nature?.[0] ?? '') && isHidden && hasArea(label);
    return standsIn ? nature : undefined;
  }
}

function dropHovers(box: Box, owner: Box): void {
  for (const child of box.children) {
    if (!isBox(child)) continue;
    if (child.control?.kind === 'hover') {
      tie(owner, child);
      child.control = undefined;
    }
    if (!child.control) dropHovers(child, owner);
  }
}

const isCell = (box: Box): boolean =>
  box.chars === 0 && !box.field && Math.max(widthOf(box), heightOf(box)) <= MAX_CELL_SIDE;

/** The control that a box is part of. */
export const controlAround = (box: Box | undefined): Box | undefined =>
  enclosing(box, ({ control }) => control && !/^(scroll|form|drop)$/.test(control.kind));

/** The first control in a box. */
export function firstControl(box: Box): Box | undefined {
  for (const child of childBoxes(box)) {
    const found = child.control ? child : firstControl(child);
    if (found) return found;
  }
  return undefined;
}

/** `rare` includes the fields that were just measured. */
export function findControls(reading: Reading, rare: Box[]): void {
  new Finder(reading, rare).search(reading.root, undefined);
}
