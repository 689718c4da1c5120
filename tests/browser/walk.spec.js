// A seeded random walk through Analyze on awkward data. STEPS and SEED make a longer or a different one.
import { App, expect, test } from './app.js';

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 16);
const COMPARE_EVERY = 40;
const HANG = 60_000;

const wobble = (i) => (i * i) % 7;
const usual = (i) => [2 * i + wobble(i) + 1, i + 1, wobble(i) % 2, 'abc'[i % 3]];
const scaled = (power) => (i) => usual(i).map((value, at) => (at < 2 ? `${value}e${power}` : value));
const LONG = 'Household_income_before_tax_'.repeat(8);
// A file without rows is refused, so that one has its only row deleted.
const FILES = {
  'no rows': [1, usual, { query: '&edits=[{"delete_rows":[1]}]' }],
  'one row': [1, usual],
  'constant columns': [12, () => [5, 3, 1, 'a']],
  'all missing': [12, () => ['NA', 'NA', 'NA', 'NA']],
  'huge values': [12, scaled(300)],
  'tiny values': [12, scaled(-300)],
  '1,000 levels': [1100, (i) => usual(i).with(3, `level${i % 1000}`)],
  'long names': [12, (i) => usual(i).with(3, LONG + (i % 3)), { prefix: LONG }],
  'a perfect fit': [12, (i) => [2 * i + 3, i + 1, Number(i > 5), 'abc'[i % 3]]],
  'ordinary data': [40, usual],
};
const FORMULAS = ['Y ~ X', 'Y ~ X + D', 'Y ~ X * G', 'Y ~ G', 'D ~ X', 'D ~ X + G', 'Y ~ 1', 'Y ~ 0 + X', 'log(Y) ~ log(X)', 'Y ~ poly(X, 2)', 'Y ~ X | D', 'G ~ X', 'Y ~'];
const ENTRIES = ['', '0', '1', '2', '-1', '0.5', '90', '1e300', '1e-300', 'X', 'X = 0', 'X > 3'];
const CONTROLS = 'main :is(select:not([aria-label=Estimator]), input[type=checkbox], input[type=range], .entry)';
const MOVES = [
  ['.tabs button'], ['[aria-label=Estimator]'], ['.role'], ['.formula', FORMULAS], ['.formula', FORMULAS], ['.variable, .choices button'],
  [CONTROLS, ENTRIES], [`.cards :is(${CONTROLS})`, ENTRIES], ['.fold > button'], ['.figure, [data-figure]'], ['.figure, [data-figure]'],
  ['.explanation :is(button, [data-figure])'], ['.cards button:not(.figure)'], ['.cards button:not(.figure), .problem button'],
  ['.surface[data-keys*=Delete]'], ['.tools button', 'Undo'], ['.tools button', 'Redo'],
];

/** In the page: notes the text drawn on plots, and the worker's jobs, since findings and explanations arrive after `aria-busy` clears. */
function watch() {
  const [{ postMessage }, { fillText }] = [Worker.prototype, CanvasRenderingContext2D.prototype];
  Object.assign(window, { jobs: new Set(), drawn: [] });
  // A message starts with its variant (an order's 0 is Start, and news's 2 is Done), then the job's id as a varint.
  const id = (bytes) => String(bytes.slice(1, 2 + bytes.subarray(1).findIndex((byte) => byte < 128)));
  const [hear, forget] = [({ data }) => data[0] === 2 && window.jobs.delete(id(data)), () => window.jobs.clear()];
  Worker.prototype.postMessage = function (message) {
    this.addEventListener('message', hear);
    this.addEventListener('error', forget);
    if (Array.isArray(message)) window.jobs[message[0][0] === 0 ? 'add' : 'delete'](id(message[0]));
    postMessage.call(this, message);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.drawn.push(text);
    fillText.call(this, text, ...place);
  };
}

/** In the page: uses one of the controls on offer, and says which. Events are sent to it, as the explanation may cover it. */
function use([selector, wanted, which, share]) {
  const name = (element) => element.ariaLabel ?? (element.closest('label') ?? element).textContent.trim();
  const isOffered = (element) => element.checkVisibility() && !element.closest(':disabled, [inert]') && !name(element).startsWith('Copy');
  const all = [...document.querySelectorAll(selector)].filter((element) => isOffered(element) && (!wanted || element.tagName !== 'BUTTON' || name(element) === wanted));
  const element = all[Math.floor(which * all.length)];
  if (!element) return null;
  const label = name(element).slice(0, 60);
  if (element.matches('.surface')) {
    for (const key of ['ArrowRight', 'Delete']) element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    element.dispatchEvent(new PointerEvent('pointerleave'));
    return `exclude a point of "${label}"`;
  }
  if (!element.matches('select, textarea, input:not([type=checkbox])')) {
    element.dispatchEvent(new MouseEvent('click', { bubbles: true }));
    return `click "${label}"`;
  }
  if (element.options) element.value = [...element.options].some(({ value }) => value === wanted) ? wanted : element.options[Math.floor(share * element.length)]?.value;
  else element.value = element.type === 'range' ? Number(element.min) + share * (element.max - element.min) : wanted;
  const step = `set "${label}" to "${element.value}"`;
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
  return step;
}

/** In the page: waits until nothing more is on its way, and reads the screen. Findings are asked for one frame and one task after an answer. */
async function look(patience) {
  const [start, isIdle] = [performance.now(), () => document.querySelector('main').ariaBusy === 'false' && window.jobs.size === 0];
  for (let wasIdle = false; !(wasIdle && isIdle());) {
    wasIdle = isIdle();
    if (performance.now() - start > patience) throw new Error('The page is still busy.');
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const hints = all('main :is([title], [aria-label], input)', ({ title, ariaLabel, value, placeholder }) => [title, ariaLabel, value, placeholder].join(' '));
  const text = [document.body.innerText, ...hints, ...window.drawn.splice(0)].join('\n');
  // A sentence may say that a log is undefined.
  const faults = text.match(/.{0,60}(NaN|\binf\b|Infinity|(?<! is )undefined|\[object|The calculation stopped).{0,60}/g) ?? [];
  // Exempt: the cards of the last model that worked, and the findings, which tell of the model before.
  const cards = all('.problem, .cards:not([inert]) [data-card]', (card) => card.innerText);
  const [tab, estimator] = [all('.tabs [aria-current]', (own) => own.textContent)[0], all('[aria-label=Estimator]', (own) => own.value)[0]];
  if (document.documentElement.scrollWidth > innerWidth) faults.push(`${tab} overflows at ${innerWidth}px`);
  return { faults, cards, tab, estimator, isStuck: Boolean(document.querySelector('.stale')), address: document.querySelector('.top nav a').hash };
}

// Motion is reduced so that a simulation goes straight to its end.
test.use({ reducedMotion: 'reduce' });

let steps = [];
test.afterEach(() => {
  if (test.info().errors.length > 0) console.log(`SEED=${SEED} STEPS=${STEPS}, ${test.info().title}:\n${steps.map((step, at) => `${at + 1}. ${step}`).join('\n')}`);
});

Object.entries(FILES).forEach(([title, [rows, row, { query = '', prefix = '' } = {}]], place) => test(`a random walk on ${title}`, async ({ app, page, browser }) => {
  test.setTimeout(4 * HANG + 2000 * STEPS);
  let state = 100 * SEED + place;
  const random = () => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0), (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const csv = `${[[...'yxdg'].map((name) => prefix + name), ...Array.from({ length: rows }, (_, i) => row(i))].join('\n')}\n`;
  const [errors, reported, reached] = [[], new Set(), new Set()];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.text().includes('panicked') && errors.push(message.text().split('Stack:')[0]));
  let seen;
  steps = [];

  async function check(step) {
    steps.push(step);
    seen = await page.evaluate(look, HANG);
    reached.add(seen.tab).add(seen.estimator);
    const faults = [...errors.splice(0), ...seen.faults].filter((fault) => !reported.has(fault) && reported.add(fault));
    if (faults.length > 0) expect.soft(faults, `step ${steps.length}, at ${seen.address}`).toEqual([]);
  }

  async function move([selector, wanted]) {
    const text = Array.isArray(wanted) ? pick(wanted).replace(/[YXDG]/g, (letter) => prefix + letter.toLowerCase()) : wanted;
    const step = await page.evaluate(use, [selector, text, random(), random()]);
    if (step) await check(step);
    return step;
  }

  async function start(own, address) {
    await own.page.addInitScript(watch);
    await own.visit(address);
    await own.choose(csv);
    await expect(own.formula).toBeVisible({ timeout: HANG });
  }

  async function compare() {
    await move(['.float button', 'Deselect']);
    const fresh = new App(await browser.newPage(), app.url);
    await start(fresh, seen.address);
    expect.soft(seen.cards, `a fresh page after step ${steps.length}, at ${seen.address}`).toEqual((await fresh.page.evaluate(look, HANG)).cards);
    await fresh.page.close();
    await page.setViewportSize({ width: 360, height: 900 });
    await check('narrow the window');
    await page.setViewportSize({ width: 1440, height: 900 });
    await check('widen it');
  }

  await start(app, `#/analyze?file=data.csv&size=${csv.length}${query}`);
  await check('open the file');
  const [tabs, estimators] = await Promise.all(['.tabs button', '[aria-label=Estimator] option'].map((selector) => page.locator(selector).allTextContents()));
  const stops = [...tabs.map((tab) => ['.tabs button', tab]), ...estimators.map((estimator) => ['[aria-label=Estimator]', estimator]), ...Array(STEPS).fill(null)];
  while (stops.length > 0) {
    const [stop] = stops.splice(Math.floor(random() * stops.length), 1);
    if (stop) await move(stop);
    else while (!await move(pick(MOVES)));
    // Without this, one bad entry would leave the rest of the walk with nothing to look at.
    if (seen.isStuck && random() < 0.8) await move(['.tools button', 'Undo']);
    if (stops.length % COMPARE_EVERY === 0) await compare();
  }
  expect(Math.min(tabs.length, estimators.length)).toBeGreaterThanOrEqual(10);
  expect([...tabs, ...estimators].filter((name) => !reached.has(name))).toEqual([]);
}));
