// Adds to a box the facts that need no layout.

import { Listens } from '../../link.ts';
import { listensFor } from '../channel.ts';
import type { Box } from '../model/box.ts';
import { type Fields, submitButtonOf } from './fields.ts';

const INLINE_HANDLERS = new Map([
  ['onclick', Listens.click],
  ['ondblclick', Listens.double],
  ['onmousedown', Listens.press],
  ['oncontextmenu', Listens.menu],
  ['ondrop', Listens.drop],
  ['onmouseover', Listens.hover],
  ['onmouseenter', Listens.hover],
]);

export function describe(box: Box, element: Element, fields: Fields): void {
  box.listens = listensFor(element);
  // The tag is asked first, as `instanceof` is slow where it meets many kinds of element.
  if (box.tag === 'a' && element instanceof HTMLAnchorElement) box.address = element.href || undefined;
  if (!box.ordinary) describeMarkup(box, element, fields);
}

function describeMarkup(box: Box, element: Element, fields: Fields): void {
  const { tag, attributes } = box;
  for (const name in attributes) box.listens |= INLINE_HANDLERS.get(name) ?? 0;
  fields.complete(box, element);
  if (tag === 'area' && element instanceof HTMLAreaElement) box.address = element.href || undefined;
  else if (tag === 'svg') box.title = element.querySelector(':scope > title')?.textContent ?? undefined;
  else if (tag === 'form' && element instanceof HTMLFormElement) box.submits = submitButtonOf(element) !== undefined;
  else if (tag === 'embed' && element instanceof HTMLEmbedElement) box.address = element.src;
  else if (tag === 'object' && element instanceof HTMLObjectElement) box.address = element.data;
  else if (tag === 'label' && element instanceof HTMLLabelElement && element.control)
    box.labelled = fields.markupOf(element.control);
}
