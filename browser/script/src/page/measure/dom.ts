// The composed tree: the DOM as it is rendered, through shadow roots and slots.

import type { Markup, Rect } from '../model/box.ts';

// A form's named fields shadow its own properties, so these come from the prototypes.
function getterOf<T, K extends keyof T>(prototype: T, name: K): (owner: T) => T[K] {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get as () => T[K];
  return (owner) => get.call(owner);
}
export const firstChildOf = getterOf(Node.prototype, 'firstChild');
export const nextSiblingOf = getterOf(Node.prototype, 'nextSibling');
export const previousSiblingOf = getterOf(Node.prototype, 'previousSibling');
export const firstElementOf = getterOf(Element.prototype, 'firstElementChild');
const parentNodeOf = getterOf(Node.prototype, 'parentNode');
const openRootOf = getterOf(Element.prototype, 'shadowRoot');
const { getAttribute, getAttributeNames, getBoundingClientRect, matches: matchesSelector } = Element.prototype;
const typeOf = getterOf(Node.prototype, 'nodeType');
export const isElement = (node: Node): node is Element => typeOf(node) === 1;
export const tagOf = getterOf(Element.prototype, 'localName');
export const matches = (element: Element, selector: string): boolean => matchesSelector.call(element, selector);
export const attributeOf = (element: Element, name: string): string | null => getAttribute.call(element, name);

const BUILT_IN: ProxyHandler<Element> = {
  get(form, name) {
    const value = Reflect.get(HTMLFormElement.prototype, name, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
};

/** A view for asking any other property of an element that may be a form. */
export const unshadowed = <T extends Element>(element: T): T =>
  element instanceof HTMLFormElement ? new Proxy<T>(element, BUILT_IN) : element;

/**
 * On WebKit, a form, a frame or a picture named "title" shadows that property of the document, unless the document
 * had it as its own first. For an adopted tab, this may come too late.
 */
export function unshadowDocument(): void {
  for (const { prototype } of [Document, Node, EventTarget]) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype)))
      if (!name.startsWith('on') && name !== 'constructor') Reflect.defineProperty(document, name, member);
  }
}

/** All but the long ones that only say how to draw. */
export function attributesOf(element: Element): Markup['attributes'] {
  const all: Markup['attributes'] = {};
  const names = getAttributeNames.call(element);
  for (let i = 0; i < names.length; i++) {
    const name = names[i] as string;
    if (name !== 'style' && name !== 'd') all[name] = getAttribute.call(element, name) ?? '';
  }
  return all;
}

export const edgesOf = ({ left, top, right, bottom }: DOMRect): Rect => ({ left, top, right, bottom });
export const rectOf = (element: Element): Rect => edgesOf(getBoundingClientRect.call(element));

/** The element that was measured. */
export const elementOf = ({ source }: Markup): Element => source as Element;

const closedRoots = new WeakMap<Element, ShadowRoot>();
let knownRoots: WeakRef<ShadowRoot>[] = [];

export function rememberRoot(root: ShadowRoot): void {
  knownRoots.push(new WeakRef(root));
  if (root.mode === 'closed') closedRoots.set(root.host, root);
}

/** The shadow roots in the document, as far as they have been met. */
export function shadowRoots(): ShadowRoot[] {
  knownRoots = knownRoots.filter((each) => each.deref());
  return knownRoots.map((each) => each.deref() as ShadowRoot).filter((root) => root.isConnected);
}

export const rootOf = (node: Node): Document | ShadowRoot => Node.prototype.getRootNode.call(node) as Document;

/** The host of the shadow tree that a node is in. */
export function hostOf(node: Node): Element | undefined {
  const root = rootOf(node);
  return root instanceof ShadowRoot ? root.host : undefined;
}

export const childElements = (element: Element): Element[] =>
  childNodes(element).filter((node) => node instanceof Element);

export function shadowOf(element: Element): ShadowRoot | undefined {
  return openRootOf(element) ?? closedRoots.get(element);
}

function childNodes(parent: Node): Node[] {
  const children: Node[] = [];
  for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/** A caller that knows the element's tag and shadow root spares asking for them. */
export function composedChildren(
  element: Element,
  tag = tagOf(element),
  holder: Node = shadowOf(element) ?? element,
): Node[] {
  const assigned = tag === 'slot' && element instanceof HTMLSlotElement && element.assignedNodes();
  return assigned && assigned.length > 0 ? assigned : childNodes(holder);
}

function slotOf(node: Node): HTMLSlotElement | undefined {
  const root = node.parentElement && shadowOf(node.parentElement);
  return root ? [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) : undefined;
}

export function composedParent(node: Node): Element | undefined {
  const parent = slotOf(node) ?? parentNodeOf(node);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined;
}

/** The element and its ancestors, nearest first. */
export function* lineage(element: Element | undefined): Generator<Element> {
  for (let at = element; at; at = composedParent(at)) yield at;
}

export function closest(
  element: Element | undefined,
  test: string | ((element: Element) => boolean),
): Element | undefined {
  for (const at of lineage(element)) if (typeof test === 'string' ? matches(at, test) : test(at)) return at;
  return undefined;
}

export function contains(outer: Element, inner: Element | undefined): boolean {
  return closest(inner, (at) => at === outer) !== undefined;
}

/** The element that a click at a point would reach. */
export function elementAt(x: number, y: number): Element | undefined {
  let found = document.elementFromPoint(x, y) ?? undefined;
  for (let root = found && shadowOf(found); found && root; root = shadowOf(found)) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === found) return slotUnder(found, x, y) ?? found;
    found = inner;
  }
  return found;
}

/** Slotted text reports its host as the element under it, though it is drawn in its slot. */
function slotUnder(host: Element, x: number, y: number): Element | undefined {
  const range = document.createRange();
  for (const child of host.childNodes) {
    if (!(child instanceof Text)) continue;
    range.selectNode(child);
    const isUnder = (rect: DOMRect): boolean => x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
    if ([...range.getClientRects()].some(isUnder)) return slotOf(child);
  }
  return undefined;
}

export function focusedElement(): Element | undefined {
  let found = document.activeElement ?? undefined;
  for (let inner = found; inner; inner = shadowOf(inner)?.activeElement ?? undefined) found = inner;
  return found;
}

/** Matches a selector in a tree and in every shadow tree below it. */
export function queryDeep(scope: Document | ShadowRoot | Element, selector: string): Element[] {
  const tree = scope instanceof Element ? unshadowed(scope) : scope;
  let found = [...tree.querySelectorAll(selector)];
  for (const element of [...(scope instanceof Element ? [scope] : []), ...tree.querySelectorAll('*')]) {
    const root = shadowOf(element);
    if (root) found = found.concat(queryDeep(root, selector));
  }
  return found;
}

export const viewport = (): Rect => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** True in a frame that may run no scripts. Ours starts there, but its listeners and timers never fire. */
export function isDeaf(): boolean {
  let heard = false;
  const probe = document.createTextNode('');
  probe.addEventListener('probe', () => {
    heard = true;
  });
  probe.dispatchEvent(new Event('probe'));
  return !heard;
}
