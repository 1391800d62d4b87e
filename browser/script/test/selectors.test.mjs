import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './support/model.mjs';

const { Dependencies } = await load('measure/selectors.ts');

const lists = (map) => Object.fromEntries([...map].map(([trait, selectors]) => [trait, [...selectors]]));
const of = (selector) => new Dependencies([selector]);

test('a state is tied to the element that has it, not to what it styles', () => {
  assert.deepEqual(lists(of('ul > li.row:hover .tools').own), { hover: ['ul > li.row'] });
  assert.deepEqual(lists(of('a:not(:focus), :is(b:active)').own), { focus: ['a'], active: [':is(b)'] });
});

test('a state before a sibling combinator reaches the later siblings', () => {
  const found = of('input:checked ~ .panel');
  assert.deepEqual(lists(found.siblings), { state: ['input'] });
  assert.deepEqual(lists(of('input:checked .panel').siblings), {});
});

test('a chain of siblings says what it asks, what it restyles, and how far on', () => {
  assert.deepEqual(of('nav .on + i + a.item b').chains, [{ asked: '.on,i,', subject: 'nav  a.item', reach: 2 }]);
  assert.deepEqual(of('p:not([open] ~ .more)').chains, [{ asked: '[open],', subject: '.more', reach: Infinity }]);
  assert.equal(of(':is(.a ~ .b) + .c').chains.at(-1).reach, Infinity);
  assert.equal(of('.on ~ svg|g[lang|=en]').chains[0].subject, '[lang|=en]');
  assert.deepEqual(of('.on > a, .on b').chains, []);
});

test('a nested rule is tied to what its outer rule matches', () => {
  assert.deepEqual(lists(of(':is(.tab, nav a:focus):hover').own).hover, [':is(.tab,nav  a)']);
  assert.deepEqual(lists(of('.tip:is(:where(.group):hover *)').own), { hover: [':is(.group)'] });
  assert.deepEqual(lists(of(':not(.tab):is(a, :focus):hover').own).hover, ['*']);
});

test('a scrollbar or the button of a file field restyles nothing that is read, and generated text does', () => {
  assert.deepEqual(lists(of('::file-selector-button:hover, :hover::-webkit-scrollbar, a:hover::after').own), {
    hover: ['a'],
  });
});

test('what follows from attributes alone depends on nothing', () => {
  for (const selector of ['a:link::before', '[title=":hover"]', '.sm\\:hover'])
    assert.deepEqual(lists(of(selector).own), {}, selector);
});

test(':has() becomes a probe, and what cannot be followed says so', () => {
  assert.deepEqual([...of('main .card:has(> img) h2').probes], ['main  .card:has(> img)']);
  assert.equal(of('li:nth-child(2 of .new)').isOpaque, true);
  assert.equal(of('li:nth-child(2)').isOpaque, false);
});
