// Editors keep their text in a model of their own. All of them give and take it through the
// clipboard's events, which are made up here, so the clipboard itself is never touched.

import type { Copied, PasteParams, Surface } from '../../wire.gen.ts';
import { focusedElement, matches } from '../measure/dom.ts';
import { isEditor, rawValue } from '../measure/fields.ts';
import { isPainted } from '../model/box.ts';
import { lastReading } from '../reading.ts';

/** Returns whether the editor did the work itself. */
function offer(field: Element, type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  return !field.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

function paragraph(line: string): string {
  const element = Object.assign(document.createElement('p'), { textContent: line });
  element.style.whiteSpace = 'pre-wrap';
  return element.outerHTML;
}

export function paste({ text, asParagraphs }: PasteParams): boolean {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  if (asParagraphs) data.setData('text/html', text.split('\n').map(paragraph).join(''));
  const field = focusedElement();
  return field !== undefined && offer(field, 'paste', data);
}

function copyFrom(field: Element): string | undefined {
  const data = new DataTransfer();
  const before = rawValue(field);
  if (offer(field, 'copy', data)) return data.getData('text/plain').replaceAll('\r\n', '\n');
  // Some put the text into their hidden field, for the browser to copy from there.
  return rawValue(field) === before ? undefined : rawValue(field);
}

export function copy(): Copied {
  const field = focusedElement();
  return { text: field && copyFrom(field) };
}

/** Remote desktops and some terminals take keys with no field at all. */
export const takesBareKeys = (element: Element): boolean => matches(element, 'canvas, [role=application]');

export function surfaceOf(field: Element): Surface {
  if (isEditor(field)) return 'editable';
  if (takesBareKeys(field)) return 'stream';
  const isHidden = lastReading().controls.some((control) => isPainted(control) && control.field.source === field);
  if (!isHidden) return rawValue(field) === undefined ? 'painted' : 'plain';
  // An editor keeps text in its field or answers a copy. A terminal would pass "select all" to its program.
  const holdsLines = !!rawValue(field) && field.getAttribute('aria-multiline') !== 'false';
  return holdsLines || copyFrom(field) !== undefined ? 'painted' : 'stream';
}
