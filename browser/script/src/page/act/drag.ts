// HTML drag and drop, by script. A native drag would grab the real pointer and never drop, so it is
// cancelled as it starts, and the trusted mouse events that follow become drag events.

import { transferOf } from '../../transfer.ts';
import type { DragResult, GiveFilesParams } from '../../wire.gen.ts';
import { composedParent, elementAt } from '../measure/dom.ts';
import { phrase } from '../render/lines.ts';
import { announceInput } from './assign.ts';
import { isInput } from './input.ts';
import { describe, fieldOf, mustExist, Refusal } from './refusal.ts';

interface Drag {
  source: Element;
  data: DataTransfer;
  over?: Element;
  accepted?: boolean;
}

let drag: Drag | undefined;
let pressed: Element | undefined;
let result: DragResult = '';

/** Returns whether the page cancelled the event, which for a drop zone means yes. */
function fire(target: Element, type: string, data: DataTransfer, at: MouseEventInit, relatedTarget?: Element): boolean {
  const { clientX, clientY, screenX, screenY } = at;
  const init = {
    clientX,
    clientY,
    screenX,
    screenY,
    relatedTarget,
    dataTransfer: data,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  return !target.dispatchEvent(new DragEvent(type, init));
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onDragStart(event: DragEvent): void {
  if (!isInput(event)) return;
  swallow(event);
  let source = pressed;
  while (source && !(source as HTMLElement).draggable) source = composedParent(source);
  source ??= event.composedPath().find((node) => node instanceof Element);
  const data = new DataTransfer();
  if (source && !fire(source, 'dragstart', data, event)) drag = { source, data };
}

function dragTo(active: Drag, event: MouseEvent): void {
  const over = elementAt(event.clientX, event.clientY);
  fire(active.source, 'drag', active.data, event);
  if (over !== active.over) {
    if (over) fire(over, 'dragenter', active.data, event, active.over);
    if (active.over) fire(active.over, 'dragleave', active.data, event, over);
    active.over = over;
  }
  active.accepted = over !== undefined && fire(over, 'dragover', active.data, event);
}

function onMouse(event: MouseEvent): void {
  if (!isInput(event)) return;
  if (event.type === 'pointerdown') {
    pressed = elementAt(event.clientX, event.clientY);
    drag = undefined;
  }
  if (!drag) return;
  const active = drag;
  event.stopImmediatePropagation();
  if (event.type === 'mousemove') dragTo(active, event);
  if (event.type !== 'mouseup') return;
  drag = undefined;
  if (active.over) fire(active.over, active.accepted ? 'drop' : 'dragleave', active.data, event);
  fire(active.source, 'dragend', active.data, event);
  result = active.accepted ? 'dropped' : 'rejected';
}

export function listenForDrags(): void {
  addEventListener('dragstart', onDragStart, true);
  for (const type of ['pointerdown', 'pointermove', 'pointerup', 'mousemove', 'mouseup'] as const)
    addEventListener(type, onMouse, true);
}

/** How the last HTML drag ended, once; '' where the mouse was simply moved. */
export function takeDragResult(): DragResult {
  const taken = result;
  result = '';
  return taken;
}

/** Gives files to an input that cannot be clicked, or drops them on a drop zone. */
export function giveFiles({ id, files }: GiveFilesParams): void {
  const target = mustExist(id);
  const data = transferOf(files);
  const field = fieldOf(target);
  if (field instanceof HTMLInputElement && field.type === 'file') {
    field.files = data.files;
    announceInput(field);
    return;
  }
  const { x, y, width, height } = target.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2 };
  fire(target, 'dragenter', data, at);
  const accepted = fire(target, 'dragover', data, at);
  fire(target, accepted ? 'drop' : 'dragleave', data, at);
  if (!accepted)
    throw new Refusal(
      'no_chooser',
      phrase`${describe(target)} opened no file chooser and takes no dropped files. Aim at the upload field or its button.`,
    );
}
