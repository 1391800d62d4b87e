// Notices a click on a link that saves a file. The engine tells of that download only later, from
// another process, and the action must not end in between.

import { currentCause, isWatched } from './cause.ts';
import { borrow, hookMethod, hookSetter, listen, SafeMap } from './natives.ts';

const matches = borrow(Element.prototype.matches);
const composedPath = borrow(Event.prototype.composedPath);

const clicks = new SafeMap<Event, true>();

function onClick(event: Event): void {
  const path = composedPath(event);
  for (let i = 0; i < path.length; i++) {
    const saves =
      (path[i] as Node).nodeType === 1 && matches(path[i], ':any-link[download]:not([href^="javascript:"])');
    if (saves && isWatched(currentCause())) clicks.set(event, true);
  }
}

export function filesPromised(): number {
  let count = 0;
  clicks.forEach((_, click) => {
    if (!click.defaultPrevented) count++;
  });
  return count;
}

export function forgetSaving(): void {
  clicks.clear();
}

export function hookDownloads(): void {
  listen(window, 'click', onClick, true);
  // Scripts save through a link that is in no document, whose click never reaches the window.
  const heed = (call: () => unknown, link: EventTarget): unknown => {
    listen(link, 'click', onClick, true);
    return call();
  };
  hookSetter<EventTarget>(HTMLAnchorElement.prototype, 'download', heed);
  hookMethod<EventTarget>(HTMLElement.prototype, 'click', heed);
}
