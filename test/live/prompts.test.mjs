import assert from 'node:assert/strict';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/skiff.mjs';
import { row, watch } from './person.mjs';

const SELECT = `<select aria-label=Plan ${row(1)} onchange="top.postMessage(value, '*')"><option>Free
  <optgroup label=Paid><option>Team &lt;b&gt;<option disabled>Sold out<option value=big>Large</optgroup><option hidden>Secret</select>`;
const HEAR = '<script>onmessage = ({ data }) => log.push(data)</script>';

test("a select's options are offered, and a click beside them reaches nothing", async (t) => {
  const { person, logs } = await watch(
    t,
    `${HEAR}<div onmousedown="event.stopPropagation()">${SELECT}</div><button ${row(2)} onclick="log.push('deleted')">Delete</button>
     <button style="position: absolute; left: 800px; top: 200px; height: 50px" onclick="log.push('far')">Far away</button>
     <iframe src="{{OTHER}}/inner" style="position: absolute; left: 0; top: 300px; width: 500px; height: 200px; border: 0"></iframe>
     <select ${row(6)} onmousedown="log.push('own menu'); return false"><option>Custom</select>`,
    { files: { inner: SELECT } },
  );
  await person.click(250, 125);
  await person.reads(/^Free\s+Paid\s+Team <b>\s+Sold out\s+Large$/, '#backdrop');
  await person.inspect('select');
  await person.click('Large');
  await logs('big');

  await person.click(250, 125);
  await person.focusIs('Large');
  await person.click(820, 225);
  await person.has('backdrop.hidden', true);
  // The select has kept the keyboard.
  await person.press(' ');
  await person.focusIs('Large');
  await person.press('ArrowUp', 'Enter');
  await logs('Team <b>');

  await person.click(250, 425);
  await person.focusIs('Free');
  await person.press('l', 'Enter');
  await logs('big');
  await person.click(250, 625);
  await person.click(250, 225);
  await logs('own menu', 'deleted');
});

test('dates, colours and suggestions are offered too, and a form says why it was not sent', async (t) => {
  const { person, logs } = await watch(
    t,
    `<body onchange="log.push(event.target.value)"><input type=date id=day value=2031-03-09 aria-label=Day ${row(1)}>
     <input type=color id=tint aria-label=Tint ${row(2)}><button ${row(3)} onclick="day.showPicker()">Calendar</button>
     <form><input list=towns required aria-label=Town ${row(4)}></form><datalist id=towns><option>Oslo<option>Rome</datalist>`,
  );
  const set = async (name, value, expected = value) => {
    await person.focusIs(name);
    await person.eval(`backdrop.querySelector('input').value = '${value}'`);
    await person.click('Set');
    await logs(expected);
  };
  person.focusIs = (name) => person.has('document.activeElement.labels?.[0]?.innerText', name);
  await person.click(390, 125);
  await person.has('document.activeElement.value', '2031-03-09');
  await person.inspect('date');
  await set('Day', '2031-04-01');
  await person.click(250, 225);
  await set('Tint', '#12ab34');
  await person.click(250, 325);
  await set('Day', '2032-01-02');
  await person.click(200, 425);
  await person.reads(/^Oslo\s+Rome$/, '#backdrop');
  await person.press('Enter');
  await person.reads(/^Town: \w/, '#notice');
  await person.press('r', 'ArrowDown');
  await person.reads(/^Rome$/, '#backdrop');
  await person.press('Enter');
  await logs('Rome');
});

test('dialogs in a row are each shown, and each gets its own answer', async (t) => {
  const { person, logs } = await watch(
    t,
    `<button ${row(1)} onclick="log.push(confirm('Keep <i>it</i>?'), confirm('Delete all?'), prompt('Why?', 'no reason'), alert('Same') ?? alert('Same') ?? 'end')">Ask</button>
     <button ${row(2)} onmousedown="alert('Early')" onmouseup="log.push('up')">Press</button>`,
  );
  await person.click(250, 125);
  await person.reads(/Keep <i>it<\/i>\?/, '#backdrop');
  await person.inspect('dialog');
  const ok = await person.control('OK');
  await person.click('OK');
  await person.reads(/Delete all\?/, '#backdrop');
  // The second half of a double click.
  for (const type of ['mousePressed', 'mouseReleased']) await person.mouse(type, ok, 2);
  await person.press('Escape');
  await person.focusIs('Answer');
  await person.press(...'old', 'Enter');
  for (const _ of ['first', 'second']) {
    await person.focusIs('OK');
    await person.press('Enter');
  }
  await logs(true, false, 'old', 'end');
  await person.click(250, 225);
  await person.reads(/Early/, '#backdrop');
  await person.click('OK');
  await logs('up');
});

test('a dialog that the agent answers goes from the view', async (t) => {
  const { page, person } = await watch(t, `<button onclick="confirm('Sure?')">Ask</button>`);
  await page.click({ name: 'Ask' });
  await person.reads(/Sure\?/, '#backdrop');
  await page.dialog(true);
  await person.has('backdrop.hidden', true);
});

test('a page that asks for HTTP authentication gets it from the person', async (t) => {
  const guarded = (request, response) => {
    if (request.headers.authorization === `Basic ${btoa('ada:open sesame')}`) {
      response.writeHead(200, { 'Content-Type': 'text/html' }).end('<title>Inside</title>Hello open sesame');
    } else response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="Staff"' }).end();
  };
  const { page, person, site } = await watch(t, `<a href=/staff ${row(1)}>Staff</a>`, { files: { staff: guarded } });
  await person.click(120, 110);
  await person.reads(new RegExp(`Sign in to ${site.url}`));
  await person.press(...'ada', 'Tab', ...'wrong one', 'Enter');
  await person.reads(/not accepted/);
  await person.inspect('login');
  await person.press(...'ada', 'Tab', ...'open sesame', 'Enter');
  await person.titled('Inside');
  assert.doesNotMatch((await page.text()).content, /sesame/);
});

test('a page that asks for files gets them from the person', async (t) => {
  const { page, person, logs } = await watch(
    t,
    `<button ${row(1)} onclick="field.click()">Attach</button><input id=field type=file multiple hidden oncancel="log.push('cancelled')"
       onchange="for (const file of files) file.text().then((text) => (log[[...files].indexOf(file)] = file.name + ':' + text))">`,
  );
  const [letter, empty, huge] = ['résumé 1.txt', 'empty.txt', 'huge.bin'].map((name) => join(scratch(), name));
  for (const [path, text] of [
    [letter, 'Dear all'],
    [empty, ''],
    [huge, ''],
  ])
    writeFileSync(path, text);
  truncateSync(huge, 33 * 2 ** 20);
  await person.click(250, 125);
  await person.reads(/asks for files/);
  await person.inspect('files');
  await person.chooseFiles(huge);
  await person.reads(/more than the 32 MiB/);
  await person.click('Cancel');
  await logs('cancelled');
  await person.click(250, 125);
  await person.reads(/asks for files/);
  await person.chooseFiles(letter, empty);
  await logs('résumé 1.txt:Dear all', 'empty.txt:');
  // A chooser that the agent opens is the agent's.
  assert.match((await page.click({ name: 'Attach' })).message, /chooser, which was dismissed/);
});
