// Names controls, in the order of the accessible name computation, and then by hints. A guess never
// comes from another control.

import {
  type Box,
  type Control,
  enclosing,
  holdsControl,
  isBox,
  isInside,
  isRegion,
  type Markup,
  type Reading,
  type Run,
  visit,
} from './box.ts';
import { contentText, ownText, pictureOf } from './content.ts';
import { markupHint } from './hints.ts';
import { hasWords, shorten, tidy } from './text.ts';
import { dependOn, tie } from './ties.ts';

const ICON_GLYPH = /\p{Co}/u;
const MAX_NAME = 200;
const MAX_CAPTION = 60;
/** How far a label may be from its field: in boxes around it, and in other text. */
const MAX_WRAPPERS = 14;
const MAX_FIELD_CHARS = 300;

const textOfLabels = (labels: Markup['labels'], referenced: boolean): string =>
  tidy(labels?.flatMap((each) => (each.referenced === referenced ? each.text : [])).join(' '));

/** The name that an author gave on purpose. */
export function givenName(markup: Markup, labels = markup.labels): string {
  return textOfLabels(labels, true) || tidy(markup.attributes['aria-label']) || textOfLabels(labels, false);
}

/** The nearest words on one side of a box, unless another control comes first or has them. */
function neighbour(start: Box, step: number, levels: number): Box | Run | undefined {
  let box = start;
  for (let climbed = 0; box.parent && climbed < levels; climbed++, box = box.parent) {
    const siblings = box.parent.children;
    dependOn(start, box);
    for (let i = box.position + step, tried = 0; siblings[i] && tried < 6; i += step, tried++) {
      const near = siblings[i] as Box | Run;
      if (holdsControl(near)) return undefined;
      if (hasWords(textOf(near))) return near;
    }
    if (box.parent.control && !isRegion(box.parent.control)) return undefined;
  }
  return undefined;
}

const textOf = (part: Box | Run): string => (isBox(part) ? contentText(part) : tidy(part.text));

/** Short text that stands beside a control as a label would, and is no other field's. */
function caption(box: Box, step: number, reading: Reading, levels = 3): Box | Run | undefined {
  const near = neighbour(box, step, levels);
  const owner = near && isBox(near) && near.labelled ? reading.boxes.get(near.labelled.source) : undefined;
  return near && !near.muted && !owner?.control && textOf(near).length <= MAX_CAPTION ? near : undefined;
}

const isInOtherControl = (label: Box, field: Box): boolean =>
  enclosing(label.parent, (at) => at.control && !isRegion(at.control) && !isInside(field, at)) !== undefined;

/** Takes plain text right beside a control as its label, so that the outline does not say it twice. */
function claim(near: Box | Run, box: Box): boolean {
  const isPlain =
    !isBox(near) || /^(label|text|g)$/.test(near.tag) || (near.tag === 'span' && !near.children.some(isBox));
  const isBeside = (isBox(near) && near.tag === 'label') || box.parent?.children.includes(near) === true;
  if (isPlain && isBeside && !holdsControl(near)) {
    tie(box, isBox(near) ? near : (box.parent as Box));
    // Inside another control, it is that control's name too.
    near.muted = !isBox(near) || !isInOtherControl(near, box);
  }
  return isPlain && isBeside;
}

function inputCaption({ field, attributes }: Markup): string {
  if (!field || !/^(button|submit|reset|image)$/.test(field.type)) return '';
  const usual = field.type === 'button' ? '' : field.type === 'reset' ? 'Reset' : 'Submit';
  return tidy(attributes.alt || attributes.value) || usual;
}

/** The first text of a region, which is usually its heading. */
function openingText(box: Box): string {
  let found = '';
  visit(box, (child) => {
    if (!found && !isBox(child) && !child.unseen) found = tidy(child.text);
    return !found && !(isBox(child) && child.control);
  });
  return found;
}

function properName({ box, field, kind, role }: Control, reading: Reading): string {
  const { attributes, labels } = field;
  // A combobox often points at the choice that it shows, which is its value.
  const outside =
    role === 'combobox' ? labels?.filter(({ source }) => !isInside(reading.boxes.get(source), box)) : labels;
  const given = box.ordinary && field === box ? '' : givenName(field, outside) || inputCaption(field) || pictureOf(box);
  if (given) return given;
  if (kind === 'drop') return openingText(box);
  if (kind === 'fill' || kind === 'select' || kind === 'scroll' || kind === 'form' || role === 'combobox') {
    return (
      tidy(attributes.title) ||
      tidy(attributes.placeholder) ||
      tidy(attributes['aria-placeholder']) ||
      tidy(attributes['data-placeholder'])
    );
  }
  const text = ownText(box);
  const content = ICON_GLYPH.test(text) ? text.split(ICON_GLYPH).join('').trim() : text;
  return hasWords(content) ? content : tidy(attributes.title) || content;
}

const isField = ({ kind, role }: Control): boolean => /^(fill|select|toggle|upload)$/.test(kind) || role === 'combobox';

/** A widget that stands in for a hidden field is the only field near that field's label. */
function orphanedLabel(field: Box, reading: Reading): Box | undefined {
  for (let around = field.parent, level = 0; around && level < MAX_WRAPPERS; around = around.parent, level++) {
    const labels: Box[] = [];
    let isAlone = around.chars - field.chars <= MAX_FIELD_CHARS;
    visit(around, (child) => {
      if (!isAlone || !isBox(child) || child === field) return false;
      isAlone = !(child.control && isField(child.control));
      const owner = child.labelled && reading.boxes.get(child.labelled.source);
      return child.tag !== 'label' || owner?.control !== undefined || !labels.push(child);
    });
    if (isAlone) dependOn(field, around);
    if (!isAlone || labels.length > 0) return isAlone && labels.length === 1 ? labels[0] : undefined;
  }
  return undefined;
}

/** The words of a label that is tied to no field, and stands by this one alone. */
export function looseLabelOf(control: Control, reading: Reading): string {
  const label = isField(control) && orphanedLabel(control.box, reading);
  return label ? textOf(label) : '';
}

function guessFieldName(control: Control, reading: Reading): string {
  const { box, kind, role } = control;
  const near = caption(box, kind === 'toggle' ? 1 : -1, reading) ?? orphanedLabel(box, reading);
  const shown = role === 'combobox' ? ownText(box) : '';
  // With no label, the words on a drop-down are what a person calls it by.
  if (!near || (hasWords(shown) && !(isBox(near) && near.tag === 'label'))) return shown || markupHint(box);
  control.hinted = !claim(near, box);
  return textOf(near);
}

function guessName(control: Control, reading: Reading): string {
  const { box, kind } = control;
  control.hinted = true;
  if (kind === 'scroll' || kind === 'form') return markupHint(box, false);
  if (isField(control)) return guessFieldName(control, reading);
  if (box.cursor.endsWith('-resize')) return 'resize';
  const hint = markupHint(box);
  const near = hint || kind === 'drag' || kind === 'hover' ? undefined : caption(box, 1, reading, 1);
  if (near) control.hinted = !claim(near, box);
  return near ? textOf(near) : hint;
}

export function nameControl(control: Control, reading: Reading): void {
  control.name = shorten(properName(control, reading) || guessName(control, reading), MAX_NAME);
}
