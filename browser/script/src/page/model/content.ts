// What a box says: its text, or the words that stand for a picture or a gauge.

import { type Box, breaksLine, isBox, isPopup, type Run } from './box.ts';
import { singleSpaced, tidy } from './text.ts';

const MAX_TEXT = 800;

/** What stands for an image or an icon. */
export function pictureOf({ tag, role, attributes, title }: Box): string {
  if (tag === 'img' || tag === 'area') return tidy(attributes.alt ?? attributes['aria-label']);
  return tag === 'svg' || tag === 'canvas' || role === 'img' ? tidy(attributes['aria-label'] ?? title) : '';
}

/** A gauge's level, a column's sort order or a row's selection. */
export function remarkOn({ tag, role, layout, chars, attributes }: Box): string {
  if (tag === 'progress' && attributes.value === undefined) return '(progress unknown)';
  if (tag === 'progress' || tag === 'meter')
    return `(${tag} ${Number(attributes.value) || 0} of ${Number(attributes.max) || 1})`;
  if (role === 'progressbar' && chars === 0) {
    const level = Number.parseFloat(attributes['aria-valuenow'] ?? '');
    return `(progress ${Number.isNaN(level) ? 'unknown' : level})`;
  }
  if (layout === 'row') return attributes['aria-selected'] === 'true' ? '(selected)' : '';
  const sort = layout === 'cell' && attributes['aria-sort'];
  return sort === 'ascending' || sort === 'descending' ? `(sorted ${sort})` : '';
}

function textIn(box: Box, forName: boolean, most: number): string {
  // Most links are one run of text.
  const only = box.children.length === 1 && box.children[0];
  return only && !isBox(only) && !only.unseen ? tidy(singleSpaced(only.text)) : gatherText(box, forName, most);
}

function gatherText(box: Box, forName: boolean, most: number): string {
  let text = '';
  const push = (more: string): void => {
    text += text === '' || text.endsWith(' ') ? more.trimStart() : more;
  };
  const add = (child: Box | Run): void => {
    if (text.length > most) return;
    if (isBox(child) && breaksLine(child)) push(' ');
    if (!isBox(child)) {
      if (forName || !child.unseen) push(singleSpaced(child.text));
    } else if (!(forName && (child.control || isPopup(child)))) {
      const gap = child.layout === 'inline' && child.tag !== 'br' ? '' : ' ';
      const picture =
        (child.visible || forName ? pictureOf(child) : '') ||
        (forName && child.chars === 0 && tidy(child.attributes['aria-label']));
      // An icon that is hidden from screen readers adds nothing to the words beside it.
      if (picture && box.chars > 0 && child.attributes['aria-hidden'] === 'true') return;
      push(picture ? ` ${picture} ` : gap);
      if (!picture) child.children.forEach(add);
      push(gap);
    }
  };
  box.children.forEach(add);
  return tidy(text);
}

/** The text that a box shows. */
export const contentText = (box: Box, most = MAX_TEXT): string => textIn(box, false, most);

/** The text that names a box. It takes in what screen readers get, and leaves out other controls and menus. */
export const ownText = (box: Box): string => textIn(box, true, MAX_TEXT);
