import assert from 'node:assert/strict';
import { test } from 'node:test';
import { caseOf } from './support/model.mjs';

/** Whether a case's first control keeps its id when these texts change. */
function keepsId(name, changes, { control = 0, ...history } = {}) {
  const page = caseOf('records', name);
  const { id } = page.read().controls[control];
  return page.retext(changes).read(history).controls[control].id === id;
}

for (const [what, name, changes, history] of [
  ['its status changes', 'orders', { Packing: 'Delivered' }],
  ['a state that it shares changes', 'orders', { Open: 'Closed' }],
  ['its age changes', 'orders', { '2 min ago': 'just now' }],
  ['words change beside a control that names its row', 'files', { Syncing: 'Failed' }],
  ['a count changes beside a field', 'cells', { '[3]:': '[5]:' }],
  ['an arrow steps what stands beside it', 'steppers', { May: 'June' }],
  ['the age in its name changes', 'aged-name', { 'Saved 5 minutes ago': 'Saved an hour ago' }],
  ['words change beside a count that is in no list', 'counts', { 'notes.txt': 'plan.md' }, { control: 2 }],
  ['a pane shows other words', 'panes', { 'Drag a node': 'Import with a key' }, { control: 1 }],
  ['the pane that it opens shows other words', 'flyout', { Baltic: 'Aegean', Riga: 'Chios' }],
  ['its menu shows other words', 'row-menu', { 'Shelve it': 'Restock', Delete: 'Order' }],
  [
    'words change beside a link that another part of the page has too',
    'far-apart',
    { 'Add a cart': 'Mend the tax' },
    { control: 1 },
  ],
  ['a price changes', 'products', { '£24.00': '£19.00' }],
  ['its name is a clock', 'aged-name', { 'Wait 5 minutes': 'Wait 4 minutes' }, { control: 1, isTicking: () => true }],
])
  test(`a number stays when ${what}`, () => assert.equal(keepsId(name, changes, history), true));

for (const [what, name, changes, history] of [
  ['the row shows another name', 'orders', { Ann: 'Eve' }],
  ['the row shows another id', 'orders', { 1: '7' }],
  ['the rows move up', 'orders', { Ann: 'Bob', Bob: 'Cy' }],
  ['another letter has the same sender', 'letters', { 'Minutes of the spring meeting': 'Holiday' }],
  ['a control that names its row is renamed', 'files', { 'a.txt': 'c.txt' }],
  ['the only row shows another record', 'only-row', { Kettle: 'Mug' }],
  ['a figure in its name changes', 'aged-name', { 'Wait 5 minutes': 'Wait 9 minutes' }, { control: 1 }],
  ['a count is that of another record', 'quantities', { Mug: 'Tray' }, { control: 1 }],
  ['a row with a name of its own shows another record', 'slots', { Mug: 'Tray' }, { control: 1 }],
  ['the pane that holds it shows other words', 'flyout', { Baltic: 'Aegean', Riga: 'Chios' }, { control: 1 }],
  ['the row of its menu shows another record', 'row-menu', { Kettle: 'Mug' }, { control: 1 }],
  ['a list that is part of its row shows another name', 'listbox-in-row', { Ann: 'Eve' }],
  ['a row with classes of its own shows another record', 'striped', { Mug: 'Tray' }, { control: 1 }],
  ['a card shows another product', 'products', { 'Steel kettle': 'Tray' }],
])
  test(`a number goes stale when ${what}`, () => assert.equal(keepsId(name, changes, history), false));
