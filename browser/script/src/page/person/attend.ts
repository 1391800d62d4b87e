// While input is a person's, what the system would draw or keep goes to the live view instead.

import type { AttendParams, ForPerson } from '../../wire.gen.ts';
import { ask, tellHost } from '../channel.ts';
import { lineage } from '../measure/dom.ts';

let attended = false;

export const isAttended = (): boolean => attended;

export function attend({ person }: AttendParams): void {
  attended = person;
  ask('attend', person ? 'yes' : '');
}

export function tellPerson(forPerson: ForPerson): void {
  if (attended) tellHost({ forPerson });
}

/**
 * From a capturing listener on the window, runs something where the browser's own action would come: after the
 * page's last listener, wherever that stops the event.
 */
export function afterPage(event: Event, target: Element | undefined, run: () => void): void {
  const over = new AbortController();
  const check = (heard: Event): void => {
    const isLast = event.cancelBubble || (event.currentTarget === window && event.eventPhase === Event.BUBBLING_PHASE);
    if (heard !== event || !isLast) return;
    over.abort();
    run();
  };
  // The path leaves out what is inside a closed shadow root.
  for (const node of new Set([...event.composedPath(), ...lineage(target)])) {
    for (const capture of [true, false]) node.addEventListener(event.type, check, { capture, signal: over.signal });
  }
  setTimeout(() => over.abort());
}
