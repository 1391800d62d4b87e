// What programs can rely on, as lines of text: the wire, the MCP tools, the command line and the SDK.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const nameIn = (reference) => reference.split('/').at(-1);
const innermost = (property) => (property.items ? innermost(property.items) : property);
const typeOf = (property) =>
  property.items ? `${typeOf(property.items)}[]` : property.$ref ? nameIn(property.$ref) : (property.type ?? 'any');

/** A caller relies on the parameters that it need not give, and on the results that it always gets. */
function* wire(root) {
  const { methods, $defs } = JSON.parse(readFileSync(join(root, 'schema/schema.gen.json'), 'utf8'));
  const reach = (names, reference) => {
    if (!reference || names.has(nameIn(reference))) return;
    names.add(nameIn(reference));
    for (const property of Object.values($defs[nameIn(reference)].properties)) reach(names, innermost(property).$ref);
  };
  const [given, returned] = [new Set(), new Set()];
  for (const [name, { params, result }] of Object.entries(methods)) {
    yield `method ${name} ${typeOf(params)} ${typeOf(result)}`;
    // A method that took only a browser may come to take options too.
    const { properties, required } = $defs[nameIn(params.$ref)];
    if (Object.keys($defs.Call.properties).every((key) => key in properties) && `${required}` === 'browser')
      yield `method ${name} Call ${typeOf(result)}`;
    reach(given, params.$ref);
    reach(returned, result.$ref);
  }
  for (const [name, { properties, required = [] }] of Object.entries($defs)) {
    yield `type ${name}`;
    for (const [key, property] of Object.entries(properties)) {
      yield `field ${name}.${key} ${typeOf(property)}`;
      for (const value of innermost(property).enum ?? []) yield `value ${name}.${key} ${value}`;
      if (required.includes(key) && given.has(name)) yield `required ${name} ${key}`;
      if (required.includes(key) && returned.has(name)) yield `always ${name}.${key}`;
    }
  }
}

function* tools(binary) {
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  function* keysOf({ properties = {} }, prefix) {
    for (const [key, property] of Object.entries(properties)) {
      yield `tool ${prefix}.${key}`;
      yield* keysOf(property, `${prefix}.${key}`);
    }
  }
  for (const { name, inputSchema } of JSON.parse(execFileSync(binary, ['mcp'], { input })).result.tools) {
    yield `tool ${name}`;
    yield* keysOf(inputSchema, name);
  }
}

/** Global flags are listed once, under the bare command. */
function* commands(binary, words = []) {
  const help = execFileSync(binary, [...words, '--help'], { encoding: 'utf8' });
  const name = ['webskiff', ...words].join(' ');
  yield `command ${name}`;
  for (const section of help.split('\n\n')) {
    const [title, ...lines] = section.split('\n');
    if (title === 'Flags:') {
      for (const [flag] of lines.flatMap((line) => [...line.matchAll(/(?<=^ +|^ +-\w, )--?[\w-]+/g)])) {
        yield `flag ${name} ${flag}`;
      }
    } else if (title === 'Aliases:') {
      for (const alias of lines[0].trim().split(', ')) yield `alias ${name} ${alias}`;
    } else if (title === 'Available Commands:' || (words.length === 0 && /^(?!Usage|Examples)[\w ]+:$/.test(title))) {
      for (const line of lines) yield* commands(binary, [...words, line.trim().split(' ')[0]]);
    }
  }
}

function* sdk(root) {
  const entries = ['index.d.ts', 'esm.d.mts'].map((name) => join(root, 'sdk-ts/dist', name));
  const options = { module: ts.ModuleKind.Node16, lib: ['lib.es2022.d.ts'], types: [] };
  const program = ts.createProgram(entries, options);
  const checker = program.getTypeChecker();
  const isOurs = ({ declarations = [] }) =>
    declarations.some(
      (each) =>
        /sdk-ts\/dist\/(?!protocol)/.test(each.getSourceFile().fileName) &&
        !(ts.getCombinedModifierFlags(each) & ts.ModifierFlags.NonPublicAccessibilityModifier),
    );
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entries[1])))) {
    yield `export ${exported.name}`;
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const members = [...checker.getDeclaredTypeOfSymbol(symbol).getProperties(), ...(symbol.exports?.values() ?? [])];
    for (const { name } of members.filter(isOurs)) {
      if (/^[a-z]/i.test(name)) yield `export ${exported.name}.${name}`;
    }
  }
  const script = `console.log(Object.keys(require('./index.js')).map((name) => 'require ' + name).join('\\n'));
    import('./esm.mjs').then((all) => console.log(Object.keys(all).map((name) => 'import ' + name).join('\\n')))`;
  const cwd = join(root, 'sdk-ts/dist');
  yield* execFileSync(process.execPath, ['-e', script], { cwd, encoding: 'utf8' }).trim().split('\n');
}

/** The surface of a checkout in which `make build sdk` has run. */
export function surfaceOf(root) {
  const binary = join(root, 'bin/webskiff');
  return [...new Set([...wire(root), ...tools(binary), ...commands(binary), ...sdk(root)])].sort();
}

/** Says what is gone since a release, and what its types have come to require. */
export function breaksSince(released, current) {
  const [before, now] = [new Set(released), new Set(current)];
  const isRequirement = (line) => line.startsWith('required ');
  return [
    ...released.filter((line) => !isRequirement(line) && !now.has(line)).map((line) => `gone: ${line}`),
    ...current
      .filter((line) => isRequirement(line) && !before.has(line) && before.has(`type ${line.split(' ')[1]}`))
      .map((line) => `new: ${line}`),
  ];
}
