// The folders in cases/: each is a small page with one kind of fault that browser tools are known for.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './skiff.mjs';

const CASES = join(ROOT, 'test/cases');

function assertReads(text, { has = [], lacks = [], order = [] }) {
  for (const part of has) assert(text.includes(part), `"${part}" is missing from:\n${text}`);
  for (const part of lacks) assert(!text.includes(part), `"${part}" shows in:\n${text}`);
  order.reduce((rest, part) => {
    assert(rest.includes(part), `"${part}" is out of order in:\n${text}`);
    return rest.slice(rest.indexOf(part) + part.length);
  }, text);
}

function pick({ actions }, name, nth = 0) {
  const ranked = [(text) => text === name, (text) => text.includes(name)].map((fits) =>
    actions.filter(({ text }) => fits(text)),
  );
  const action = ranked.find((found) => found.length > 0)?.[nth];
  assert(action, `no action "${name}" among ${actions.map(({ text }) => text)}`);
  return { index: action.index };
}

class Player {
  constructor(skiff, page, dir, never = []) {
    Object.assign(this, { skiff, page, dir, never });
  }

  async read(step) {
    const { title, outline } = await this.page.look();
    this.seen = await this.page.snapshot();
    const lacks = [...(step.lacks ?? []), ...this.never];
    const fields = this.seen.actions.flatMap((action) => Object.values(action));
    assertReads(`${title}\n${outline.replace(/\[\d+[^\]]*\]/g, '')}`, { ...step, lacks });
    assertReads([this.seen.title, this.seen.text, ...fields].join('\n'), { ...step, lacks });
  }

  run({ script }) {
    return this.page.eval(script, { body: true });
  }

  /** Waits until the page has been running for that long. */
  sleep({ ms }) {
    return this.page.wait({ script: `performance.now() > ${ms}` });
  }

  async check({ script, equals }) {
    assert.deepEqual(await this.page.eval(script), equals);
  }

  async act(step) {
    const snapshot = step.on && (step.stale ? this.seen : await this.page.snapshot());
    const outcome = await this.skiff.call(`page.${step.do}`, {
      browser: this.page.id,
      target: step.at ? { x: step.at[0], y: step.at[1] } : step.on && pick(snapshot, step.on, step.nth),
      to: step.to && pick(snapshot, step.to),
      files: step.file && [join(this.dir, step.file)],
      text: step.text,
      key: step.key,
      accept: step.accept,
    });
    const told = JSON.stringify(outcome);
    assertReads(told, { lacks: this.never });
    if (step.ok !== 'any') assert.equal(outcome.ok, step.ok ?? true, told);
    for (const field of ['reason', 'changed']) if (field in step) assert.equal(outcome[field], step[field], told);
    if (outcome.ok && step.ifOk) await this.check(step.ifOk);
    if (outcome.opened) this.page = this.skiff.page(outcome.opened);
  }
}

export const CASE_NAMES = readdirSync(CASES);

/** `open` serves the case's files, and returns the page with its `skiff`. */
export async function playCase(name, open) {
  const dir = join(CASES, name);
  const files = Object.fromEntries(readdirSync(dir).map((file) => [file, readFileSync(join(dir, file))]));
  const { steps, headers, never } = JSON.parse(files['case.json']);
  const { skiff, page } = await open(files, headers);
  const player = new Player(skiff, page, dir, never);
  for (const step of steps) await (player[step.do] ?? player.act).call(player, step);
}
