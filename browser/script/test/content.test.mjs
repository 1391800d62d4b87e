import assert from 'node:assert/strict';
import { test } from 'node:test';
import { caseOf, load, testOutlines } from './support/model.mjs';

const { render } = await load('render/outline.ts');

testOutlines('content', {
  'menu-in-a-flat-wrapper': ['- Oat', '- Soy'],
  'dialog-in-a-wrapper-off-the-screen': 'Sure?',
  'content-off-the-screen': 'Shown',
  'content-out-of-a-speck': 'Toast',
  'generated-signs': '| 7 | + | added |',
  'generated-words': 'Note: Mind the gap',
  'generated-decoration': 'Home Terms',
  struck: '~~was £9~~ £7',
  'block-of-code': ['````', 'a[0] = `x`', '', '  see(f)', '```', '````', '[1]f'],
  'code-in-a-line': 'Use `m[2]` here',
  'canvas-fallback': ['- May: 4', '- June'],
  'embedded-document': '(embedded document: data:application/x-plan,1)',
  'pictures-in-cells': '| Wifi | (image: check) | (image: Paid) |',
  'pinned-columns': [
    '| A1 | Nut | 4 |',
    '| A2 | Bolt | 9 |',
    '[cut: 900 rows in all; scroll for those that are not drawn]',
  ],
  'whole-grid': '| Only |',
  'moved-rows': ['First', 'Second'],
  'reversed-rows': ['Oldest', 'Newest'],
  'sticky-row': ['[1 scroll 100%]', 'Head', 'One', 'Two', 'Three'],
  'virtual-list': ['[1 scroll 0%]', 'r0', 'r1', 'r2', 'r3', '[cut: scroll for the rows that are not drawn]'],
  'long-list': ['[1 scroll 0%]', 'r0', 'r1', 'r2', 'r3', 'r4'],
});

test('bars and dashes travel as spans of their own', () => {
  const firstLine = (name) =>
    render(caseOf('content', name).read(), { format: 'outline' })[0].spans.map(
      ({ kind, text }) => `${kind ?? ''}:${text}`,
    );
  assert.deepEqual(firstLine('generated-signs'), ['bar:| ', ':7', 'bar: | ', ':+', 'bar: | ', ':added', 'bar: |']);
  assert.deepEqual(firstLine('menu-in-a-flat-wrapper'), ['bullet:- ', ':Oat']);
});
