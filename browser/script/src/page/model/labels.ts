// Keeps the outline from saying twice what it shows as a field's name or value.

import {
  type Box,
  type Control,
  childBoxes,
  heightOf,
  isBox,
  isInside,
  isOutside,
  type Reading,
  visit,
} from './box.ts';
import { contentText } from './content.ts';
import { tidy } from './text.ts';
import { dependOn, tie } from './ties.ts';

const MAX_CHOSEN = 50;

/** What a select widget shows around its search box. */
function chosenItems(field: Box): Box[] {
  const wrapper = field.parent;
  if (field.tag !== 'input' || !wrapper?.parent || wrapper.chars > 0 || wrapper.parent.children.length > MAX_CHOSEN)
    return [];
  const isCompact = heightOf(wrapper.parent) < 4 * heightOf(field);
  return isCompact ? childBoxes(wrapper.parent).filter((item) => item.chars > 0) : [];
}

/** Reads the choice that a select widget draws on or beside its search box as that box's value. */
export function takeDrawnValue(control: Control): void {
  const { box, field, role } = control;
  const own = box.rect;
  if (role !== 'combobox' || field.field?.value !== '' || !own) return;
  // The search box may be a sliver that touches the end of the choice.
  const touches = ({ rect }: Box): boolean =>
    rect ? !isOutside(rect, { ...own, left: own.left - 3 }) : box.parent?.placed === 'absolute';
  const drawn = chosenItems(box).find((item) => item.tag !== 'label' && touches(item));
  if (!drawn || drawn.control || childBoxes(drawn).some((part) => part.control)) return;
  const { id = '', class: classes } = drawn.attributes;
  const isPrompt =
    (id !== '' && field.attributes['aria-describedby']?.split(' ').includes(id)) || /placeholder/i.test(classes ?? '');
  tie(box, drawn);
  if (!isPrompt) control.drawnValue = contentText(drawn);
  drawn.muted = !isPrompt || control.name === contentText(drawn);
}

/** A field and its labels each hold something of the other, wherever they stand. */
export function tieLabels(box: Box, { boxes }: Reading): void {
  const { labels, labelled, attributes } = box;
  if (!labels && !labelled) return;
  if (attributes['aria-labelledby'] && !labels?.some(({ referenced }) => referenced)) dependOn(box);
  for (const { source } of labelled ? [labelled, ...(labels ?? [])] : (labels ?? [])) {
    const other = boxes.get(source);
    // What is hidden, or only lends its words, may change at any time, and is not altered itself.
    if (!other || (other.interpreted && other.tag !== 'label' && source !== labelled?.source)) dependOn(box);
    else tie(box, other);
  }
}

function isCovered(label: Box, name: string): boolean {
  let covered = true;
  visit(label, (child) => {
    if (!isBox(child)) covered &&= name.includes(tidy(child.text).replace(/^\*$/, ''));
    return !(isBox(child) && child.control);
  });
  return covered;
}

/** A label's text is shown once, as its control's name. */
export function muteLabels({ box, field, name, kind, role }: Control, reading: Reading): void {
  if (kind !== 'fill' && kind !== 'select' && kind !== 'toggle' && kind !== 'upload') return;
  for (const { source } of field.labels ?? []) {
    const shown = reading.boxes.get(source);
    if (shown?.tag !== 'label' || (isInside(box, shown) && shown.control) || !isCovered(shown, name)) continue;
    // A label that only passes its clicks on is no control of its own.
    if (shown.control?.kind === 'button' && !shown.role) shown.control = undefined;
    // Items that are listed ahead of the field need the label ahead of them.
    const isAhead = (item: Box): boolean =>
      item.position < (box.parent?.position ?? 0) && !item.muted && !isInside(shown, item);
    shown.muted = !shown.control && !(role === 'combobox' && chosenItems(box).some(isAhead));
  }
}
