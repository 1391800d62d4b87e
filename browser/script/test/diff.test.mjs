import assert from 'node:assert/strict';
import { test } from 'node:test';
import { caseOf, load, print } from './support/model.mjs';

const { difference, render } = await load('render/difference.ts', 'render/outline.ts');

function differ(name, changes, ignores) {
  const page = caseOf('records', name);
  const readings = [page.read(), page.retext(changes).read()];
  return difference(...readings.map((reading) => render(reading, { format: 'outline', ignores })));
}

test('only the stretch that differs is kept', () => {
  const { before, after } = differ('products', { 'Holds a pint': 'Sold out' });
  assert.deepEqual([print(before), print(after)], ['Holds a pint', 'Sold out']);
  assert.deepEqual(differ('products', {}), { before: [], after: [] });
});

test('what changes by itself is left out of the key, and stays in the line', () => {
  const { before, after } = differ('orders', { Packing: 'Packed' }, ({ text }) => text?.startsWith('Pack'));
  assert.equal(before[0].key, after[0].key);
  assert.match(print(after), /Packed/);
});

test('a new number alone is a difference, under the same key', () => {
  const { before, after } = differ('products', { 'Steel kettle': 'Tray' });
  assert.equal(before.at(-1).key, after.at(-1).key);
  assert.deepEqual([print(before.slice(-1)), print(after.slice(-1))], ['£24.00 [1 button]Add', '£24.00 [3 button]Add']);
});

test('a row of which only the bars are left is not compared, and a dash of the page is', () => {
  const row = differ('orders', { Packing: 'Packed' }, (part) => part.text !== undefined || part.control !== undefined);
  assert.deepEqual([row.before[0].key, row.after[0].key], ['', '']);
  assert.equal(differ('products', { 'Holds a pint': '-' }).after[0].key, '-');
});

test('a group that both sides share is not opened, and one line of it keeps the changes around it apart', () => {
  const lines = (...texts) => texts.map((text) => ({ spans: [{ text }], key: text }));
  const shared = [lines('Kettle', 'Teapot'), ...lines('Cup')];
  const { before, after } = difference(
    [lines('Old top'), [shared, ...lines('Old end')]],
    [[lines('Top')], [shared, ...lines('End')]],
  );
  assert.deepEqual([print(before), print(after)], ['Old top\nKettle\nOld end', 'Top\nKettle\nEnd']);
  assert.deepEqual(difference([shared], lines('Kettle', 'Teapot', 'Cup')), { before: [], after: [] });
});
