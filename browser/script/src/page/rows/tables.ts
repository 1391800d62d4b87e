// Reads tables and ARIA grids as rows, with their spanning cells spread out.

import type { SheetColumn } from '../../wire.gen.ts';
import { type Box, childBoxes, enclosing, isBox, visit } from '../model/box.ts';
import { ownText } from '../model/content.ts';
import { tidy } from '../model/text.ts';
import { type Collection, cellOf, counted, textOf, weightOf } from './cells.ts';

/** HTML's own limit on a span. */
const MAX_COLUMNS = 1000;
/** A table is surer to be data than a list is. */
const TABLE_WEIGHT = 3;

const isTable = ({ role, tag }: Box): boolean => /^(grid|treegrid|table)$/.test(role) || tag === 'table';

/** The cell at each place of a row. One that spans is at several. */
type Slots = (Box | undefined)[];

function cellsIn(row: Box): Box[] {
  const cells: Box[] = [];
  visit(row, (child) => isBox(child) && (child.layout !== 'cell' || !cells.push(child)));
  return cells;
}

function spread(rows: Box[]): Slots[] {
  const grid: Slots[] = rows.map(() => []);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const cell of cellsIn(row)) {
      const {
        colspan,
        rowspan,
        'aria-colindex': index,
        'aria-colspan': across,
        'aria-rowspan': down,
      } = cell.attributes;
      if (counted(index) > 0) x = counted(index) - 1;
      else while (grid[y]?.[x]) x++;
      const end = Math.min(x + (counted(colspan ?? across) || 1), MAX_COLUMNS);
      const last = rowspan === '0' ? rows.length : y + (counted(rowspan ?? down) || 1);
      // No cell reaches out of its group of rows.
      for (let below = y; below < last && rows[below]?.parent === row.parent; below++)
        for (let at = x; at < end; at++) (grid[below] as Slots)[at] ??= cell;
      x = end;
    }
  }
  return grid;
}

const headsColumn = ({ tag, role, attributes }: Box): boolean =>
  role === 'columnheader' || (tag === 'th' && role !== 'rowheader' && !attributes.scope?.startsWith('row'));

function isHeader(row: Box): boolean {
  const cells = cellsIn(row);
  return (
    row.parent?.tag === 'thead' ||
    (cells.some(headsColumn) && cells.every((cell) => headsColumn(cell) || textOf(cell, false) === ''))
  );
}

const isBanner = (slots: Slots): boolean => slots.length > 1 && new Set(slots).size === 1;

/** A column is named by each header above it, but for a title that is above them all. */
function namesOf(header: Slots[], width: number): string[] {
  const titled = header.filter((slots) => !isBanner(slots) || slots.length < width);
  const nameOf = (cell: Box): string =>
    cell.chars > 0 ? textOf(cell, false) : ownText(cell) || tidy(cell.attributes['aria-label']);
  return Array.from({ length: width }, (_, x) =>
    [...new Set(titled.flatMap((slots) => (slots[x] && nameOf(slots[x])) || []))].join(' / '),
  );
}

function read(box: Box, allRows: Box[]): Collection {
  const rows = allRows.filter((row) => row.attributes['aria-hidden'] !== 'true' && childBoxes(row).length > 0);
  const grid = spread(rows);
  const width = grid.reduce((most, slots) => Math.max(most, slots.length), 0);
  // A title may be an ordinary cell, above the header.
  const titles = isBanner(grid[0] ?? []) && rows[1] && isHeader(rows[1]) ? 1 : 0;
  let body = titles;
  while (body < rows.length && isHeader(rows[body] as Box)) body++;
  // The title of the first group of rows is no more a header than those of the others.
  while (body > titles + 1 && isBanner(grid[body - 1] as Slots) && rows[body - 1]?.parent?.tag !== 'thead') body--;
  const names = namesOf(grid.slice(0, body), width);
  const columns: SheetColumn[] = names.flatMap((name, x) =>
    grid.some((slots) => slots[x]) ? { key: `${x}`, name, position: x } : [],
  );
  const items = rows.slice(body).flatMap((row, y) => {
    const slots = grid[body + y] as Slots;
    if (body > 0 && isHeader(row) && namesOf([slots], width).join() === names.join()) return [];
    const cells = slots.flatMap((cell, x) => (cell ? cellOf(cell, `${x}`) : []));
    const index = counted(row.attributes['aria-rowindex']) || undefined;
    return { box: row, cells: cells.filter(({ text }) => text !== ''), index };
  });
  return {
    box,
    kind: `table ${names.join('|')}`,
    isList: false,
    columns,
    items,
    weight:
      TABLE_WEIGHT *
      (body + items.reduce((sum, { cells }) => cells.reduce((all, cell) => all + weightOf(cell), sum), 0)),
    rowCount: Math.max(0, counted(box.attributes['aria-rowcount']) - body),
    columnCount: Math.min(counted(box.attributes['aria-colcount']), MAX_COLUMNS),
  };
}

/** The tables in a box, in reading order. One that only lays out others is left out. */
export function tablesIn(scope: Box): Collection[] {
  const rowsOf = new Map<Box, Box[]>();
  const holders = new Map<Box, number>();
  visit(scope, (row) => {
    if (!isBox(row) || row.layout !== 'row') return;
    const table = enclosing(row.parent, (at) => isTable(at) || at.layout === 'cell');
    const owner = table && isTable(table) ? table : (row.parent as Box);
    if (!rowsOf.get(owner)?.push(row)) rowsOf.set(owner, [row]);
  });
  for (const table of rowsOf.keys()) {
    const outer = enclosing(table.parent, (at) => rowsOf.has(at));
    if (outer) holders.set(outer, Math.max(holders.get(outer) ?? 0, table.chars));
  }
  const found: Collection[] = [];
  let before: { table: Collection; rows: Box[] } | undefined;
  for (const [box, rows] of rowsOf) {
    const isLayout = /^(presentation|none)$/.test(box.role) || 2 * (holders.get(box) ?? 0) > box.chars;
    if (isLayout && !rows.some(isHeader)) continue;
    let table = read(box, rows);
    // To keep a header in place while the rows scroll, it is given a table of its own.
    if (before?.table.items.length === 0 && table.columns.every(({ name }) => name === '')) {
      if (Math.abs(before.table.columns.length - table.columns.length) <= 1) {
        found.pop();
        table = read(box, [...before.rows, ...rows]);
      }
    }
    found.push(table);
    before = { table, rows };
  }
  return found;
}
