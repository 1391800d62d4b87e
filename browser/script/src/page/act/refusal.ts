// Declines a command, in words that name the elements concerned.

import type { Span } from '../../wire.gen.ts';
import { attributeOf, closest, tagOf } from '../measure/dom.ts';
import type { Box, Reading } from '../model/box.ts';
import { controlAround } from '../model/controls.ts';
import { shorten, tidy } from '../model/text.ts';
import { elementWith, lastReading } from '../reading.ts';
import { summarise, withRow } from '../render/labels.ts';
import { own, phrase } from '../render/lines.ts';

/** Thrown by a command that declines to act. The host gets it as a result. */
export class Refusal {
  readonly reason: string;
  readonly message: Span[];

  constructor(reason: string, message: Span[]) {
    this.reason = reason;
    this.message = message;
  }
}

export function mustExist(id: number): Element {
  const element = elementWith(id);
  if (element) return element;
  throw new Refusal(
    'stale',
    phrase`That element has left the page, or now stands for something else. Look at the page again and use its new number.`,
  );
}

/** The element that holds a target's state: itself, or the field that it labels or paints for. */
export function fieldOf(element: Element): Element {
  const behind = lastReading().boxes.get(element)?.control?.field.source as Element | undefined;
  return (element instanceof HTMLLabelElement && element.control) || behind || element;
}

/** The control that an element is part of. */
export function controlOf(element: Element | undefined, reading: Reading): Box | undefined {
  const measured = closest(element, (at) => reading.boxes.has(at));
  return measured && controlAround(reading.boxes.get(measured));
}

export function markupOf(element: Element): string {
  const [id, firstClass] = [attributeOf(element, 'id'), attributeOf(element, 'class')?.trim().split(/\s/)[0]];
  return shorten(tidy(tagOf(element) + (id ? `#${id}` : firstClass ? `.${firstClass}` : '')), 40);
}

/** Names an element for a message. */
export function describe(element: Element, reading = lastReading()): Span[] {
  const box = controlOf(element, reading) ?? reading.boxes.get(element);
  if (element === document.body || element === document.documentElement) return [own('the page background')];
  const summary = box ? summarise(box, reading) : [];
  if (box?.control) return summary;
  return summary.length > 0 ? phrase`<${markupOf(element)}> ${summary}` : phrase`<${markupOf(element)}>`;
}

/** Names an element together with its row, so that look-alikes can be told apart. */
export function describeInRow(element: Element, reading: Reading): Span[] {
  const box = reading.boxes.get(element);
  return box ? withRow(describe(element, reading), box, reading) : describe(element, reading);
}
