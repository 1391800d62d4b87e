// page.route and page.emulate. Chrome does these itself, and on WebKit a script stands in.
import assert from 'node:assert/strict';
import { createHash, createPublicKey, verify } from 'node:crypto';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';

const ASK = `<script>
  const get = (url, init) => fetch(url, init).then(async (reply) => reply.status + ' ' + (await reply.text()), (error) => error.name);
  const load = (url, more) => new Promise((done) => {
    const request = Object.assign(new XMLHttpRequest(), { onload: () => done([request.status, request.response]) });
    request.onerror = request.ontimeout = ({ type }) => done(type);
    request.open('GET', url);
    Object.assign(request, more).send();
  });</script>`;
const echo = ({ headers }, response) =>
  response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end(headers['x-preview'] ?? 'none');

test('routes answer, fail and delay fetch and XHR, in frames and popups and across loads', async (t) => {
  const { page, site, skiff } = await stage(
    t,
    `${ASK}<button onclick="get('api/cart', { method: 'POST' })">Add</button><a href="inner.html" target="_blank">More</a>
    <iframe src="{{OTHER}}/inner.html"></iframe>`,
    { 'inner.html': `${ASK}<script>var first = get('api/cart')</script>`, 'api/cart': 'real', 'api/carts': 'all' },
  );
  await page.route('/api/cart', { fulfill: { body: '{"items":2}' } });
  const { routes } = await page.route('/api/cart', { method: 'post', fulfill: { status: 503, body: 'Closed' } });
  assert.deepEqual(routes, ['POST /api/cart: 503', '/api/cart: 200']);
  const across = `get('${site.other}/api/cart', { headers: { 'X-Own': '1' } })`;
  const asked = `Promise.all([get('api/cart?a=1'), get('api/carts'), ${across}, load('api/cart', { responseType: 'json' })])`;
  assert.deepEqual(await page.eval(asked), ['200 {"items":2}', '200 all', '200 {"items":2}', [200, { items: 2 }]]);
  assert.equal(await page.eval("get('api/cart')", { frame: 'inner' }), '200 {"items":2}');

  const { errors, requests } = await page.click({ name: 'Add' });
  assert.deepEqual(
    [errors, requests],
    [['POST api/cart failed: HTTP 503: Closed (by page.route)'], ['POST /api/cart 503']],
  );
  assert.deepEqual(
    (await page.network({ failed: true })).requests.map(({ routed }) => routed),
    [true],
  );
  await page.reload();
  assert.equal(await page.eval('first', { frame: 'inner' }), '200 {"items":2}');
  const popup = skiff.page((await page.click({ name: 'More' })).opened);
  assert.equal(await popup.eval('first'), '200 {"items":2}');

  await page.route('/api/cart', { abort: true });
  assert.deepEqual(await page.eval("Promise.all([get('api/cart'), load('api/cart')])"), ['TypeError', 'error']);
  await page.route('/api/cart', { delayMs: 60_000 });
  const hurried = "get('api/cart', { signal: AbortSignal.timeout(20) }), load('api/cart', { timeout: 20 })";
  assert.deepEqual(await page.eval(`Promise.all([${hurried}])`), ['TimeoutError', 'timeout']);
  await page.route('/api/cart', { delayMs: 20 });
  assert.deepEqual(await page.eval("Promise.all([get('api/cart'), load('api/cart')])"), ['200 real', [200, 'real']]);
  await assert.rejects(page.route('/api/typo', { remove: true }), /no rule/);
  assert.deepEqual(await page.route(undefined, { remove: true }), { routes: [] });
});

test('a route cannot widen allowedOrigins', async (t) => {
  const { page, site } = await stage(t, ASK, {}, { allowedOrigins: ['127.0.0.1:*'] });
  await assert.rejects(page.route(`${site.other}/api`, { fulfill: {} }), /cannot widen/);
  await page.route('/api', { fulfill: { body: 'made up' } });
  assert.deepEqual(await page.eval(`Promise.all([get('/api'), get('${site.other}/api')])`), [
    '200 made up',
    'TypeError',
  ]);
  assert(!site.requests.some((each) => each.startsWith(site.other)));
});

test('headers go only to the origins named, and offline fails requests', async (t) => {
  const seen = [];
  const { page, site } = await stage(t, `${ASK}<script>onoffline = ononline = ({ type }) => log.push(type)</script>`, {
    echo,
    away: (_, response) => response.writeHead(302, { Location: `${site.other}/spy` }).end(),
    spy: ({ headers }, response) => {
      seen.push(headers['x-preview']);
      response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' }).end();
    },
  });
  await assert.rejects(page.emulate({ headers: { 'X-Preview': 'a\r\nHost: b' } }), /on one line/);
  const { headers, headerOrigins } = await page.emulate({ headers: { 'X-Preview': 'blue' } });
  assert.deepEqual([headers, headerOrigins], [{ 'x-preview': '••••••' }, [site.url]]);
  const asked = `get('away').then(() => Promise.all([get('echo'), load('echo'), get('${site.other}/echo')]))`;
  assert.deepEqual(await page.eval(asked), ['200 blue', [200, 'blue'], '200 none']);
  assert(!seen.includes('blue'));

  await page.emulate({ offline: true, headers: {} });
  assert.deepEqual(await page.eval("Promise.all([navigator.onLine, get('echo'), load('echo')])"), [
    false,
    'TypeError',
    'error',
  ]);
  await page.emulate({ offline: false });
  assert.deepEqual(await page.eval("Promise.all([get('echo'), log])"), ['200 none', ['offline', 'online']]);
});

test('a device, a time zone and a position hold until they are reset', async (t) => {
  const { page } = await stage(t, '<button onclick="log.push(1)" style="margin: 200px">Go</button>', {
    agent: ({ headers }, response) => response.end(headers['user-agent']),
  });
  const agents = "fetch('agent').then(async (reply) => navigator.userAgent + (await reply.text()))";
  const media = (query) => `matchMedia('(${query})').matches`;
  const device = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, ${media('pointer: coarse')}, ${media('prefers-reduced-motion')}]`;
  const plain = await page.eval(`[${device}, new Date(0).toString()]`);
  assert.doesNotMatch(await page.eval(agents), /headless/i);
  await assert.rejects(page.emulate({ timezone: 'Mars/Olympus' }), /IANA/);

  await page.emulate({ device: 'iphone', reducedMotion: true });
  await page.emulate({ timezone: 'america/new_york', geolocation: { latitude: 40.7, longitude: -74 } });
  await page.reload();
  assert.deepEqual(await page.eval(device), [393, 3, true, true, true]);
  assert.match(await page.eval(agents), /^Mozilla\/5.0 \(iPhone.*Mozilla\/5.0 \(iPhone/);
  await page.click({ name: 'Go' });
  assert.deepEqual([await page.eval('log'), (await page.screenshot()).width], [[1], 393]);
  for (const [script, wanted] of [
    ['new Date(0).toString()', 'Wed Dec 31 1969 19:00:00 GMT-0500 (Eastern Standard Time)'],
    ['new Date(2027, 6, 1).toISOString()', '2027-07-01T04:00:00.000Z'],
    ["new Date('2027-03-14T02:30').toISOString()", '2027-03-14T07:30:00.000Z'],
    ["new Date('2027-11-07T01:30').toISOString()", '2027-11-07T05:30:00.000Z'],
    ["[new Date('2027-01-01').getDate(), new Date('2027-01-01T00:00+01:00').getHours()]", [31, 18]],
    ["new Date(new Date('2027-03-13T12:00').setDate(14)).toISOString()", '2027-03-14T16:00:00.000Z'],
    ["[new Date(0).toLocaleDateString('en-GB'), new Date(0).getTimezoneOffset()]", ['31/12/1969', 300]],
    ['Intl.DateTimeFormat().resolvedOptions().timeZone', 'America/New_York'],
    ["navigator.permissions.query({ name: 'geolocation' }).then(({ state }) => state)", 'granted'],
    ['new Promise((done) => navigator.geolocation.watchPosition(({ coords }) => done(log.push(coords.latitude))))', 2],
  ])
    assert.deepEqual(await page.eval(script), wanted, script);
  await page.emulate({ geolocation: { latitude: 1, longitude: 2 } });
  assert.deepEqual(await page.eval('log'), [1, 40.7, 1]);
  await page.emulate({ permissions: [] });
  assert.equal(
    await page.eval('new Promise((done) => navigator.geolocation.getCurrentPosition(done, ({ code }) => done(code)))'),
    1,
  );

  assert.deepEqual(await page.emulate({ reset: true }), {});
  assert.deepEqual(await page.eval(`[${device}, new Date(0).toString()]`), plain);
});

test('a passkey that is made on one page signs in on the next', async (t) => {
  const { page, site } = await stage(
    t,
    `<button onclick="ask('create', { rp: { name: 'Shop' }, user: { id: new Uint8Array([7]), name: 'ada', displayName: '' },
      pubKeyCredParams: [{ type: 'public-key', alg: -7 }] })">Sign up</button>
    <button onclick="ask('get', {})">Sign in</button><button onclick="ask('get', { rpId: 'shop.test' })">Elsewhere</button>
    <script>const ask = (how, more) => navigator.credentials[how]({ publicKey: { challenge: new Uint8Array([1, 2, 3]), ...more } })
      .then((key) => log.push(key instanceof PublicKeyCredential && key.toJSON()), ({ name }) => log.push(name))</script>`,
  );
  const press = async (name) => {
    await page.open(site.other);
    await page.click({ name });
    return page.eval('log[0]');
  };
  await page.emulate({ passkeys: true });
  assert.equal(await press('Sign in'), 'NotAllowedError');
  const made = await press('Sign up');
  const { id, response } = await press('Sign in');
  assert.equal(await press('Elsewhere'), 'SecurityError');

  const bytes = (text) => Buffer.from(text, 'base64url');
  const hash = (data) => createHash('sha256').update(data).digest();
  assert.deepEqual([id, ...bytes(response.userHandle)], [made.id, 7]);
  assert.deepEqual(JSON.parse(bytes(response.clientDataJSON)), {
    type: 'webauthn.get',
    challenge: 'AQID',
    origin: site.other,
    crossOrigin: false,
  });
  assert.deepEqual(bytes(response.authenticatorData).subarray(0, 32), hash('localhost'));
  // A server takes the key from the end of the attestation: x and y, each after its CBOR label.
  const attestation = bytes(made.response.attestationObject);
  const [x, y] = [attestation.subarray(-67, -35), attestation.subarray(-32)].map((each) => each.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const signed = Buffer.concat([bytes(response.authenticatorData), hash(bytes(response.clientDataJSON))]);
  assert(verify('sha256', signed, key, bytes(response.signature)));
});
