import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { execute, shell } from './support/cli.mjs';
import { PASSWORD, serveShop } from './support/shop.mjs';
import { BINARY, numberOf, ROOT } from './support/skiff.mjs';

const read = (...path) => readFileSync(join(...path), 'utf8');
const SKILL = read(ROOT, 'skills/webskiff/SKILL.md');
const LINES = [...SKILL.matchAll(/```sh\n(.*?)```/gs)].flatMap((block) => block[1].trim().split('\n'));

const idIn = (reply) => reply.match(/^browser: (\w+)/m)?.[1];

/** Runs a line in a real shell, as an agent does. */
async function sh(cli, line, status = 0) {
  const env = { ...cli.env, PASSWORD, PATH: dirname(BINARY) + delimiter + process.env.PATH };
  const result = await execute('sh', ['-c', line], { cwd: cli.cwd, env });
  assert.equal(result.status, status, `${line}\n${result.out}${result.err}`);
  return result.out;
}

test('the skill is under 1,500 tokens, and its reference lists every command', async (t) => {
  const tokens = getEncoding('o200k_base').encode(SKILL).length;
  t.diagnostic(`${tokens} tokens`);
  assert(tokens < 1500);
  assert.match(SKILL, /^---\nname: webskiff\ndescription: .{1,1024}\n/);
  const [, forBrowsers] = (await shell(t).ok('--help')).match(/^Browsers:\n(.*?)\n\n(?!Reading)/ms);
  for (const [, command] of forBrowsers.matchAll(/^ {2}(\S+)/gm)) {
    assert.match(read(ROOT, 'skills/webskiff/references/commands.md'), new RegExp(`\`${command}[ \`]`));
  }
});

test('every command of the skill runs, in its order', async (t) => {
  const [cli, shop] = [shell(t), await serveShop(t)];
  const login = LINES.find((line) => line.includes('$PASSWORD'));
  let id = idIn(await cli.ok(shop.url, '--brief'));
  await sh(cli, login.replace('ID', id));
  await cli.ok('key', id, 'Enter');
  const spare = id;
  for (const line of LINES) {
    if (line === login) {
      await cli.ok('cookies', id, '--clear');
      await cli.ok(id, shop.url);
    }
    const out = await sh(cli, line.replace('localhost:3000', new URL(shop.url).host).replace(/\bID\b/, id));
    id = line.includes('remove ID') ? spare : (idIn(out) ?? id);
  }
  assert.deepEqual(shop.orders, [{ items: 'Teapot', delivery: 'Express', wrap: 'on' }]);
  assert(existsSync(join(cli.cwd, 'page.png')));
});

test('a shop task with a login is finished across a killed daemon', async (t) => {
  const [cli, shop] = [shell(t), await serveShop(t)];
  const webskiff = (words, status) => {
    assert(SKILL.includes(`webskiff ${words.split(' ')[0]}`), `the skill does not teach: ${words}`);
    return sh(cli, `webskiff ${words}`, status);
  };
  const form = await sh(cli, `webskiff ${new URL(shop.url).host} --brief`);
  const id = idIn(form);
  await webskiff(`type ${id} ${numberOf(form, 'Email')} ada@shop.test`);
  await sh(cli, `printf %s "$PASSWORD" | webskiff type ${id} --name Password --stdin`);
  await webskiff(`click ${id} ${numberOf(form, 'Log in')}`);
  await webskiff(`click ${id} --name Add --within Teapot`);
  const basket = numberOf(await webskiff(`look ${id}`), 'Basket');
  await cli.kill();
  const refusal = await webskiff(`click ${id} ${basket}`, 1);
  assert.match(refusal, /^refused stale: [\s\S]*note: The browser was resumed/);
  const checkout = await webskiff(`click ${id} ${numberOf(refusal, 'Basket')}`);
  await webskiff(`form ${id} ${numberOf(checkout, 'Delivery')}=Express`);
  await webskiff(`click ${id} ${numberOf(checkout, 'Place order')}`);
  await webskiff(`wait ${id} --text 'Order placed'`);
  assert.deepEqual(shop.orders, [{ items: 'Teapot', delivery: 'Express' }]);
});

test('install-skill writes the copies that are asked for, and keeps an edited one', async (t) => {
  const cli = shell(t);
  await cli.ok('list');
  assert.deepEqual(readdirSync(cli.cwd), []);
  await cli.ok('install-skill', '--codex');
  assert.deepEqual(readdirSync(cli.cwd), ['.agents']);
  await cli.ok('install-skill', '--all');
  for (const home of ['.claude', '.agents', '.grok']) {
    assert.equal(read(cli.cwd, home, 'skills/webskiff/SKILL.md'), SKILL);
    assert(existsSync(join(cli.cwd, home, 'skills/webskiff/references/commands.md')));
  }
  const copy = join(cli.cwd, '.grok/skills/webskiff/SKILL.md');
  writeFileSync(copy, 'mine');
  await cli.rejects(1, /edited.*--force/, 'install-skill', '--grok');
  assert.equal(read(copy), 'mine');
  await cli.ok('install-skill', '--grok', '--force');
  assert.equal(read(copy), SKILL);
});

test('an ordinary command refreshes an old copy, unless it was edited or that is turned off', async (t) => {
  const cli = shell(t);
  const sum = createHash('sha256').update('old\n').digest('hex');
  const oldCopy = (home, content) => {
    const dir = join(cli.cwd, home, 'skills/webskiff');
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, '.webskiff-files.json'), JSON.stringify({ 'SKILL.md': sum, 'gone.md': sum }));
    writeFileSync(join(dir, 'SKILL.md'), content);
    writeFileSync(join(dir, 'gone.md'), 'old\n');
    return dir;
  };
  // Git on Windows changes line ends, which is no edit.
  const [intact, edited] = [oldCopy('.claude', 'old\r\n'), oldCopy('.agents', 'old\nmine\n')];
  mkdirSync(join(cli.cwd, '.git'));
  await cli.ok('list', { env: { WEBSKIFF_SKILL_AUTO_UPDATE: 'OFF' } });
  assert.equal(read(intact, 'SKILL.md'), 'old\r\n');
  await cli.ok('list', { cwd: edited });
  assert.deepEqual([read(intact, 'SKILL.md'), read(edited, 'SKILL.md')], [SKILL, 'old\nmine\n']);
  assert(!existsSync(join(intact, 'gone.md')) && !existsSync(join(cli.cwd, '.grok')));
});
