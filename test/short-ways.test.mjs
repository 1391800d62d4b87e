// The short ways that a reading takes through plain content leave out nothing that a thorough one has.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './support/site.mjs';
import { ENGINES, start } from './support/skiff.mjs';

/** So many candidates come first that the sheets are gone over, and only what they name is asked for its generated text. */
const CROWD = '<span class=word>tea </span>'.repeat(60);
const item = (name) => `<p><span class=${name}>${name}</span>`;
const SAYS = `{ content: 'Hot' }`;

const GENERATED = {
  plain: `.plain::before ${SAYS}`,
  legacy: `.legacy:before ${SAYS}`,
  listed: `.other::after, p > .listed::before ${SAYS}`,
  nested: `p { .nested { &::before ${SAYS} } }`,
  conditional: `.conditional::before { @media screen { content: 'Hot' } }`,
  layered: `@layer base { @supports (color: red) { .layered::before ${SAYS} } }`,
  variable: `.variable::before { --word: 'Hot'; content: var(--word) }`,
  joined: `.joined::before { content: '' 'Hot' }`,
  scoped: `@scope (p) { :scope > .scoped::before ${SAYS} }`,
  prefixed: `@namespace page 'http://www.w3.org/1999/xhtml'; page|span.prefixed::before ${SAYS}`,
  animated: `@keyframes say { from, to ${SAYS} } .animated::before { content: ''; animation: say 1s paused }`,
};

const SHADOWED = `<div><template shadowrootmode=open><style>:host::before, ::slotted(*)::before, .inner::before ${SAYS}</style>
  <span class=inner>inner</span> <slot></slot></template><span class=slotted>slotted</span></div>`;

/** Each differs from plain content in one respect. */
const NEARLY_PLAIN = `<style>.faint { opacity: 0 } .unseen { visibility: hidden } .shrunk { transform: scale(0) }
  .masked { clip-path: inset(50%) } .shut { overflow: hidden; height: 0 } .skipped { content-visibility: hidden }
  .away { position: relative; left: -9999px } .row { display: flex } .gone { text-decoration: line-through }
  .tiny { font-size: 0 } .clear { color: transparent } .kept { white-space: pre-wrap } .hand { cursor: pointer }</style>
  ${CROWD}${'faint unseen shrunk masked shut skipped away gone tiny clear kept'
    .split(' ')
    .map((name) => `<div class=${name}>${name}\n <a href=/${name}>link</a></div>`)
    .join('')}
  <div class=row><div>Left<div>below</div></div><div>Right</div></div>
  <p class=hand>Press <b>me</b><p inert><a href=/inert>Inert</a><p><a href=/here aria-current=page>Here</a>
  <p><a href=/faded><span class=faint>Faded name</span></a> <a href=/titled title=Title>\ue000</a> <a href=/spaced> Spaced </a>
  <table><tr><td><a href=/bar>A | B</a></table>Before<h2 style="display: inline">Run-in</h2>`;

/** Each ¶ is where an author may indent. The words around a block that a name or a cell leaves out must stay apart. */
const INDENTED = `<!doctype html><style>.tools { visibility: hidden } td:hover .tools { visibility: visible }</style>
  <div role=tab>¶<b>Draft</b><div role=button>Close</div>¶<b>saved</b></div>
  <table><tr>¶<th>Name¶<th>Size¶<tr>¶<td>¶<b>Ada</b><div class=tools><button>Edit</button></div>¶<b>Byron</b>¶<td>1</table>
  <a href=/save><b>Save</b><img alt=Disk aria-hidden=true style=display:block>¶<b>now</b></a>
  <pre><div>one</div>  <b>two</b></pre><p><b>Tea</b> <b>pot</b>`;

for (const engine of ENGINES) {
  test(`generated text is found wherever its rule stands, on ${engine}`, async (t) => {
    const files = { 'foreign.css': `.foreign::before ${SAYS}`, 'imported.css': `.imported::before ${SAYS}` };
    const heads = {
      ...Object.fromEntries(Object.entries(GENERATED).map(([name, rule]) => [name, `<style>${rule}</style>`])),
      imported: `<style>@import 'imported.css';</style>`,
      foreign: '<link rel=stylesheet href={{OTHER}}/foreign.css>',
    };
    for (const [name, head] of Object.entries(heads))
      files[`${name}.html`] = `<!doctype html>${head}${CROWD}${item(name)}`;
    const { url } = await serve(t, { ...files, 'index.html': `<!doctype html>${CROWD}${SHADOWED}` });
    const page = await (await start({ env: { WEBSKIFF_ENGINE: engine } })).open(`${url}/`);
    assert.match((await page.look()).outline, /Hot inner Hot slotted$/);
    for (const name of Object.keys(heads)) {
      await page.open(`${url}/${name}.html`);
      assert.equal((await page.look()).outline.split('\n').at(-1), `Hot ${name}`);
    }
  });

  test(`content that is nearly plain reads as a thorough reading has it, on ${engine}`, async (t) => {
    const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1', WEBSKIFF_ENGINE: engine } });
    const page = await skiff.open(`${(await serve(t, { 'index.html': `<!doctype html>${NEARLY_PLAIN}` })).url}/`);
    const { outline } = await page.look();
    assert.doesNotMatch(outline, /faint|unseen|shrunk|masked|shut|skipped|away|tiny|clear/);
    assert.match(outline, /Before\n## Run-in$/);
    assert.match(outline, /~~gone.*\nkept\n.*\[\d+ button\]Press me\n\[\d+ disabled\]Inert\n\[\d+ current\]Here/s);
  });

  test(`markup reads the same with and without indentation, on ${engine}`, async (t) => {
    const files = { 'index.html': INDENTED.replaceAll('¶', ''), 'indented.html': INDENTED.replaceAll('¶', '\n\t ') };
    const { url } = await serve(t, files);
    const skiff = await start({ env: { WEBSKIFF_ENGINE: engine } });
    const outlines = [];
    for (const name of Object.keys(files)) {
      const page = await skiff.open(`${url}/${name}`);
      outlines.push((await page.look()).outline);
      const { actions } = await page.snapshot();
      assert.deepEqual([actions[0].text, actions.at(-1).text], ['Draft saved', 'Save now']);
      assert.equal((await page.extract({ csv: true })).csv, 'Name,Size\nAda Byron,1\n');
    }
    assert.equal(outlines[0], outlines[1]);
    assert.match(outlines[0], /\none\n {2}two\n```\nTea pot$/);
  });
}
