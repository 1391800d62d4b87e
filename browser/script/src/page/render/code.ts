// Renders a block of code, or the lines that an editor paints, letter for letter.

import type { Line } from '../../wire.gen.ts';
import { type Box, type Control, childBoxes, isBox, type Run } from '../model/box.ts';
import { contentText } from '../model/content.ts';
import { LineWriter } from './lines.ts';
import { linesIn } from './passage.ts';

export interface Code {
  lines: Line[];
  /** Longer than any run of backticks in the code, so that the code cannot end its own block. */
  fence: string;
  /** The controls inside it that have a name. */
  controls: Control[];
}

/** A column of line numbers, which is no part of the code. */
function isGutter(box: Box): boolean {
  const rows = childBoxes(box).filter((row) => row.chars > 0);
  if (rows.length === 0 || box.chars > 6 * rows.length || rows.some((row) => row.placed !== 'absolute')) return false;
  const figures = rows.map((row) => Number(contentText(row)));
  return (rows.length > 1 || figures[0] === 1) && figures.every((figure, i) => figure === (figures[0] ?? 0) + i);
}

export function codeIn(block: Box, ignores: (part: Box | Run) => boolean): Code {
  const out = new LineWriter();
  const controls: Control[] = [];
  out.kind = 'code';
  let hasGutter = false;
  const write = (box: Box, isIgnored: boolean): void => {
    for (const child of box.children) {
      const ignored = isIgnored || ignores(child);
      if (!isBox(child)) {
        const isLayout = !child.verbatim && /^[ \n\t]*$/.test(child.text) && child.text.includes('\n');
        if (!child.unseen && !isLayout) out.text(child.text, { verbatim: true, code: true }, !ignored);
      } else if (child.tag === 'br') out.end(true);
      else if (!hasGutter && block.tag !== 'pre' && isGutter(child)) hasGutter = true;
      else {
        if (child.control?.name && !(child.control.hinted && child.chars > 0)) controls.push(child.control);
        const isLine = child.layout !== 'inline' && (child.layout !== 'spaced' || child.placed !== '');
        // An editor draws an empty line as a row with nothing in it.
        const isBlank =
          isLine && child.chars === 0 && child.layout === 'block' && box.chars > 0 && out.lines.length > 0;
        const count = out.lines.length;
        if (isLine) out.end();
        write(child, ignored);
        if (isLine) out.end(isBlank && out.lines.length === count && child.placed === 'absolute');
      }
    }
  };
  write(block, false);
  out.end();
  const lines = linesIn(out.lines);
  const textOf = ({ spans }: Line): string => spans.map(({ text }) => text).join('');
  while (lines.length > 0 && textOf(lines.at(-1) as Line) === '') lines.pop();
  const runs = lines.flatMap((line) => textOf(line).match(/`{3,}/g) ?? []);
  return { lines, fence: '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), 3)), controls };
}
