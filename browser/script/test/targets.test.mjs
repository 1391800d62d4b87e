import assert from 'node:assert/strict';
import { test } from 'node:test';
import { caseOf, load } from './support/model.mjs';

const { best, locatorFor, matchesFor } = await load('model/find.ts', 'model/locator.ts');

function found(words) {
  const reading = caseOf('records', 'commands').read();
  return best(matchesFor(words, reading.root, reading)).found.map(({ control }) => `${control.role} ${control.name}`);
}

test('a name finds the controls that start with it, where none has it whole', () => {
  assert.deepEqual(found({ name: 'copy' }), ['button Copy Ctrl+C']);
  assert.deepEqual(found({ name: 'Send' }), ['button Send']);
  assert.deepEqual(found({ name: 'Move' }), ['button Move up', 'button Move down']);
});

test('a name never ends inside a word or a figure', () => {
  for (const name of ['Cop', 'Seat 1']) assert.deepEqual(found({ name }), []);
});

test('a control inside another of the same name is the one match', () =>
  assert.equal(found({ name: 'Valve' }).length, 1));

test('a role is matched before a kind', () => {
  assert.deepEqual(found({ name: 'Import', role: 'button' }), ['button Import']);
  assert.equal(found({ name: 'Import' }).length, 2);
});

function anchorOf(name, hint = '') {
  const reading = caseOf('records', name).read();
  const { within } = locatorFor(reading.controls[0].box, hint, reading);
  return within.name ?? within.text;
}

test('a script anchors on what identifies a record, not on its price or description', () => {
  assert.equal(anchorOf('products'), 'Steel kettle');
  assert.equal(anchorOf('prices-first'), 'SKU 118');
  assert.equal(anchorOf('prices-first', '12.50'), 'SKU 118');
});

test("the caller's own words for a row are kept", () => assert.equal(anchorOf('orders', 'packing'), 'Packing'));
