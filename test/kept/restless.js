// A large page, and `shake(seed)`, which changes it in one of many ways.
let state = 1;
let serial = 0;
function random(below) {
  state = (state * 48271) % 2147483647;
  return state % below;
}
const pick = (list) => list[random(list.length)];
const any = (selector) => pick(document.querySelectorAll(selector));
const word = () =>
  `${pick(['Kettle', 'Teapot', 'Cup', 'Saucer', 'Spoon'])} ${String.fromCharCode(97 + random(26))}${++serial}`;
const many = (count, make) => Array.from({ length: count }, make).join('');

const card =
  () => `<div class=card id=card${++serial}><h3>${word()}</h3><span class=tag>New</span><div class=slot></div><p class=note>Note</p>
  <div class=body>${pick([
    '<button>Remove</button> <a href="#top">Details</a>',
    '<input type=checkbox><span>Gift</span><p class=more>Wrapped</p>',
    '<input placeholder=Amount><span class=hint>Pieces</span>',
    '<label>Size <select><option>S<option>L</select></label>',
    '<details><summary>More</summary>Much more</details>',
    '<x-badge><b>Slotted</b></x-badge>',
    '<form><input required aria-label=Code><p class=ready>Ready</p></form>',
  ])}<p class=tip>Tip</p><p class=help>Help</p></div></div>`;
const row = () => `<tr><td>${word()}<td>${random(90)}<td><button>Edit</button>`;
const item = () => `<li><a href="/${serial}">${word()}</a>`;
// With the spaces between them, these are enough to be kept in stretches.
const entry = () => `<div class=entry>${word()} <b>${random(9)}</b> <button>Undo</button></div> `;
const list = () => `<section class=list><h2 style="position: sticky; top: 0">${word()}</h2>${many(24, card)}</section>`;

const sheet = new CSSStyleSheet();
const inner = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];
customElements.define(
  'x-badge',
  class extends HTMLElement {
    constructor() {
      super();
      this.root = this.attachShadow({ mode: pick(['open', 'closed']) });
      this.root.innerHTML =
        '<style>:host(.gone) i, .on + i { display: none }</style><u>In</u> <i>shade</i> <slot></slot>';
      this.root.adoptedStyleSheets = [inner];
    }
  },
);
document.querySelector('main').innerHTML = `<div class=columns>${list()}<div id=side></div></div>${list()}
  <table><tbody>${many(70, row)}</table><div id=log>${many(130, entry)}</div><div class=window><ul>${many(40, item)}</ul></div>
  <div class=pane><ol>${many(60, item)}</ol></div><p class=late>Revealed on scroll</p>`;
const held = document.styleSheets[0].cssRules[0].style;
const toggleRule = (of, rule) => (of.cssRules.length > 0 ? of.deleteRule(0) : of.insertRule(rule));

const CHANGES = {
  text: () => any('h3, td:not(:last-child), li a, #words, label[for]').replaceChildren(word()),
  data: () => Object.assign(any('h3, li a').firstChild, { data: word() }),
  add: () => any('.card').insertAdjacentHTML(pick(['beforebegin', 'afterend']), card()),
  addRow: () => any('tr').insertAdjacentHTML('afterend', row()),
  widen: () => any('td:not(:last-child)').replaceChildren(many(1 + random(40), () => 'w')),
  addItem: () => any('li').insertAdjacentHTML('afterend', item()),
  remove: () => any('.card, tr, li').remove(),
  move: () => any('.card').before(any('.card:first-of-type, .card:last-child').cloneNode(true)),
  reorder: () => any('tbody').append(any('tr')),
  entry: () =>
    any('.entry').insertAdjacentHTML(pick(['beforebegin', 'afterend', 'afterbegin']), pick([entry(), word()])),
  gap: () => Object.assign(pick(document.getElementById('log').childNodes), { textContent: pick([' ', word()]) }),
  dropEntry: () => pick(document.getElementById('log').childNodes).remove(),
  moveEntry: () => any('.entry').after(any('.entry')),
  shiftEntry: () => Object.assign(any('.entry').style, { translate: `0 ${random(200) - 100}px` }),
  unbox: () => Object.assign(any('tr').style, { display: 'contents' }),
  overflow: () => Object.assign(document.getElementById('log').style, { height: pick(['', '10px']) }),
  figure: () => any('.entry b').replaceChildren(random(9)),
  slot: () => any('.slot').replaceChildren(pick(['', word()])),
  class: () => any('.card').classList.toggle(pick(['gone', 'shut', 'quiet', 'mute', 'urgent', 'fade'])),
  flag: () => any('h3').classList.toggle('flag'),
  attribute: () => any('.list, .card').setAttribute('data-mode', pick(['compact', 'wide'])),
  hidden: () => any('.card, tr, li, .entry').toggleAttribute('hidden'),
  variable: () => any('.list, .card').style.setProperty('--sign', pick(['"$"', '"€"'])),
  squeeze: () => Object.assign(document.getElementById('side').style, { minWidth: pick(['0', '80%']) }),
  window: () => Object.assign(any('.window, .pane').style, { height: `${random(600)}px` }),
  check: () => Object.assign(any('[type=checkbox]'), { checked: random(2) === 0 }),
  value: () => Object.assign(any('input:not([type])'), { value: pick(['', word()]) }),
  choose: () => Object.assign(any('select'), { selectedIndex: random(2) }),
  open: () => any('details').toggleAttribute('open'),
  focus: () => any('input, button').focus(),
  listen: () => any('h3, tbody, ul, .note, #log').addEventListener(pick(['click', 'mouseover']), () => {}),
  label: () => any('.body').insertAdjacentHTML('beforeend', `<label for=far>${word()}</label>`),
  scroll: () => scrollTo(0, random(document.body.scrollHeight)),
  fragment: () => location.replace(`#${pick(['', any('.card[id]').id])}`),
  reveal: () => any('.entry').scrollIntoView(),
  pane: () => any('.pane').scrollTo(0, random(1000)),
  dialog: () => (any('dialog').open ? any('dialog').close() : any('dialog').showModal()),
  popover: () => any('[popover]').togglePopover(),
  rule: () => toggleRule(sheet, '.card h3 { display: none }'),
  innerRule: () => toggleRule(inner, 'u { display: none }'),
  declaration: () => held.setProperty('display', pick(['none', 'block'])),
  shadow: () => any('x-badge').root.querySelector('u').classList.toggle('on'),
  host: () => any('x-badge').classList.toggle('gone'),
  attach: () => any('.note').shadowRoot ?? any('.slot').replaceChildren(document.createElement('x-badge')),
  define: () => customElements.get('not-yet') ?? customElements.define('not-yet', class extends HTMLElement {}),
  animate: () => any('.card').animate({ visibility: 'hidden' }, { duration: 0, fill: 'forwards' }),
  frame: () => any('iframe').contentDocument.body.append(word()),
};

window.shake = (seed) => {
  state = (seed * 7919) % 2147483647;
  return Array.from({ length: 1 + random(2) }, () => {
    const name = pick(Object.keys(CHANGES));
    CHANGES[name]();
    return name;
  });
};
