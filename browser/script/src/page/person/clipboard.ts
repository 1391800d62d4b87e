// Joins the page to the clipboard of a person who sits at another browser.

import type { PersonPasted, PersonPasteParams } from '../../wire.gen.ts';
import { onNews } from '../channel.ts';
import { focusedElement } from '../measure/dom.ts';
import { isFrame, tokenOf } from '../measure/frames.ts';
import { selectionNow } from '../measure/selection.ts';
import { afterPage, isAttended, tellPerson } from './attend.ts';

onNews('copied', (copied) => tellPerson({ copied }));

function onCopy(event: ClipboardEvent): void {
  if (!isAttended() || !event.isTrusted) return;
  afterPage(event, focusedElement(), () => {
    const copied = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : selectionNow()?.text;
    if (copied) tellPerson({ copied });
  });
}

export function listenForCopies(): void {
  addEventListener('copy', onCopy, true);
  addEventListener('cut', onCopy, true);
}

export function personPaste({ text }: PersonPasteParams): PersonPasted {
  const target = focusedElement() ?? document.documentElement;
  if (isFrame(target)) return { frame: tokenOf(target) };
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!target.dispatchEvent(event)) return {};
  const lines = text.replace(/\r\n?/g, '\n');
  // Inserted as it is, a line break would send a one-line field's form.
  return {
    insert: focusedElement() instanceof HTMLInputElement ? lines.replace(/\n+$/, '').replaceAll('\n', ' ') : lines,
  };
}
