// The mouse: its events in a browser's order, and what a press does by default. A click that is made by
// script still follows links, submits forms and toggles controls.

import type { MouseInput, Onward, Point } from '../wire.ts';
import { announceValue, BUBBLING, fire, into, tree } from './events.ts';
import { announceFocus, focused, focusFrom } from './focus.ts';
import { styleAsHovered } from './hover.ts';

const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;
const DRAG_THRESHOLD = 4;
const POINTER = { pointerId: 1, pointerType: 'mouse', isPrimary: true };

interface Press extends Point {
  target: Element;
  /** The page cancelled pointerdown, so no mouse events follow. */
  isMuted?: boolean;
  mayDrag?: boolean;
  isDrag?: boolean;
  slider?: HTMLInputElement;
  captor?: Element;
}

let press: Press | undefined;
/** The element under the pointer, and its ancestors. */
let hovered: Element[] = [];
let last: Point | undefined;

/** Returns whether the pointer is ours to give. */
export function capturePointer(captor: Element | undefined, isRelease: boolean): boolean {
  if (press) press.captor = captor;
  return press !== undefined || (isRelease && last !== undefined);
}

function send(target: Element, type: string, input: MouseInput, more: PointerEventInit = {}): boolean {
  const isPointer = /^pointer|^(aux)?click$|^contextmenu$/.test(type);
  if (/^mouse(down|up)|click$/.test(type) && tree().closest(target, ':is(button, input, select, textarea):disabled'))
    return true;
  const [button, held] = input.button ? BUTTONS[input.button] : [0, 0];
  const init = {
    ...BUBBLING,
    ...POINTER,
    ...input.modifiers,
    view: window,
    clientX: input.x,
    clientY: input.y,
    screenX: screenX + input.x,
    screenY: screenY + input.y,
    movementX: input.x - (last ?? input).x,
    movementY: input.y - (last ?? input).y,
    button: input.action !== 'move' ? button : isPointer ? -1 : 0,
    buttons: input.action === 'up' ? 0 : held,
    pressure: input.action !== 'up' && held ? 0.5 : 0,
    detail: type.startsWith('pointer') ? 0 : (input.clicks ?? 0),
    ...more,
  };
  return fire(target, isPointer ? new PointerEvent(type, init) : new MouseEvent(type, init));
}

function enter(target: Element, input: MouseInput): void {
  const [before, now] = [hovered.filter((each) => each.isConnected), [...tree().lineage(target)]];
  if (hovered[0] === target) return;
  hovered = now;
  styleAsHovered(now);
  const moving: MouseInput = { ...input, action: 'move', clicks: 0 };
  const alone = { bubbles: false, cancelable: false, composed: false };
  for (const kind of ['pointer', 'mouse']) {
    if (before[0]) send(before[0], `${kind}out`, moving, { relatedTarget: target });
    for (const each of before)
      if (!now.includes(each)) send(each, `${kind}leave`, moving, { ...alone, relatedTarget: target });
    send(target, `${kind}over`, moving, { relatedTarget: before[0] });
    for (const each of now.toReversed())
      if (!before.includes(each)) send(each, `${kind}enter`, moving, { ...alone, relatedTarget: before[0] });
  }
}

function slide(slider: HTMLInputElement, { x }: Point): void {
  const { left, width } = slider.getBoundingClientRect();
  const part = getComputedStyle(slider).direction === 'rtl' ? 1 - (x - left) / width : (x - left) / width;
  const [min, max, before] = [Number(slider.min), Number(slider.max || 100), slider.value];
  slider.value = `${min + part * (max - min)}`;
  if (slider.value !== before) announceValue(slider);
}

function caretAt({ x, y }: Point): [Node, number] | undefined {
  const position = document.caretPositionFromPoint?.(x, y);
  if (position) return [position.offsetNode, position.offset];
  const range = document.caretRangeFromPoint?.(x, y);
  return range ? [range.startContainer, range.startOffset] : undefined;
}

function placeCaret(target: Element, input: MouseInput): void {
  const [field, caret, clicks] = [focused(), caretAt(input), input.clicks ?? 1];
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (field !== target || field.selectionStart === null) return;
    const at = caret?.[0] === field ? caret[1] : field.value.length;
    const reach = [/^/, /^[\p{L}\p{N}_]*/u, /^.*/][Math.min(clicks, 3) - 1] as RegExp;
    const span = (text: string): number => reach.exec(text)?.[0].length ?? 0;
    const behind = [...field.value.slice(0, at)].reverse().join('');
    field.setSelectionRange(at - span(behind), at + span(field.value.slice(at)));
  } else if (caret && (!field || field.isContentEditable) && target.contains(caret[0])) {
    const selection = getSelection();
    if (input.modifiers.shiftKey && selection?.rangeCount) selection.extend(...caret);
    else selection?.collapse(...caret);
    if (clicks === 1) return;
    selection?.modify('move', 'backward', clicks === 2 ? 'word' : 'lineboundary');
    selection?.modify('extend', 'forward', clicks === 2 ? 'word' : 'lineboundary');
  }
}

/** A press outside a popover closes it, unless it is on the button that would do so. */
function dismissPopovers(target: Element): void {
  const invoker = tree().closest(target, '[popovertarget]') as HTMLButtonElement | undefined;
  for (const open of document.querySelectorAll<HTMLElement>(':popover-open:not([popover=manual])'))
    if (!hovered.includes(open) && invoker?.popoverTargetElement !== open) open.hidePopover();
}

function down(target: Element, input: MouseInput): void {
  const now: Press = { target, x: input.x, y: input.y };
  press = now;
  now.isMuted = !send(target, 'pointerdown', input);
  if (now.isMuted || send(target, 'mousedown', input)) {
    dismissPopovers(target);
    focusFrom(target);
    if (input.button === 'left') {
      placeCaret(target, input);
      now.mayDrag = !!tree().closest(target, (each) => (each as HTMLElement).draggable);
      if (target instanceof HTMLInputElement && target.matches('[type=range]:enabled')) now.slider = target;
      if (now.slider) slide(now.slider, input);
    }
  }
  if (input.button === 'right') send(target, 'contextmenu', input);
}

function move(target: Element, input: MouseInput): void {
  send(target, 'pointermove', input);
  if (!press?.isMuted || press.isDrag) send(target, 'mousemove', input);
  if (press?.slider) slide(press.slider, input);
  if (!press?.mayDrag || Math.hypot(input.x - press.x, input.y - press.y) < DRAG_THRESHOLD) return;
  // The page script takes this event over, and plays the drag as it does on every engine.
  [press.mayDrag, press.isDrag] = [false, true];
  fire(press.target, new DragEvent('dragstart', { ...BUBBLING, clientX: press.x, clientY: press.y }));
}

function up(target: Element, input: MouseInput): void {
  const ended = press;
  send(target, 'pointerup', input);
  if (!ended?.isMuted || ended.isDrag) send(target, 'mouseup', input);
  press = undefined;
  if (!ended || ended.isDrag) return;
  const pressedIn = [...tree().lineage(ended.target)];
  const clicked = ended.captor ?? tree().closest(target, (each) => pressedIn.includes(each));
  if (!clicked) return;
  send(clicked, input.button === 'left' ? 'click' : 'auxclick', input);
  if (input.button === 'left' && input.clicks === 2) send(clicked, 'dblclick', input);
}

export function mouse(input: MouseInput): Onward | undefined {
  // A button that was let go over another frame is up.
  if (input.action === 'down' || !input.button) press = undefined;
  const target = press?.captor ?? tree().elementAt(input.x, input.y) ?? document.documentElement;
  enter(target, input);
  if (!press && tree().isFrame(target)) {
    if (input.action === 'down' && focused() !== target) target.focus({ preventScroll: true });
    announceFocus();
    return into(target, input);
  }
  ({ down, move, up })[input.action](target, input);
  last = input;
  return undefined;
}
