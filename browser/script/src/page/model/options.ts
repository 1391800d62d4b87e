// Finds the option that a text names, in the open list of a select that a page has built itself.

import { type Box, childBoxes, isRegion } from './box.ts';
import { contentText } from './content.ts';
import { startsWithWords } from './find.ts';
import { loosely, tidy } from './text.ts';

export interface Option {
  box: Box;
  name: string;
}

const isItem = ({ role, control }: Box): boolean =>
  /^(option|treeitem|menuitem.*)$/.test(role) ||
  (control !== undefined && !isRegion(control) && control.kind !== 'fill' && control.role !== 'combobox');

const isApart = (box: Box): boolean => box.layout !== 'inline' && box.chars > 0;

/** The parts of a box that stand apart, as a name does from its description. A highlight is none. */
function partsOf(box: Box): Box[] {
  const inner = childBoxes(box).flatMap(partsOf);
  return isApart(box) && box.visible && inner.length === 0 ? [box] : inner;
}

function itemsIn(box: Box): Box[] {
  if (box.chars === 0 || box.field) return [];
  const inner = childBoxes(box).flatMap(itemsIn);
  // A button within an option has no words, so what holds several worded items is a list of them.
  return box.visible && isItem(box) && (inner.length < 2 || box.role === 'option') ? [box] : inner;
}

/** A list that declares no items has a line for each. */
export function optionsIn(list: Box): Option[] {
  const items = childBoxes(list).flatMap(itemsIn);
  const boxes = items.length > 0 ? items : isItem(list) && partsOf(list).length < 2 ? itemsIn(list) : partsOf(list);
  return boxes.map((box) => ({ box, name: contentText(box) }));
}

/** The option with this name, or else the only one of which it is a part that stands apart. */
export function optionNamed(text: string, options: Option[]): Option | undefined {
  const wanted = loosely(text);
  const whole = options.find(({ name }) => name === tidy(text)) ?? options.find(({ name }) => loosely(name) === wanted);
  if (whole) return whole;
  const headed = options.flatMap(({ box }) => {
    const part = partsOf(box).find((each) => loosely(contentText(each)) === wanted);
    return part ? [{ box, name: contentText(part) }] : [];
  });
  return headed.length === 1 ? headed[0] : undefined;
}

/** The only one of all a list's names that starts with these words. */
export function nameStarting(text: string, names: string[]): string | undefined {
  const found = names.filter((name) => startsWithWords(loosely(name), loosely(text)));
  return found.length === 1 ? found[0] : undefined;
}
