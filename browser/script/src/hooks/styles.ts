// Counts what a script does that may restyle any element, with no trace in the DOM.

import { hookGetter, hookMethod, hookSetter, SafeMap } from './natives.ts';

/** A page that has taken hold of more rules than this is taken to change them all the time. */
const MAX_HELD = 200;

let inserted = 1;
let rewritten = 0;
/** The declarations that the page has asked for, and may write to at any time, with their last text. */
const held = new SafeMap<CSSStyleDeclaration, string>();

function onInsert(call: () => unknown): unknown {
  inserted++;
  return call();
}

function onRewrite(call: () => unknown): unknown {
  rewritten++;
  return call();
}

/** Rules that were added to the top of a sheet are counted apart, as they show in its length. */
export function styleWrites(): string {
  if (held.size > MAX_HELD) inserted++;
  else
    held.forEach((text, style) => {
      if (style.cssText === text) return;
      held.set(style, style.cssText);
      rewritten++;
    });
  return `${inserted} ${rewritten}`;
}

export function hookStyles(): void {
  const classes = window as unknown as Record<string, { prototype: object } | undefined>;
  const hook = (owner: string, methods: string, setters = '', count = onRewrite): void => {
    const prototype = classes[owner]?.prototype ?? {};
    for (const name of methods.split(' ')) hookMethod(prototype, name, count);
    for (const name of setters.split(' ')) hookSetter(prototype, name, count);
  };
  hook('CSSStyleSheet', 'insertRule addRule', '', onInsert);
  hook('CSSStyleSheet', 'deleteRule removeRule replace replaceSync');
  hook('StyleSheet', '', 'disabled media');
  hook('CSSGroupingRule', 'insertRule deleteRule');
  hook('CSSStyleRule', 'insertRule deleteRule', 'selectorText style');
  hook('MediaList', 'appendMedium deleteMedium', 'mediaText');
  hook('CustomElementRegistry', 'define upgrade', '', onInsert);
  hook('CustomStateSet', 'add delete clear', '', onInsert);
  hookGetter(CSSStyleRule.prototype, 'style', (call) => {
    const style = call() as CSSStyleDeclaration;
    if (held.size <= MAX_HELD && !held.has(style)) held.set(style, style.cssText);
    return style;
  });
}
