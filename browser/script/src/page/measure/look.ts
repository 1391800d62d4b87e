// Says how an element's style has its own text read.

import type { Box, Run } from '../model/box.ts';
import type { Context } from './context.ts';

export type Look = Pick<Run, 'verbatim' | 'code' | 'unseen'> | false;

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
