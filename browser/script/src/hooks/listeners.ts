// Finds the elements that react to the pointer, which the isolated world cannot see.

import { LISTENERS_EVENT, LISTENS_TO_ALL, Listens } from '../link.ts';
import { send } from './channel.ts';
import { hookMethod, hookSetter, SafeMap, SafeWeakMap } from './natives.ts';

const EVENTS = new SafeMap<unknown, number>([
  ['click', Listens.click],
  ['dblclick', Listens.double],
  ['contextmenu', Listens.menu],
  ['mousedown', Listens.press],
  ['mouseup', Listens.press],
  ['pointerdown', Listens.press],
  ['pointerup', Listens.press],
  ['mouseenter', Listens.hover],
  ['mouseover', Listens.hover],
  ['pointerenter', Listens.hover],
  ['drop', Listens.drop],
  ['dragover', Listens.drop],
  ['wheel', Listens.wheel],
]);

/** React delegates these to its root. For clicks it also sets onclick, which the setter's hook sees. */
const REACT_PROPS: [string, number][] = [
  ['onDoubleClick', Listens.double],
  ['onContextMenu', Listens.menu],
  ['onMouseDown', Listens.press],
  ['onPointerDown', Listens.press],
  ['onMouseEnter', Listens.hover],
  ['onDrop', Listens.drop],
];

const { querySelectorAll } = Element.prototype;
const known = new SafeWeakMap<Element, number>();
/** Elements whose news has not reached the isolated world. Only those in the document can tell it. */
let untold: WeakRef<Element>[] = [];
const MAX_UNTOLD = 100_000;
let hasReactRoot = false;
let hasDelegation = false;

function note(target: unknown, flags: number | undefined): void {
  if (!flags) return;
  if (!(target instanceof Element)) {
    hasDelegation ||= flags === Listens.click;
    return;
  }
  const before = known.get(target) ?? 0;
  if ((before | flags) === before) return;
  known.set(target, before | flags);
  hasReactRoot ||= (before | flags) === LISTENS_TO_ALL;
  if (untold.length >= MAX_UNTOLD) untold = untold.slice(MAX_UNTOLD / 2);
  untold.push(new WeakRef(target));
}

/** Frameworks that delegate keep each handler in a property of its element. */
function noteDelegated(scope: Element): void {
  let propsKey: string | undefined;
  for (const element of [scope, ...querySelectorAll.call(scope, '*')]) {
    const own = element as unknown as Record<string, Record<string, unknown> | undefined>;
    if (own.__click || own.$$click) note(element, Listens.click);
    if (hasReactRoot) propsKey ??= Object.keys(element).find((key) => key.startsWith('__reactProps$'));
    const props = propsKey && own[propsKey];
    if (props) for (const [name, flag] of REACT_PROPS) if (props[name]) note(element, flag);
  }
}

/** Asked about a part of the page, it looks there for delegated handlers. Asked about none, it tells all that is new. */
export function tellListeners(_detail: string, about?: EventTarget | null): void {
  const scope = about === document ? document.documentElement : about;
  if (scope instanceof Element && (hasReactRoot || hasDelegation)) noteDelegated(scope);
  if (about) return;
  untold = untold.filter((reference) => {
    const element = reference.deref();
    if (!element?.isConnected) return element !== undefined;
    send(element, LISTENERS_EVENT, `${known.get(element)}`);
    return false;
  });
}

export function hookListeners(): void {
  hookMethod(EventTarget.prototype, 'addEventListener', (call, target, [type]) => {
    note(target, EVENTS.get(type));
    return call();
  });
  for (const [type, flag] of EVENTS) {
    for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
      hookSetter<Element>(prototype, `on${type}`, (call, element, [handler]) => {
        if (handler) note(element, flag);
        return call();
      });
    }
  }
}
