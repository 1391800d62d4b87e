import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/processes.mjs';
import { refused } from '../support/skiff.mjs';
import { DESKTOP, PHONE, row, watch } from './person.mjs';

const LOGIN = `<style>body { font: 18px sans-serif; margin: 60px 100px } input, button { font: inherit; margin: 8px 0; display: block }</style>
  <h1>Sign in</h1><label>User <input></label><label>Password <input type=password></label><label>Token <input></label>
  <button onclick="out.textContent = 'Welcome <img src=x>'">Go &lt;b&gt;on</button><button disabled>Later</button><p id=out></p>`;

for (const device of [DESKTOP, PHONE]) {
  test(`at ${device.width} px the agent's steps are listed and marked, without its secrets`, async (t) => {
    const { page, person, site } = await watch(t, LOGIN, { device });
    await page.look();
    await page.fill({ name: 'User' }, 'ada');
    await page.type({ name: 'Password' }, 'hunter2');
    await page.key('x');
    await page.fill({ name: 'Token' }, 'zebra-4711', { secret: { name: 'token', origins: [site.url] } });
    await refused(page.click({ name: 'Later' }), 'disabled');
    await page.click({ name: 'Go <b>on' });
    const target = await page.eval('document.querySelector("button").getBoundingClientRect().toJSON()');
    await person.reads(/Welcome <img src=x>/, '#steps');
    const [corner, mark] = [
      await person.spot(target.x, target.y),
      await person.eval('mark.getBoundingClientRect().toJSON()'),
    ];
    assert(Math.hypot(mark.x - corner.x, mark.y - corner.y) < 2, JSON.stringify([mark, corner]));
    await person.inspect('watching');
    const listed = await person.eval('steps.textContent');
    assert.match(
      listed,
      /look.*fill User.*ada.*Done.*type Password.*•••.*key.*•.*fill Token.*•••.*click Later.*Refused.*disabled.*click Go <b>on/s,
    );
    assert.doesNotMatch(listed, /hunter|zebra|\[\d+ fill/);
    assert.equal(await person.eval('steps.querySelectorAll("img").length'), 0);
  });
}

test('the view follows the tab that the agent works in, and the person may choose another', async (t) => {
  const { skiff, site, page, person } = await watch(
    t,
    `<a href=/help target=_blank ${row(1)}>Help</a><button ${row(2)}>Stay</button>`,
    {
      files: { help: '<title>Help &lt;i&gt;</title><button>More</button>', third: '<title>Third</title>' },
    },
  );
  const help = skiff.page((await page.click({ name: 'Help' })).opened);
  await person.reads(/Start\s+Help <i>/, '#tabs');
  await person.titled('Start');
  await help.click({ name: 'More' });
  await person.titled('Help <i>');
  await page.click({ name: 'Stay' });
  await person.titled('Start');
  await skiff.open(`${site.url}/help`);
  await skiff.open(`${site.url}/third`, { shareWith: page.id });
  await person.titled('Third');
  // A browser with a storage of its own is no part of this view.
  await person.has('tabs.children.length', 3);
  await person.inspect('tabs');
  await person.click('Help <i>');
  await person.titled('Help <i>');
  await person.click('Close Help <i>');
  await person.titled('Start');
  // A tab that the person opens comes to the front.
  await person.click(120, 110);
  await person.titled('Help <i>');
});

const CODE = `<h1>Second factor</h1><form onsubmit="out.textContent = 'Accepted ' + code.value; return false">
  <input id=code aria-label=Code autofocus ${row(1)}></form><button ${row(2)} onclick="log.push('agent')">Skip</button><p id=out></p>`;

test('a person is asked, answers by keyboard alone, and the wait returns what changed', async (t) => {
  const { page, person, site, logged } = await watch(t, CODE);
  const waiting = page.show({ ask: 'Enter the <b>code</b> from your phone', wait: true });
  await person.reads(/Enter the <b>code<\/b> from your phone/, '#request');
  assert.match((await refused(page.click({ name: 'Skip' }), 'taken_over')).message, /person has taken over/);
  await assert.rejects(page.open(`${site.url}/elsewhere`), { reason: 'taken_over' });
  assert.match((await page.text()).content, /Second factor/);
  await person.inspect('asked');
  await eventually(async () => {
    await person.press('Tab');
    assert.equal(await person.eval('document.activeElement.id'), 'keys');
  });
  await person.press(...'402917', 'Enter', 'Escape', 'Escape');
  await person.focusIs('Done');
  await person.press('Enter');
  const { done, diff, title } = await waiting;
  assert.deepEqual([done, title], [true, 'Start']);
  assert.match(diff, /^\+ .*Accepted 402917/m);
  assert.doesNotMatch(diff, /Second factor/);
  await person.focusIs('Take over');
  await page.click({ name: 'Skip' });
  await logged('agent');
});

test('a wait finds a Done that came before it, runs out of time, and ends with the view', async (t) => {
  const { page, person } = await watch(t, `<a href=/next ${row(1)}>On</a>`, {
    device: PHONE,
    files: { next: '<title>Next</title><h1>Your account</h1>' },
  });
  await page.show({ ask: 'Log in, please' });
  await assert.rejects(page.show({ wait: true, timeoutMs: 100 }), {
    kind: 'timeout',
    message: /still has the browser/,
  });
  await person.reads(/Log in, please/, '#request');
  await person.inspect('asked');
  await person.click(110, 110);
  await person.titled('Next');
  await person.click('Done');
  await person.control('Take over');
  const { url, diff } = await page.show({ wait: true });
  assert.match(`${url} ${diff}`, /\/next \+ # Your account/);

  await person.click('Take over');
  await person.control('Done');
  await refused(page.back(), 'taken_over');
  const cancelled = assert.rejects(page.show({ wait: true }), { kind: 'cancelled' });
  await page.hide();
  await cancelled;
  await person.reads(/Handed back/);
  assert.equal((await page.back()).title, 'Start');
});

test("a watcher's mouse does not disturb the agent, and using the page does not lock the agent out", async (t) => {
  const { page, person, logs } = await watch(
    t,
    `<p ${row(1)} onmouseover="log.push('over')">Menu</p><button ${row(3)} onclick="log.push('click')">Go</button>`,
  );
  await person.mouse('mouseMoved', await person.spot(250, 140));
  await person.click(250, 325);
  await logs('click');
  await person.mouse('mouseMoved', await person.spot(250, 140));
  await logs('over');
  await page.click({ name: 'Go' });
  await logs('click');
});
