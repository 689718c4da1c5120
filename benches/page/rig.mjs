// The browser, the two sides of each comparison, and their clocks. Both clocks stop at the first paint after the answer.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright';
import { host } from '../../tests/browser/host.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** The library's benchmark writes the tables here. */
export const DATA = join(ROOT, 'target/bench');
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
/** A peer that takes longer than this, beside a time of ours, is stopped. */
export const patience = (ours) => Math.max(10_000, 2.5 * ours || 0);

const server = await host({ '/site/': join(ROOT, 'dist'), '/webr/': join(ROOT, 'benches/node_modules/webr/dist'), '/data/': DATA });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined, args: ['--disable-background-networking'] });
writeFileSync(join(DATA, 'index.html'), '<!doctype html><body></body>');

export const close = () => browser.close().then(server.close);

export async function median(times, measure) {
  const values = [];
  for (let run = 0; run < times; run += 1) values.push(await measure(run));
  return values.toSorted((a, b) => a - b)[times >> 1];
}

/** A median of three; one run is enough for a job of over a second. */
export async function typical(measure) {
  const first = await measure();
  return first > 1000 ? first : median(3, (run) => (run ? measure() : first));
}

export const say = (job, text) => console.log(`${job.padEnd(44)} ${text}`);

export function print(job, ours, peer, peerName = 'webR') {
  const over = peer === Infinity ? 'over ' : '';
  const time = peer === Infinity ? patience(ours) : peer;
  const beside = peer ? `  ${peerName} ${over}${time.toFixed(0)} ms: ${over}${(time / ours).toFixed(1)}×` : '';
  say(job, Number.isNaN(ours) ? 'refused' : `${ours.toFixed(0).padStart(6)} ms${beside}`);
}

/** Gives each page `painted()`, the clock after the next paint, and `answered(old)`, that after an answer newer than `old`. */
function clocks() {
  window.painted = () => new Promise((done) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => done(performance.now()));
    port1.start();
    port2.postMessage(0);
  }));
  window.answered = (old) => new Promise((done) => {
    const look = () => {
      if ([undefined, old].includes(document.querySelector('main[aria-busy=false]')?.dataset.revision)) return;
      watch.disconnect();
      done(window.painted());
    };
    const watch = new MutationObserver(look);
    watch.observe(document, { subtree: true, childList: true, attributeFilter: ['aria-busy', 'data-revision'] });
    look();
  });
  window.first = window.answered();
}

/** A page in a new profile, so that nothing is cached. */
async function newPage(path) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(clocks);
  await page.goto(server.origin + path, { waitUntil: 'commit' });
  return page;
}

export async function onPage(path, body) {
  const page = await newPage(path);
  return body(page).finally(() => page.close());
}

/** From the start of navigation to the first painted answer. */
export const loaded = (page) => page.evaluate(() => window.first);

/** From the event that `action` causes to the painted answer. */
export async function timed(page, event, action) {
  await page.evaluate((type) => {
    const began = new Promise((done) => addEventListener(type, ({ timeStamp }) => done(timeStamp), { capture: true, once: true }));
    const { promise: never, reject } = Promise.withResolvers();
    const timer = setTimeout(reject, 120_000, new Error('No answer came.'));
    const took = Promise.all([began, window.answered(document.querySelector('main').dataset.revision)]).then(([from, to]) => to - from);
    window.took = Promise.race([took, never]).finally(() => clearTimeout(timer));
  }, event);
  await action();
  return page.evaluate(() => window.took);
}

export const typed = (page, formula) => timed(page, 'input', () => page.getByLabel('Model formula').fill(formula));
export const linked = (page, query) => timed(page, 'hashchange', () => page.evaluate((own) => { location.hash = `#/analyze?${own}`; }, query));
export const opened = (page, name) => timed(page, 'change', () => page.getByLabel('Open data file').setInputFiles(join(DATA, name)));

/** `body` gets the page once its engine has loaded, as it has by the time a user has found a file. */
export const onApp = (body) => onPage('/site/#/analyze?data=treasury&tab=data', async (page) => {
  await loaded(page);
  await linked(page, 'data=treasury');
  await page.waitForTimeout(2500);
  return body(page);
});

/** A page with these npm packages as `peer`, such as `{ Chart: 'chart.js/auto' }`. */
export const onPeer = (packages, body) => onPage('/data/', async (page) => {
  const contents = `window.peer = { ${Object.entries(packages).map(([name, from]) => `${name}: require('${from}')`)} };`;
  const { outputFiles } = buildSync({ stdin: { contents, resolveDir: join(ROOT, 'benches') }, bundle: true, write: false });
  await page.waitForLoadState();
  await page.addScriptTag({ content: outputFiles[0].text });
  return body(page);
});

/** webR in a page that shows what R prints and draws. */
export class WebR {
  /** `setUp` is R code that is not timed. It can read `file` from the data folder as "data". */
  constructor(setUp = '', file = '') {
    Object.assign(this, { setUp, file });
  }

  /** Gives the time from the start of navigation to a first fit. */
  async start() {
    this.page = await newPage('/data/');
    return this.page.evaluate(async ({ setUp, file }) => {
      window.R = new (await import('/webr/webr.js')).WebR({ baseUrl: `${location.origin}/webr/` });
      await window.R.init();
      await window.R.evalRVoid('summary(lm(mpg ~ wt, mtcars))');
      const ready = performance.now();
      if (file) await window.R.FS.writeFile('data', new Uint8Array(await (await fetch(file)).arrayBuffer()));
      await window.R.evalRVoid(setUp);
      return ready;
    }, { setUp: this.setUp, file: this.file });
  }

  /** Infinity if it was stopped; nothing if R failed, as it does when out of memory. */
  async time(code, wait = 60_000) {
    if (process.env.PEERS === 'no') return undefined;
    if (!this.page) await this.start();
    const time = await this.page.evaluate(([source, limit]) => {
      const run = async () => {
        const [shelter, began] = [await new window.R.Shelter(), performance.now()];
        const { output, images } = await shelter.captureR(source, { withAutoprint: true, captureConditions: false, captureGraphics: { width: 300, height: 200, pointsize: 8 } });
        const pictures = images.map((image) => {
          const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
          canvas.getContext('bitmaprenderer').transferFromImageBitmap(image);
          return canvas;
        });
        document.body.replaceChildren(...pictures, Object.assign(document.createElement('pre'), { textContent: output.map(({ data }) => data).join('\n') }));
        const end = await window.painted();
        await shelter.purge();
        return end - began;
      };
      const failed = async (error) => { throw new Error(await error.message); };
      return Promise.race([run().catch(failed), new Promise((done) => setTimeout(done, limit, Infinity))]);
    }, [code, wait]).catch((error) => say('webR failed', error.message.split('\n')[0]));
    if (!Number.isFinite(time)) await this.stop();
    return time;
  }

  async stop() {
    await this.page?.close();
    this.page = undefined;
  }

  /** Of one job. */
  async alone(code) {
    return typical(() => this.time(code)).finally(() => this.stop());
  }
}
