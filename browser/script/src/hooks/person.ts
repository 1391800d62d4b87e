// Passes on what a page asks of the browser while a person uses it through the live view.

import { PICKER_EVENT } from '../link.ts';
import { answer, tell } from './channel.ts';
import { dispatch, hookMethod, whenSettled } from './natives.ts';

const NativeEvent = Event;

let attended = false;

export const isAttended = (): boolean => attended;

/** Stands in for showPicker. */
export function offerPicker(field: EventTarget): void {
  if (attended) dispatch(field, new NativeEvent(PICKER_EVENT, { composed: true }));
}

async function tellCopied([item]: ClipboardItem[]): Promise<void> {
  if (item?.types.includes('text/plain')) tell('copied', await (await item.getType('text/plain')).text());
}

export function hookPerson(): void {
  answer('attend', (detail) => {
    attended = detail !== '';
  });
  hookMethod(window.Clipboard?.prototype, 'writeText', (call, _self, [text]) => {
    if (attended) tell('copied', `${text}`);
    return call();
  });
  hookMethod(window.Clipboard?.prototype, 'write', (call, _self, [items]) => {
    if (attended) whenSettled(tellCopied(items as ClipboardItem[]), undefined, () => {});
    return call();
  });
}
