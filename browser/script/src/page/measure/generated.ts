// Text that a style sheet adds to an element.

import { attributeOf } from './dom.ts';

const PART = /url\(".*?"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)[^)]*\)|\//g;
const LITERAL = /^(|none|normal|"[^"]*")$/;
/** Other glyphs and separators are decoration. */
const TELLING = /\p{L}|\p{N}|[\p{Sc}✓✔✗✘]|^\s*[-+−]\s*$/u;

function textOf(content: string, element?: Element): string {
  let text = '';
  for (const [part, quoted, attribute] of content.matchAll(PART)) {
    // What follows a slash is for screen readers.
    if (part === '/') break;
    const own = quoted?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1');
    text += (attribute && element ? attributeOf(element, attribute) : own) ?? '';
  }
  return text;
}

/** Whether a rule's `content` may come to words. Only a literal can be known not to. */
export const mayTell = (content: string): boolean => !LITERAL.test(content) || TELLING.test(textOf(content));

/** `isAlone` says that the element has nothing else to show. */
export function generatedText(element: Element, pseudo: '::before' | '::after', isAlone: boolean): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || content === '""') return '';
  const text = textOf(content, element);
  if (!TELLING.test(text)) return '';
  const isShown = style.display !== 'none' && style.visibility === 'visible' && style.opacity !== '0';
  if (!isShown || style.fontSize === '0px') return '';
  // An icon font may draw its picture for a single character. Unlike a font for text, it has no fallback.
  const isOwnFont = style.fontFamily !== getComputedStyle(element.parentElement ?? element).fontFamily;
  if (text.trim().length === 1 && isOwnFont && !/,|monospace|serif/.test(style.fontFamily)) return '';
  // What is placed apart from other content is a tooltip, or is kept off the screen.
  return isAlone || !/^(absolute|fixed)$/.test(style.position) ? ` ${text} ` : '';
}
