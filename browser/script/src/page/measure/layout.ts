// Says how a box stands among its neighbours.

import type { Box } from '../model/box.ts';

const CELLS = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);

export function layoutOf({ tag, role, placed }: Box, display: string, inRow: boolean): Box['layout'] {
  if (tag === 'tr' || role === 'row' || (display === 'table-row' && tag !== 'li')) return 'row';
  if (tag === 'td' || tag === 'th' || display === 'table-cell' || CELLS.has(role)) return 'cell';
  if (tag === 'text') return 'spaced';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'inline';
  return inRow || placed === 'absolute' || display === 'none' || display.startsWith('inline') ? 'spaced' : 'block';
}
