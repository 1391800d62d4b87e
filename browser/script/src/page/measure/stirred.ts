// Finds the elements that may be hovered, pressed or focused, without a search of the whole document.

import { lineage, matches, rootOf, unshadowed } from './dom.ts';

/** Without `:is()`, a page in quirks mode has only its links hovered. */
const IN_A_STATE = ':is(:hover, :active, :focus-within)';

const lastTargets = new Map<string, WeakRef<Element>>();

function onPointer({ type, target }: Event): void {
  if (target instanceof Element) lastTargets.set(type, new WeakRef(target));
}

export function listenForPointer(): void {
  for (const type of ['pointerover', 'pointerdown'])
    addEventListener(type, onPointer, { capture: true, passive: true });
}

const withAncestors = (element: Element | null | undefined): Element[] =>
  [...lineage(element ?? undefined)].filter((each) => rootOf(each) === document);

/**
 * What is hovered is one line of descent, so all of it lies above or below any part of it. Events only tell where to
 * start. A field is no safe start, as it shares the states of its label.
 */
export function stirredIn(root: Document | ShadowRoot, earlier: Iterable<Element>): Iterable<Element> {
  const around = withAncestors(root === document ? lastTargets.get('pointerover')?.deref() : undefined);
  const hovered = around.find((each) => !('labels' in each) && matches(each, ':is(:hover)'));
  if (!hovered) return root.querySelectorAll(IN_A_STATE);
  const found = [
    ...earlier,
    ...around,
    ...unshadowed(hovered).querySelectorAll(IN_A_STATE),
    ...withAncestors(lastTargets.get('pointerdown')?.deref()),
    ...withAncestors(document.activeElement),
  ];
  const fields = found.flatMap((each) => (each instanceof HTMLLabelElement && each.control) || []);
  return [...found, ...fields].filter((each) => matches(each, IN_A_STATE));
}
