// Runs in a test page, and gives each of its cases as the page script measures it.
import '../../src/hooks/main.ts';
import { askAbout, connectChannel, hearListeners } from '../../src/page/channel.ts';
import { measure } from '../../src/page/measure/walk.ts';
import { childBoxes, newBox } from '../../src/page/model/box.ts';

const USUAL = newBox(undefined, '', {});
const DERIVED = ['parent', 'position', 'chars', 'structured', 'role', 'ordinary', 'nodes', 'tied'];

connectChannel();
hearListeners(document);

function toData(section) {
  const ids = new Map();
  const text = JSON.stringify(section, function (key, value) {
    if (key === 'source') return ids.get(value) ?? ids.set(value, ids.size + 1).size;
    if (key === 'rect' && value) return [value.left, value.top, value.right, value.bottom].map(Math.round);
    if (!('source' in this)) return value;
    const isEmpty = typeof value === 'object' && Object.keys(value).length === 0;
    const isUsual = 'text' in this ? value === false : value === USUAL[key];
    return DERIVED.includes(key) || isEmpty || isUsual ? undefined : value;
  });
  return JSON.parse(text);
}

window.measureCases = () => {
  askAbout('listeners', [document]);
  const [body] = childBoxes(measure().root);
  return Object.fromEntries(childBoxes(body).map((section) => [section.attributes.id, toData(section)]));
};
