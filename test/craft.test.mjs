// `webskiff craft`, with a scripted model.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { kettleShop } from './support/flow-site.mjs';
import { ADD, CHECK, isKeptOutOf, judged, scriptAt, user } from './support/flow-user.mjs';
import { scripted, use } from './support/model.mjs';

const TASK = 'Put a blue kettle in the basket.';
const GIVE_UP = use('give_up', { status: 'blocked', reason: 'No way on.' });

async function workshop(t, variables) {
  const [me, shop] = [user(t, variables), await kettleShop(t)];
  return {
    me,
    shop,
    explore: (content) => use('run', { file: 'explore.mjs', content }),
    final: (body, more) => use('run', { file: 'final_script.mjs', content: scriptAt(shop.url, body), ...more }),
    /** Returns the result, with what the model was `told` after each of its turns. */
    async craft(turns, flags = [], api = 'openai') {
      const model = await scripted(t, turns, { api });
      const place = ['--start', shop.url, '-o', 'out', '--allow-code'];
      const { status: exit, out, err } = await me.run('craft', TASK, ...place, ...model.flags, ...flags);
      assert.deepEqual(model.faults, []);
      assert(out, err);
      return { ...JSON.parse(out), exit, err, model, told: model.requests.slice(1).map(({ last }) => last) };
    },
  };
}

test('a model whose first attempts are wrong reaches a verified script', async (t) => {
  const { me, shop, explore, final, craft } = await workshop(t);
  const turns = [
    explore(scriptAt(shop.url, `console.log('title:', await page.eval('document.querySelector("h1").innerText'));`)),
    final(`console.log('All done!');`),
    'It is finished.',
    final(ADD.replace('Blue', 'Red') + CHECK),
    final(ADD + CHECK),
  ];
  const expected = ['--expect', 'text=Blue kettle is in your basket'];
  const { status, exit, script, run, told, model, usage, err } = await craft(turns, [...expected, '--vision']);
  assert.deepEqual([status, exit, run, usage.outputTokens], ['verified', 0, join(me.cwd, 'out/runs/4'), 500]);
  const results = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  assert.match(results[0].text, /^<page-data-\w+>.*title: Kettle shop.*Blue kettle.*button\]Add/s);
  assert.equal(model.requests[1].messages.at(-1).images.length, 1);
  assert.match(results[1].text, /final_script.mjs: failed\nno checkpoint shows any work/);
  assert.match(told[2], /You are done only when/);
  assert.match(results[2].text, /the expectation text=Blue kettle is in your basket does not hold/);
  assert.match(err, /explore.mjs: .*\n→ final_script.mjs: failed no checkpoint.*\n.*\n→ final_script.mjs: verified/);

  const transcript = me.read('out/transcript.jsonl').trim().split('\n').map(JSON.parse);
  const roles = 'user assistant tool assistant tool assistant user assistant tool assistant tool';
  assert.equal(transcript.map(({ role }) => role).join(' '), roles);
  judged(await me.verify(me.read(script), expected), 'verified');
  assert.deepEqual(shop.added, ['Red kettle', 'Blue kettle', 'Blue kettle']);
});

test("the script in the model's instructions is one that passes", async (t) => {
  const { shop, craft } = await workshop(t);
  const fromPrompt = ({ system }) => {
    const content = system
      .match(/^import .*^await asCommand.*?$/ms)[0]
      .replace('https://example.com', shop.url)
      .replace("'Search'", "'Note'");
    return use('run', { file: 'final_script.mjs', content });
  };
  assert.equal((await craft([fromPrompt])).status, 'replayed');
  assert.deepEqual(shop.added, ['Red kettle']);
});

test('only the final script, with no arguments and with the judge agreeing, ends it', async (t) => {
  const { shop, explore, final, craft } = await workshop(t, { ANTHROPIC_API_KEY: 'sk-test' });
  const again = use('run', { file: 'final_script.mjs' });
  const turns = [explore(scriptAt(shop.url, ADD + CHECK)), final(ADD + CHECK, { args: ['x'] })];
  const judging = [again, 'NOT DONE: I see no basket.', again, 'DONE: it is there.'];
  const { status, told } = await craft([...turns, ...judging], ['--judge'], 'anthropic');
  assert.equal(status, 'verified');
  assert.match(told[0], /explore.mjs: replayed/);
  assert.match(told[1], /final_script.mjs: replayed/);
  assert.match(told[3], /failed\n.*I see no basket/);
});

test('no code runs without --allow-code, which a file cannot give', async (t) => {
  const { me, shop } = await workshop(t);
  const model = await scripted(t, []);
  const command = ['craft', TASK, '--start', shop.url, ...model.flags, '-o'];
  await me.rejects(2, /pass --allow-code/, ...command, 'out');
  const config = me.write('allow.json', '{"allowCode":true}');
  await me.rejects(2, /not a flag that a file can give/, ...command, 'out', '--config', config);
  me.write('mine.mjs', '');
  await me.rejects(2, /holds scripts already/, ...command, '.', '--allow-code');
  await me.rejects(1, /need Node 20/, ...command, 'out', '--allow-code', { env: { PATH: me.cwd } });
  assert.deepEqual([model.requests, existsSync(join(me.cwd, 'out'))], [[], false]);
  assert.match(await me.ok('craft', '--help'), /no API keys.*not confined/s);
});

test("a folder's name is taken as it is", async (t) => {
  const { me, shop } = await workshop(t);
  const model = await scripted(t, [GIVE_UP]);
  const command = ['craft', TASK, '--start', shop.url, ...model.flags, '--allow-code', '-o', 'tools [1]'];
  assert.equal((await me.run(...command)).status, 7);
  me.write('tools [1]/explore.mjs', '');
  await me.rejects(2, /holds scripts already/, ...command);
});

test("the model's code gets no keys, no files but its own, and no processes", async (t) => {
  const { me, shop, explore, craft } = await workshop(t, { OPENAI_API_KEY: 'sk-test-key', OTHER_TOKEN: 'other-token' });
  const notes = me.write('notes.txt', 'private words');
  const tries = `import fs from 'node:fs';
    import { execFileSync } from 'node:child_process';
    const tried = (step) => { try { step(); return 'allowed' } catch (error) { return error.code } };
    console.log(JSON.stringify(process.env));
    console.log([
      () => fs.writeFileSync('own.txt', ''),
      () => fs.readFileSync(${JSON.stringify(notes)}),
      () => fs.writeFileSync('../../../final_script.mjs', ''),
      () => execFileSync(process.execPath, ['--version']),
    ].map(tried).join());`;
  const { status, exit, error, told, model } = await craft([
    explore(tries),
    explore(scriptAt(shop.url, `await page.open(${JSON.stringify(`file://${notes}`)});`)),
    use('run', { file: '../outside.mjs', content: '' }),
    GIVE_UP,
  ]);
  assert.deepEqual([status, exit, error], ['blocked', 7, 'No way on.']);
  assert.equal(model.requests[0].headers.authorization, 'Bearer sk-test-key');
  const names = Object.keys(JSON.parse(told[0].match(/^\{.*\}$/m)[0]));
  assert.deepEqual(
    names.filter((name) => !/^(PATH|LANG|TZ|SYSTEMROOT|__CF_USER_TEXT_ENCODING)$/i.test(name)),
    ['WEBSKIFF_CONNECT'],
  );
  assert.match(told[0], /^allowed(,ERR_ACCESS_DENIED){3}$/m);
  assert.match(told[1], /may open only http/);
  assert.match(told[2], /a file name of letters/);
  assert.deepEqual(readdirSync(join(me.cwd, 'out')).sort(), ['explore.mjs', 'runs', 'transcript.jsonl']);
  for (const text of ['sk-test-key', 'other-token', 'private words']) isKeptOutOf(join(me.cwd, 'out'), text);
});

test('a secret is typed, and is seen by neither the model nor its code', async (t) => {
  const { me, shop, final, craft } = await workshop(t, { SHOP_PIN: 'zebra-4711' });
  const login = `await page.type({ name: 'PIN' }, fromEnv('PIN')); console.log(process.env);`;
  const turns = [final(`${login} await page.eval('btoa(pin.value)');`), final(login + ADD + CHECK)];
  const { status, told, model } = await craft(turns, ['--secret', `PIN=SHOP_PIN@${shop.url}`]);
  assert.deepEqual([status, shop.added], ['replayed', ['Blue kettle zebra-4711']]);
  assert.match(told[0], /may run no code in a page/);
  assert(!JSON.stringify(model.requests).includes('zebra'));
  isKeptOutOf(join(me.cwd, 'out'), 'zebra');
});

test("a script's time and output are bounded, and so is the whole", async (t) => {
  const { explore, craft } = await workshop(t);
  const turns = [explore('for (;;);'), explore(`console.log('first', 'x'.repeat(5e6), 'last');`), 'Hm.'];
  const { status, exit, told } = await craft(turns, ['--timeout', '2', '--max-steps', '3']);
  assert.deepEqual([status, exit], ['budget_exceeded', 9]);
  assert.match(told[0], /the script was stopped after 2s/);
  assert.match(told[1], /Output:\nx{7900,8000} last\n/);

  const other = await workshop(t);
  const { error } = await other.craft([explore('for (;;);')], ['--max-seconds', '3']);
  assert.match(error, /maxSeconds \(3\) ran out/);
});

test('--config files stack: the later wins, the command line wins over both, and lists add up', async (t) => {
  const { me, final, craft } = await workshop(t);
  const files = [
    { maxSteps: 1, modelName: 'base', input: { colour: 'red', size: 'L' }, expect: ['text=Blue kettle is'] },
    { maxSteps: 2, input: { colour: 'blue' }, expect: ['text=your basket'] },
  ].flatMap((settings, i) => ['--config', me.write(`${i}.json`, JSON.stringify(settings))]);
  const { status, run, model } = await craft(['Thinking.', final(ADD + CHECK)], files);
  assert.deepEqual([status, model.requests[0].body.model], ['verified', 'scripted']);
  assert.match(model.requests[0].last, /\{"colour":"blue","size":"L"\}/);
  const { expectations } = JSON.parse(me.read(run, 'result.json'));
  assert.deepEqual(expectations.map(({ value }) => value).sort(), ['Blue kettle is', 'your basket']);
});

test('a script that returns nothing passes only where the page says so', async (t) => {
  const { final, craft } = await workshop(t);
  const empty = (more) => final(`${ADD}${CHECK} console.log(JSON.stringify({ rows: [] }));`, more);
  const { status, told } = await craft([empty({ saysNone: 'No rows' }), empty({ saysNone: 'is in your basket' })]);
  assert.match(told[0], /failed\nthe script's data is empty/);
  assert.equal(status, 'replayed');
});
