import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHONE, row, watch } from './person.mjs';

const between = (from, to, count = 6) =>
  Array.from({ length: count + 1 }, (_, i) => ({
    x: from.x + ((to.x - from.x) * i) / count,
    y: from.y + ((to.y - from.y) * i) / count,
  }));

test('a drag ends where it was dropped, however quick, and outside the picture too', async (t) => {
  const { person, shows } = await watch(
    t,
    `<input type=range id=slider value=0 ${row(1)} onchange="log.push(+value)">
     <script>onmousemove = () => { for (const end = Date.now() + 30; Date.now() < end; ); }</script>`,
  );
  const [start, middle] = [await person.spot(108, 125), await person.spot(251, 125)];
  // None of these waits for the one before it.
  await Promise.all([
    person.mouse('mousePressed', start),
    ...between(start, middle, 30).map((point) => person.mouse('mouseMoved', point)),
    person.mouse('mouseReleased', middle),
  ]);
  await shows('log.length === 1 && Math.abs(log[0] - 50) <= 2', true);
  await person.mouse('mousePressed', middle);
  await person.mouse('mouseMoved', await person.spot(270, 125));
  // Over the list of steps, with no move there first.
  await person.mouse('mouseReleased', { x: 1150, y: 20 });
  await shows('log.slice(1)', [100]);
});

test('keys and clicks keep their order, and a busy page loses none', async (t) => {
  const { person, shows } = await watch(
    t,
    `<input id=a ${row(1)} onfocus="for (const end = Date.now() + 3500; Date.now() < end; ); onfocus = null"><input id=b ${row(2)}>`,
  );
  await person.click(250, 125);
  await person.type('First é');
  await person.click(250, 225);
  await person.type('second');
  await person.press('Backspace', 'Shift+Tab', 'End', '!');
  await shows('[a.value, b.value]', ['First é!', 'secon']);
});

const BOXES = `<div id=boxes>${'<input maxlength=1 style="width: 60px; height: 60px">'.repeat(6)}</div><script>
  boxes.addEventListener('paste', (event) => {
    event.preventDefault();
    [...event.clipboardData.getData('text').trim()].forEach((digit, i) => (boxes.children[i].value = digit));
    top.postMessage([...boxes.children].map((box) => box.value).join(), '*');
  });</script>`;

test('a paste reaches the page as a paste, in a frame too, and is inserted if the page leaves it', async (t) => {
  const { person, shows, logs } = await watch(
    t,
    `${BOXES}<script>onmessage = ({ data }) => log.push(data)</script><iframe src="{{OTHER}}/boxes" ${row(1)}></iframe>
     <form onsubmit="log.push('sent'); return false"><input id=line ${row(2)}></form><textarea id=lines ${row(3)}></textarea>`,
    { files: { boxes: BOXES } },
  );
  await person.click(30, 30);
  await person.paste('402917');
  await logs('4,0,2,9,1,7');
  await person.click(140, 130);
  await person.paste('135790\n');
  await logs('1,3,5,7,9,0');
  for (const y of [225, 325]) {
    await person.click(250, y);
    await person.paste('one\r\ntwo\r\n');
  }
  await shows('[line.value, lines.value.trim(), log]', ['one two', 'one\ntwo', []]);
});

test("what a person copies, or a page's button copies for them, is on their own clipboard", async (t) => {
  const { page, person } = await watch(
    t,
    `<input value="recovery <b>4711" ${row(1)}><button ${row(2)} onclick="navigator.clipboard.writeText('key-' + ++count)">Copy key</button>
     <textarea ${row(3)} oncopy="event.preventDefault(); event.stopPropagation(); event.clipboardData.setData('text/plain', 'its own')">x</textarea>
     <script>var count = 0</script>`,
  );
  const clipboard = 'navigator.clipboard.readText()';
  await person.click(250, 125);
  await person.press('Control+a', 'Control+c');
  await person.has(clipboard, 'recovery <b>4711');
  await person.reads(/Copied “recovery <b>4711”/);
  await person.click(250, 225);
  await person.has(clipboard, 'key-1');
  // What the agent has the page copy is not the person's.
  await page.click({ name: 'Copy key' });
  await person.reads(/Copy key.*(Done|No change)/s, '#steps');
  assert.equal(await person.eval(clipboard), 'key-1');
  await person.click(250, 325);
  await person.press('Control+a', 'Control+c');
  await person.has(clipboard, 'its own');
});

test('on a phone a finger taps, scrolls and drags, and its keyboard types', async (t) => {
  const { person, shows, logs } = await watch(
    t,
    `<body style="height: 4000px"><input type=range id=slider value=0 ${row(1)}><input id=field ${row(2)}>
     <div id=pad style="position: absolute; left: 600px; top: 100px; width: 300px; height: 400px; touch-action: none"
       onpointerup="log.push(event.offsetY > 250)"></div>
     <div style="position: absolute; left: 950px; top: 100px; width: 300px; height: 400px" onmouseup="log.push(event.offsetY > 250)"></div>
     <div id=pane style="position: absolute; left: 100px; top: 400px; width: 400px; height: 200px; overflow: auto"><p style="width: 2000px">Wide</div>`,
    { device: PHONE },
  );
  const swipe = async (from, to, rest) =>
    person.touch(between(await person.spot(...from), await person.spot(...to)), rest);
  await swipe([108, 125], [500, 125]);
  await shows('+slider.value', 100);
  await swipe([750, 150], [750, 450]);
  await logs(true);
  // A finger that rests first drags where it would have scrolled.
  await swipe([1100, 150], [1100, 450], 0.6);
  await logs(true);
  await swipe([450, 500], [150, 500]);
  await shows('[pane.scrollLeft > 200, scrollY]', [true, 0]);

  await person.click(250, 225);
  await person.click('Keyboard');
  // A phone's keyboard names no keys.
  for (const text of ['4', '2', '7']) await person.call('Input.insertText', { text });
  await person.eval('document.execCommand("delete")');
  await person.call('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
  await person.call('Input.insertText', { text: '日本' });
  await shows('field.value', '42日本');

  await swipe([550, 650], [550, 150]);
  await shows('Math.abs(scrollY - 500) < 60', true);
});

test('the page can be fitted to a phone, and has its own size again for the agent', async (t) => {
  const { page, person, shows } = await watch(t, '<h1>Sign in</h1><button>Next</button>', { device: PHONE });
  await person.click('Fit');
  await shows('innerWidth', await person.eval('stage.clientWidth'));
  await person.has('document.images.screen.naturalWidth < 400', true);
  await page.click({ name: 'Next' });
  await shows('[innerWidth, innerHeight]', [1280, 720]);
  await person.has('fit.ariaPressed', 'false');
});
