// page.fillForm: several fields, one outcome.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';
import { refused } from './support/skiff.mjs';

const fields = (values) => Object.entries(values).map(([name, text]) => ({ target: { name }, text }));

const BOOKING = `<form onsubmit="log.push(String(new URLSearchParams(new FormData(this)))); return false">
  <label>Guest <input name=guest></label>
  <label>Passphrase <input name=pass type=password></label>
  <label>Phone <input name=phone oninput="value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')"></label>
  <label>Land <select name=land onchange="setTimeout(() => more.hidden = false, 50)"><option>Peru<option>Chad</select></label>
  <label id=more hidden>Town <input name=town></label>
  <label><input type=checkbox name=cot> Cot</label>
  <label>Desk <input name=desk disabled></label>
  <label>Language <select onchange="location = 'next.html'"><option>en<option>fr</select></label>
  <button>Book</button></form>`;

test('a form is filled in order and sent, and is recorded step by step without its password', async (t) => {
  const { page, logged } = await stage(t, BOOKING);
  const given = { Guest: 'Ada', Passphrase: 'correct horse', Phone: '5551234', Land: 'Chad', Town: 'Mao', Cot: 'yes' };
  const { diff, message } = await page.fillForm(fields(given), { submit: true });
  await logged('guest=Ada&pass=correct+horse&phone=555-1234&land=Chad&town=Mao&cot=on');
  assert.match(diff, /Guest = "Ada".*Town = "Mao"/s);
  assert.match(message, /Phone.*reformatted/);
  const { script } = await page.script();
  assert.deepEqual(script.match(/(?<=page\.)(fill|click|submit)/g), [...Array(5).fill('fill'), 'click', 'submit']);
  assert.doesNotMatch(script, /horse/);
});

test('a form stops at a refusal or a new page, says what was set, and is not sent', async (t) => {
  const { page, logged } = await stage(t, BOOKING, { 'next.html': '<label>Guest <input id=guest></label>' });
  const stopped = await refused(
    page.fillForm(fields({ Guest: 'Bo', Desk: '7', Cot: 'on' }), { submit: true }),
    'disabled',
  );
  assert.match(stopped.message, /Set 1 of 3 fields: \[\d+ fill\]Guest.* not sent/);
  assert.match(stopped.diff, /Guest = "Bo"/);
  assert.match((await refused(page.fillForm(fields({ Cot: 'two' })), 'invalid_value')).message, /true or false/);
  assert.equal(await page.eval('document.forms[0].cot.checked'), false);
  await logged();
  await refused(page.fillForm(fields({ Language: 'fr', Guest: 'Cy' })), 'stale');
  assert.equal(await page.eval('guest.value'), '');
});

test('Enter on an upload field tells of the chooser', async (t) => {
  const { page } = await stage(t, '<label>Photo <input type=file></label>');
  assert.match((await page.key('Enter', { target: { name: 'Photo' } })).message, /file chooser.*page\.upload/);
});

test('a form that the browser holds back is refused, and a label that is tied to nothing still finds its field', async (t) => {
  const { page, logged } = await stage(
    t,
    `<form onsubmit="log.push('sent'); return false">
    <div><label>Name</label><div><input placeholder="Label name"></div></div>
    <div><label>Colour</label><div><input placeholder="#c320f6" required></div></div><button>Create</button></form>`,
  );
  const { message } = await refused(page.fillForm(fields({ Name: 'urgent' }), { submit: true }), 'invalid_value');
  assert.match(message, /The form was not sent/);
  assert.match(message, /not valid: .*#c320f6/);
  await page.fillForm(fields({ Colour: '#ee0701' }), { submit: true });
  await logged('sent');
});
