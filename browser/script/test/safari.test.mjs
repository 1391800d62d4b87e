// No Safari runs here, so the extension is held against what MDN's compatibility data lists for it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import data from '@mdn/browser-compat-data' with { type: 'json' };
import ts from 'typescript';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const manifest = JSON.parse(readFileSync(path('../../webext/extension/manifest.json'), 'utf8'));
const OLDEST = Number(manifest.browser_specific_settings.safari.strict_min_version);
const { api, manifest: keys } = data.webextensions;

function isInSafari(feature) {
  const [{ version_added: added, version_removed: removed } = {}] = [feature?.__compat?.support.safari ?? []].flat();
  return Number.parseFloat(String(added).replace('≤', '')) <= OLDEST && !removed;
}

/** The functions, events and options that the extension's source uses, each with its entry in the data. */
function used() {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: assert.fail };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(path('../webext/tsconfig.json'), {}, host);
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  const found = new Map();
  const visit = (node) => {
    const symbol = ts.isPropertyAccessExpression(node) && checker.getSymbolAtLocation(node);
    const [, space, name] = (symbol && checker.getFullyQualifiedName(symbol).match(/^browser\.(\w+)\.(\w+)$/)) || [];
    if (name) {
      const entry = api[space]?.[name];
      found.set(`${space}.${name}`, entry);
      const literals = (node.parent.arguments ?? []).filter(ts.isObjectLiteralExpression);
      for (const option of literals.flatMap(({ properties }) => properties.map((each) => each.name?.text))) {
        // The data names an option only where browsers differ on it.
        for (const holder of [entry, ...Object.values(entry ?? {})]) {
          if (holder?.[option]?.__compat) found.set(`${space}.${name}(${option})`, holder[option]);
        }
      }
    }
    ts.forEachChild(node, visit);
  };
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) visit(file);
  return found;
}

const missing = (features) => [...features].filter(([, entry]) => !isInSafari(entry)).map(([name]) => name);

test('the extension calls only what Safari has', () => {
  const features = used();
  assert(features.has('webNavigation.onCommitted') && features.has('tabs.sendMessage'));
  assert.deepEqual(missing(features), []);
  assert.deepEqual(missing([['downloads.download', api.downloads.download]]), ['downloads.download']);
});

test('its manifest asks only for what Safari has', () => {
  const features = [
    ...Object.keys(manifest).map((key) => [key, keys[key]]),
    ...manifest.permissions.map((name) => [name, keys.permissions[name]]),
    ...Object.keys(manifest.background).map((key) => [key, keys.background[key]]),
  ];
  assert.deepEqual(missing(features), []);
});
