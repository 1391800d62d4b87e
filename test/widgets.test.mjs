// Drives real widget libraries by the outline's numbers alone.

import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { numberOf, open, ROOT, refused } from './support/skiff.mjs';

/** Bundles a fixture and opens it. The fixture reads its variant from the address's hash. */
async function openWidget(t, fixture, variant = '') {
  const { outputFiles } = await build({
    entryPoints: { app: join(ROOT, 'test/widgets', fixture) },
    bundle: true,
    minify: true,
    jsx: 'automatic',
    outdir: 'unwritten',
    write: false,
  });
  const { page } = await open(t, {
    'index.html': `<!doctype html><link rel=stylesheet href=app.css><main></main>
      <script>history.replaceState(null, '', '#${variant}')</script><script src=app.js></script>`,
    'app.css': '',
    ...Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])),
  });
  const look = async () => (await page.look()).outline;
  return { page, look, outline: await look() };
}

test('a React form with react-select and react-datepicker', async (t) => {
  const { page, look, outline } = await openWidget(t, 'form.jsx');
  await page.type(numberOf(outline, 'Name'), 'Ada');

  const cities = await page.type(numberOf(outline, 'City'), 'Lon');
  assert.doesNotMatch(cities.diff, /Lisbon/);
  const city = await page.click(numberOf(cities.diff, 'London'));
  assert.match(city.diff, /^\+ \[\d+ combobox fill collapsed\]City = "London"$/m);

  const extras = await page.click(numberOf(outline, 'Extras'));
  await page.click(numberOf(extras.diff, 'Bike'));
  await refused(page.fill(numberOf(outline, 'Extras'), 'Kayak'), 'invalid_value');
  await page.fill(numberOf(outline, 'Extras'), 'Map');
  assert.match(await look(), /^Extras\nBike \[\d+ button\]Remove Bike Map \[\d+ button\]Remove Map$/m);

  const march = await page.click(numberOf(outline, 'Day'));
  assert.match(march.diff, /button selected\]Choose Tuesday, March 5th/);
  const april = await page.click(numberOf(march.diff, 'Next Month'));
  await refused(page.click(numberOf(march.diff, 'Choose Thursday, March 14th')), 'stale');
  assert.match(april.diff, /^\+ ## April 2030$/m);
  await page.click(numberOf(await look(), 'Choose Thursday, April 11th'));

  const { diff } = await page.click(numberOf(outline, 'Book'));
  assert.match(diff, /^\+ Booked Ada, London, Thu Apr 11 2030, Bike\+Map$/m);
});

test('a Quill editor', async (t) => {
  const { page, outline } = await openWidget(t, 'editor.js');
  const editor = numberOf(outline, 'Your story');
  const model = () => page.eval('quill.getContents().ops');

  assert.match((await page.type(editor, 'One\nTwo')).diff, /Your story = "One\\nTwo"/);
  assert.deepEqual(await model(), [{ insert: 'One\nTwo\n' }]);
  await page.fill(editor, 'Three\n\nFour');
  assert.deepEqual(await model(), [{ insert: 'Three\n\nFour\n' }]);

  await page.fill(editor, 'Title');
  await page.key('ControlOrMeta+a');
  assert.match((await page.click(numberOf(outline, 'bold'))).diff, /^\+ \[\d+ button on\]bold/m);
  const styles = await page.click(numberOf(outline, 'Normal'));
  await page.click(numberOf(styles.diff, 'Heading 2'));
  assert.deepEqual(await model(), [
    { insert: 'Title', attributes: { bold: true } },
    { insert: '\n', attributes: { header: 2 } },
  ]);
});

test('a CodeMirror editor ends with the text given, though it indents and closes brackets', async (t) => {
  const { page } = await openWidget(t, 'code.js');
  const [editor, model] = [{ name: 'Program' }, () => page.eval('view.state.doc.toString()')];
  const code = 'def f(xs):\n    if xs:\n        return [xs[0], "(a"]\n\nf([])';
  const long = Array.from({ length: 400 }, (_, i) => `x${i} = (${i},`).join('\n');
  for (const [how, text] of [
    ['fill', long],
    ['type', code],
    ['fill', ''],
    ['fill', code],
  ]) {
    const { value, message } = await page[how](editor, text);
    assert.deepEqual([await model(), value, message], [text, undefined, undefined]);
  }
  await page.key('ControlOrMeta+Home');
  await page.fill(editor, '\nif f:\n    pass', { append: true });
  assert.equal(await model(), `${code}\nif f:\n    pass`);
  assert.equal((await page.type(null, '; g(')).value, await model());
});

test('a ProseMirror editor is filled, added to, and typed into at the caret', async (t) => {
  const { page } = await openWidget(t, 'prose.js');
  const [editor, model] = [{ name: 'Letter' }, () => page.eval('view.state.doc.toString()')];
  await page.fill(editor, 'Dear Bo\n\nThanks');
  assert.equal(await model(), 'doc(paragraph("Dear Bo"), paragraph, paragraph("Thanks"))');
  await page.type(editor, 'One\nTwo');
  await page.fill(editor, ' and', { append: true });
  await page.type(null, ' ');
  await page.key('ControlOrMeta+b');
  assert.equal((await page.type(null, 'three')).message, undefined);
  assert.equal(await model(), 'doc(paragraph("One"), paragraph("Two and ", strong("three")))');
});

for (const variant of ['remove', 'recycle']) {
  test(`a react-window list whose rows ${variant}`, async (t) => {
    const { page, look, outline } = await openWidget(t, 'list.jsx', variant);
    const buttonOf = (text, order) => Number(text.match(new RegExp(`Order ${order} \\[(\\d+) button\\]Open$`, 'm'))[1]);
    const target = { index: Number(outline.match(/^\[(\d+) scroll 0%\]$/m)[1]) };

    await page.scroll({ target, deltaY: 30 });
    assert.equal(buttonOf(await look(), 3), buttonOf(outline, 3));
    const { diff } = await page.scroll({ target, deltaY: 570 });
    await refused(page.click(buttonOf(outline, 3)), 'stale');
    assert.match(await look(), /^Opened nothing\n\[\d+ scroll 1%\]$/m);
    assert.match((await page.click(buttonOf(diff, 23))).diff, /^\+ Opened 23$/m);
  });
}

for (const variant of ['html', 'mouse']) {
  test(`a SortableJS list with ${variant} dragging`, async (t) => {
    const { page, look, outline } = await openWidget(t, 'sortable.js', variant);
    const order = async () => (await look()).match(/(?<=\])\w+/g);
    assert((await page.drag(numberOf(outline, 'Wash'), numberOf(outline, 'Iron'))).changed);
    assert.deepEqual(await order(), ['Dry', 'Iron', 'Wash', 'Fold']);
    await page.drag(numberOf(outline, 'Fold'), numberOf(outline, 'Dry'));
    assert.deepEqual(await order(), ['Fold', 'Dry', 'Iron', 'Wash']);
  });
}

test('Shoelace components', async (t) => {
  const { page, look, outline } = await openWidget(t, 'shoelace.js');
  assert.deepEqual(outline.split('\n'), [
    '[1 form]',
    '[2 fill]Name',
    'As on your card',
    '[3 combobox fill collapsed readonly]Size',
    '[4 toggle off]Gift wrap',
    '[5 button]Order',
  ]);
  await page.type(2, 'Ada');
  assert.match((await page.fill(3, 'small')).diff, /Size = "Small"/);
  const sizes = await page.click(3);
  assert.match((await page.click(numberOf(sizes.diff, 'Large'))).diff, /Size = "Large"/);
  assert.match((await page.click(4)).diff, /^\+ \[4 toggle on\]Gift wrap$/m);
  const dialog = await page.click(5);
  assert.match(await look(), /^\[modal\]\n## Are you sure\?/);
  await refused(page.click(5, { timeoutMs: 1500 }), 'covered');
  assert.match((await page.click(numberOf(dialog.diff, 'Confirm'))).diff, /^\+ Ordered name=Ada&size=l&gift=on$/m);
});
