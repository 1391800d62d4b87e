// Reads measured cases with the page script's own model and renderer, and no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { casesOf } from './pages.mjs';

/** Imports modules of src/page, which Node cannot run as they are. */
export function load(...paths) {
  const stdin = {
    contents: paths.map((path) => `export * from './${path}';`).join(''),
    resolveDir: fileURLToPath(new URL('../../src/page', import.meta.url)),
  };
  const [{ contents }] = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles;
  return import(`data:text/javascript;base64,${Buffer.from(contents).toString('base64')}`);
}

const { append, Identities, interpret, newBox, render } = await load(
  'model/box.ts',
  'model/identity.ts',
  'model/interpret.ts',
  'render/outline.ts',
);

/** Like the host's outline, with ids for numbers and nothing escaped. */
export function print(lines) {
  const write = ({ text, kind, id, words = [] }, inFence) => {
    if (kind === 'mark') return `[${id ? [id, ...words].join(' ') : text}]`;
    return kind === 'value' ? JSON.stringify(text) : kind === 'code' && !inFence ? `\`${text}\`` : text;
  };
  return lines.map(({ spans, kind }) => spans.map((span) => write(span, kind === 'code')).join('')).join('\n');
}

/** One case as a document, which a test may change between readings. */
export class Case {
  #identities = new Identities();
  #sources = new Map();

  constructor(data) {
    this.data = structuredClone(data);
  }

  #source(id) {
    return this.#sources.get(id) ?? this.#sources.set(id, { id }).get(id);
  }

  #revive({ source, tag, attributes = {}, children = [], rect, labels, labelled, ...facts }) {
    const [left, top, right, bottom] = rect ?? [];
    const own = { ...facts, source: this.#source(source), rect: rect && { left, top, right, bottom } };
    if (tag === undefined) return own;
    const box = Object.assign(newBox(own.source, tag, attributes), own, {
      labels: labels?.map((label) => ({ referenced: false, ...label, source: this.#source(label.source) })),
      labelled: labelled && this.#revive(labelled),
    });
    for (const child of children) append(box, this.#revive(child));
    return box;
  }

  /** `actedOn` is the id of the control that was last acted on. */
  read({ actedOn, isTicking = () => false } = {}) {
    const root = newBox(this.#source(0), 'html', {});
    append(root, this.#revive(this.data));
    const history = { isTicking, wasEdited: () => false, actedOn: this.#identities.sourceOf(actedOn) };
    return interpret({ root, viewport: { left: 0, top: 0, right: 1280, bottom: 720 } }, this.#identities, history);
  }

  outline(style = {}) {
    return print(render(this.read(), { format: 'outline', ...style }));
  }

  /** Changes the page's text in place, as a script that reuses its nodes does. */
  retext(changes) {
    const left = new Map(Object.entries(changes));
    const visit = (part) => {
      const key = part.text?.trim();
      if (left.has(key)) part.text = left.get(key);
      left.delete(key);
      part.children?.forEach(visit);
    };
    visit(this.data);
    assert.deepEqual([...left.keys()], [], 'the case has no such text');
    return this;
  }
}

export const caseOf = (page, name) => new Case(casesOf(page)[name] ?? assert.fail(`${page}.html has no case ${name}`));

/** A test for each case of a page, against the outline that it should give. No case may be left out. */
export function testOutlines(page, outlines) {
  const cases = casesOf(page);
  test(`every case of ${page}.html is tested`, () => assert.deepEqual(Object.keys(outlines), Object.keys(cases)));
  for (const [name, lines] of Object.entries(outlines))
    test(`${page}: ${name}`, () => assert.equal(new Case(cases[name]).outline(), [lines].flat().join('\n')));
}
