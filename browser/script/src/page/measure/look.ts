// Says how an element's style has its own text read.

import { type Box, breaksLine, isBox, type Run } from '../model/box.ts';
import type { Context } from './context.ts';

export type Look = Pick<Run, 'verbatim' | 'code' | 'unseen'> | false;

const BLANK = /^[\n\t ]*$/;

/** False where an element's own text counts for nothing. */
export function lookOfText(box: Box, style: CSSStyleDeclaration, context: Context): Look {
  const isSpoken =
    !box.visible && (context.undrawn === 'masked' || !!context.clip.spoken) && style.visibility === 'visible';
  if (style.fontSize === '0px' || (!box.visible && !isSpoken)) return false;
  const { whiteSpace } = style;
  const verbatim = whiteSpace.startsWith('pre') || whiteSpace.startsWith('break-spaces');
  const code = context.code || (verbatim && style.fontFamily.includes('monospace'));
  return { verbatim, code, unseen: isSpoken || box.onHover };
}

/** Whether a box's next text only indents the markup, at its start or after a block of words. Each pass would pay for it. */
export function isIndentation(node: Text, text: string, box: Box): boolean {
  const { children } = box;
  const before = children.length > 0 ? (children[children.length - 1] as Box | Run) : box;
  if (!isBox(before) || !breaksLine(before) || !BLANK.test(text)) return false;
  return before === box ? node.nextSibling !== null : before.chars > 0;
}
