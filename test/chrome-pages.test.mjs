// Runs every page-test file on Chrome, in one process, whichever engine the files themselves run on.
import { readdirSync, readFileSync } from 'node:fs';

process.env.WEBSKIFF_ENGINE = 'chrome';

/** A page test takes its pages from `open` or `stage`, and starts no process of its own. */
function isPageTest(name) {
  const source = readFileSync(new URL(name, import.meta.url), 'utf8');
  const helpers = [...source.matchAll(/^import \{([^}]*)\} from '\.\/support\//gm)].map(([, names]) => names).join();
  return /\b(open|stage)\b/.test(helpers) && !/\b(start|BINARY|shell|user|trial)\b/.test(helpers);
}

const files = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.test.mjs'));
// Imported together, so that no test ends before the last file has declared its own.
await import(
  `data:text/javascript,${encodeURIComponent(
    files
      .filter(isPageTest)
      .map((name) => `import ${JSON.stringify(new URL(name, import.meta.url))};`)
      .join(''),
  )}`
);
