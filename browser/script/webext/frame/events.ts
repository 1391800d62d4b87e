// Makes the events that stand for a person's input.

import { type Onward, type Point, unsupported } from '../wire.ts';

globalThis.webskiffMade ??= new WeakSet();

export const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** The page script's view of the document, which reaches into closed shadow roots. */
export const tree = (): typeof webskiffTree => globalThis.webskiffTree;

/** Returns false if the page cancelled the event. */
export function fire(target: EventTarget, event: Event): boolean {
  globalThis.webskiffMade?.add(event);
  return target.dispatchEvent(event);
}

export function announceValue(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Runs after the page's last listener, unless one has cancelled the event. Call it as the event sets out. */
export function beforeDefault(event: Event, run: () => void): void {
  const path = event.composedPath();
  const onHeard = (heard: Event): void => {
    if (heard === event && (heard.cancelBubble || heard.currentTarget === path.at(-1)) && !heard.defaultPrevented)
      run();
  };
  for (const each of path) each.addEventListener(event.type, onHeard);
  setTimeout(() => {
    for (const each of path) each.removeEventListener(event.type, onHeard);
  });
}

/** Hands input on to the document in a frame, with the point as that sees it. */
export function into(frame: HTMLElement, { x, y }: Point = { x: 0, y: 0 }): Onward {
  const token = tree().tokenOf(frame as HTMLIFrameElement);
  if (!token) throw unsupported('input into a frame that the extension may not enter');
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  return {
    token,
    x: ((x - box.left) * frame.offsetWidth) / box.width - frame.clientLeft - Number.parseFloat(style.paddingLeft),
    y: ((y - box.top) * frame.offsetHeight) / box.height - frame.clientTop - Number.parseFloat(style.paddingTop),
  };
}
