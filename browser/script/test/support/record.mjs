// Measures test pages in a real browser. Run by itself (`make measure`), it rewrites the files that are out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { Webskiff } from '../../../../sdk-ts/dist/esm.mjs';
import { digestOf, isCurrent, PAGES, pathOf } from './pages.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [{ text: script }] = buildSync({ entryPoints: [here('in-page.js')], bundle: true, write: false }).outputFiles;

export async function measureCases(skiff, name) {
  const html = `<!doctype html><meta charset=utf-8><script>${script}</script>${readFileSync(pathOf(name, 'html'), 'utf8')}`;
  const page = await skiff.open(`data:text/html;base64,${Buffer.from(html).toString('base64')}`);
  const cases = await page.eval('measureCases()');
  await page.close();
  return cases;
}

if (process.argv[1] === here('record.mjs')) {
  const skiff = await Webskiff.start({ binaryPath: here('../../../../bin/webskiff') });
  for (const name of PAGES.filter((each) => process.argv.includes('--all') || !isCurrent(each))) {
    const entries = Object.entries({ digest: digestOf(name), ...(await measureCases(skiff, name)) });
    const lines = entries.map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
    writeFileSync(pathOf(name, 'gen.json'), `{\n${lines.join(',\n')}\n}\n`);
    console.log(`measured ${name}`);
  }
  await skiff.close();
}
