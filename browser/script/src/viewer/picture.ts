// Draws the shown tab, and converts between its points and the person's.

import { send, sendDrawn } from './connection.ts';
import { byId, clamp } from './dom.ts';
import type { Input, Picture, Rect } from './wire.gen.ts';

export interface Point {
  x: number;
  y: number;
}

export const screen = byId<HTMLImageElement>('screen');
let [drawnTab, frontTab] = ['', ''];

export async function draw({ tab, png }: Picture): Promise<void> {
  screen.src = `data:image/png;base64,${png}`;
  await screen.decode().catch(() => {});
  drawnTab = tab;
  screen.hidden = tab !== frontTab;
  screen.parentElement?.style.setProperty('--width', `${screen.naturalWidth}px`);
  screen.parentElement?.style.setProperty('--ratio', `${screen.naturalWidth / screen.naturalHeight}`);
  // No frame comes while the viewer is in the background, and so no more pictures do.
  requestAnimationFrame(sendDrawn);
}

/** One tab's picture never stands under another's address. */
export function setFront(tab: string): void {
  frontTab = tab;
  screen.hidden = drawnTab !== tab;
}

export const front = (): string => frontTab;

/** Input names its tab, so that it reaches no other when the view turns. */
export const sendToTab = (input: Input): void => send({ tab: frontTab, ...input });

/** How many of the page's pixels one of the person's is. */
export const scale = (): number => screen.naturalWidth / (screen.getBoundingClientRect().width || 1);

/** A point outside the picture counts as on its edge. */
export function pointOf({ clientX, clientY }: MouseEvent): Point {
  const { left, top } = screen.getBoundingClientRect();
  return {
    x: clamp(Math.round((clientX - left) * scale()), 0, screen.naturalWidth - 1),
    y: clamp(Math.round((clientY - top) * scale()), 0, screen.naturalHeight - 1),
  };
}

/** Where an area of the page is in the person's window. */
export function placeOf({ x, y, width, height }: Rect): DOMRect {
  const { left, top } = screen.getBoundingClientRect();
  return new DOMRect(left + x / scale(), top + y / scale(), width / scale(), height / scale());
}
