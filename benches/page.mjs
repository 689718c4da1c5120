// Times the built site in Chromium beside its browser peers, on data drawn afresh for each run.
// Usage: node benches/page.mjs [start] [large] [tabs] [drag] [select] [simulate]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright';
import { host } from '../tests/browser/host.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'leastwise-'));
const server = await host({ '/site/': join(here, '../dist'), '/webr/': join(here, 'node_modules/webr/dist'), '/data/': scratch });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined, args: ['--disable-background-networking'] });
writeFileSync(join(scratch, 'index.html'), '<!doctype html>');

const named = (length) => Array.from({ length }, (_, j) => `x${j + 1}`);
const NAMES = named(10);
const MODEL = `y ~ ${NAMES.join(' + ')}`;

function writeData(rows, names = NAMES) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  const row = () => {
    const x = names.map(() => 50 + 10 * normal());
    return [x.slice(0, 10).reduce((sum, value) => sum + value / 3, 8 * normal()), ...x].map((value) => value.toFixed(4)).join(',');
  };
  const path = join(scratch, `${rows}.csv`);
  writeFileSync(path, `y,${names}\n${Array.from({ length: rows }, row).join('\n')}\n`);
  return path;
}

async function median(times, measure) {
  const values = [];
  for (let run = 0; run < times; run += 1) values.push(await measure(run));
  return values.toSorted((a, b) => a - b)[times >> 1];
}

function print(job, ours, peer, peerName) {
  const beside = peer ? `  ${peerName} ${peer.toFixed(0)} ms: ${(peer / ours).toFixed(1)}×` : '';
  console.log(`${job.padEnd(40)} ${ours.toFixed(0).padStart(6)} ms${beside}`);
}

/** Runs `body` on a page in a new profile, so that nothing is cached. */
async function onPage(path, body) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(server.origin + path, { waitUntil: 'commit' });
  return body(page).finally(() => page.close());
}

/** The page's clock once an answer newer than `revision` is painted. */
async function painted(page, revision) {
  await page.waitForFunction((old) => ![undefined, old].includes(document.querySelector('main[aria-busy=false]')?.dataset.revision), revision);
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))));
}

/** From the event that `action` causes to the painted answer. */
async function timed(page, event, action) {
  const revision = await page.locator('main').getAttribute('data-revision');
  await page.evaluate((type) => addEventListener(type, ({ timeStamp }) => { window.began = timeStamp; }, { capture: true, once: true }), event);
  await action();
  return await painted(page, revision) - await page.evaluate(() => window.began);
}

const typed = (page, formula) => timed(page, 'input', () => page.getByLabel('Model formula').fill(formula));

const onFile = (path, formula, body) => onPage('/site/#/analyze?data=treasury', async (page) => {
  await painted(page);
  const opening = await timed(page, 'change', () => page.getByLabel('Open data file').setInputFiles(path));
  return body(page, opening + await typed(page, formula));
});

/** `body` gets a function that times R code, and the time at which webR's first fit was done. */
const onWebR = (body) => onPage('/data/', async (page) => {
  const ready = await page.evaluate(async () => {
    window.R = new (await import('/webr/webr.js')).WebR({ baseUrl: `${location.origin}/webr/` });
    await window.R.init();
    await window.R.evalRVoid('summary(lm(mpg ~ wt, mtcars))');
    return performance.now();
  });
  return body((code) => page.evaluate(async (source) => {
    const began = performance.now();
    await window.R.evalRVoid(source);
    return performance.now() - began;
  }, code), ready);
});

const rData = (rows) => `d <- data.frame(y = rnorm(${rows}), matrix(rnorm(${rows} * 10), ncol = 10))`;

async function start() {
  const files = await onPage('/site/#/analyze?data=treasury', async (page) => {
    await painted(page);
    return page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname.replace('/site/', '')));
  });
  const needed = new Set(['index.html', ...files.filter((name) => !/worker|^blob|offline/.test(name) && !name.includes('://'))]);
  const bytes = [...needed].reduce((sum, name) => sum + gzipSync(readFileSync(join(here, '../dist', name))).length, 0);
  console.log(`${'Gzipped, before the first table'.padEnd(40)} ${(bytes / 1000).toFixed(0).padStart(6)} kB`);
  print('Cold start', await median(5, () => onPage('/site/#/analyze?data=treasury', painted)), await median(3, () => onWebR(async (_, ready) => ready)), 'webR');
}

async function large() {
  const path = writeData(1_000_000);
  const contents = "import * as udsv from 'udsv'; import Fit from 'ml-regression-multivariate-linear'; window.peer = { udsv, Fit };";
  buildSync({ stdin: { contents, resolveDir: here }, bundle: true, outfile: join(scratch, 'peer.js') });
  const peer = await onPage('/data/', async (page) => {
    await page.addScriptTag({ url: 'peer.js' });
    return page.evaluate(async () => {
      const [{ udsv, Fit }, blob] = [window.peer, await (await fetch('1000000.csv')).blob()];
      const [began, text] = [performance.now(), await blob.text()];
      const rows = udsv.initParser(udsv.inferSchema(text)).typedArrs(text);
      new Fit(rows.map((row) => row.slice(1)), rows.map((row) => row.slice(0, 1))).toJSON();
      return performance.now() - began;
    });
  });
  print('1,000,000 × 11 CSV to table and plots', await median(3, () => onFile(path, MODEL, async (_, time) => time)), peer, 'uDSV + ml-regression');
  const rRefit = await onWebR(async (time) => time(rData(1e6)).then(() => median(3, () => time('summary(lm(y ~ ., d))'))));
  await onFile(path, MODEL, async (page) => {
    print('Refit, 1,000,000 rows', await median(5, (run) => typed(page, MODEL.replace(NAMES[run], `I(${NAMES[run]}^2)`))), rRefit, 'webR');
    await page.waitForTimeout(5000);
    // WebAssembly memory never shrinks, so its size is its peak.
    const bytes = await page.workers()[0].evaluate('wasm_bindgen().then(({ memory }) => memory.buffer.byteLength)');
    console.log(`${'Peak memory of the worker'.padEnd(40)} ${(bytes / 1e6).toFixed(0).padStart(6)} MB  ${(bytes / 88e6).toFixed(1)}× the numbers`);
  });
}

// What base R needs for each tab's numbers. It draws nothing.
const R_TABS = {
  Check: `e <- resid(m); f <- fitted(m); influence.measures(m); lm(e^2 ~ x); lm(e^2 ~ (.)^2 + I(x^2), d[-1]); lm(d$y ~ x + I(f^2) + I(f^3))
    lowess(f, e); lowess(f, sqrt(abs(rstandard(m)))); qqnorm(e, plot.it = FALSE); solve(cor(x)); update(m, subset = -1)`,
  Test: `drop1(m, test = "F"); anova(m); apply(x, 2, cor.test, d$y); X <- model.matrix(m); b <- summary(m)$cov.unscaled; h <- hatvalues(m)
    for (k in c(0, 0, 0.5, 1)) b %*% crossprod(X * resid(m) / (1 - h)^k) %*% b`,
  Predict: 'predict(m, d[1:200, ], interval = "prediction"); max(hatvalues(m))',
  Explore: 'summary(d); sapply(d, sd); cor(d); hist(d$y, plot = FALSE); boxplot.stats(d$y)',
  Data: 'format(d[1:80, ])',
};

async function tabs() {
  for (const rows of [500, 5000, 100_000]) {
    const peers = await onWebR(async (time) => {
      await time(`${rData(rows)}; m <- lm(y ~ ., d); x <- as.matrix(d[-1])`);
      const times = {};
      for (const [tab, code] of Object.entries(R_TABS)) times[tab] = await median(3, () => time(code));
      return times;
    });
    await onFile(writeData(rows), MODEL, async (page) => {
      const visit = (name) => timed(page, 'click', () => page.locator('.tabs').getByText(name).click());
      for (const tab of Object.keys(R_TABS)) {
        print(`${tab} tab, ${rows.toLocaleString('en')} × 10`, await median(3, () => visit('Fit').then(() => visit(tab))), peers[tab], 'webR, numbers only,');
      }
    });
  }
}

const drag = () => onFile(writeData(5000), 'y ~ x1', async (page) => {
  await page.waitForTimeout(1000);
  const rates = await page.evaluate(async () => {
    const surface = document.querySelector('[data-card=picture] .surface');
    const { left, top, width, height } = surface.getBoundingClientRect();
    const point = (type, turn) => surface.dispatchEvent(new PointerEvent(type, {
      isPrimary: true, clientX: left + width / 2 + 90 * Math.sin(turn / 20), clientY: top + height / 2 + 90 * Math.sin(turn / 13),
    }));
    let fits = 0;
    new MutationObserver(() => { fits += 1; }).observe(document.querySelector('[data-card=result]'), { subtree: true, characterData: true });
    point('pointerdown', 0);
    const [began, frames] = [performance.now(), 300];
    for (let frame = 1; frame <= frames; frame += 1) await new Promise(requestAnimationFrame).then(() => point('pointermove', frame));
    return [frames, fits].map((count) => (1000 * count / (performance.now() - began)).toFixed(0));
  });
  console.log(`${'Dragging among 5,000 points'.padEnd(40)} ${rates[0].padStart(6)} frames and ${rates[1]} new fits a second`);
});

/** Adds settings to the address. */
const linked = (page, more) => timed(page, 'hashchange', () => page.evaluate((query) => { location.hash += query; }, more));

async function select() {
  const search = (rows, candidates, more) => {
    const path = writeData(rows, named(candidates));
    return median(3, () => onFile(path, 'y ~ x1', (page) => page.waitForURL(/model=y/).then(() => linked(page, `&tab=compare&pool=all&${more}`))));
  };
  const ours = await search(100_000, 30, 'part=select&search=both&criterion=aic&step=end');
  const peer = await onWebR(async (time) => {
    await time('x <- matrix(rnorm(3e6), ncol = 30); d <- data.frame(y = rowSums(x[, 1:10]) * 10 / 3 + 8 * rnorm(1e5), x)');
    return time('step(lm(y ~ 1, d), scope = formula(d), direction = "both", trace = 0)');
  });
  print('Stepwise, 30 candidates × 100,000', ours, peer, 'webR');
  print('Best subsets, 20 candidates × 100,000', await search(100_000, 20, 'part=subsets'));
}

async function simulate() {
  const peer = await onWebR((time) => time(`x <- rnorm(100); X <- cbind(1, x); S <- sum((x - mean(x))^2)
    b <- replicate(1e5, { f <- .lm.fit(X, 1 + 2 * x + rnorm(100)); c(f$coefficients[2], sqrt(sum(f$residuals^2) / 98 / S)) })`));
  print('100,000 samples of 100, with page load', await median(3, () => onPage('/site/#/labs/sampling?n=100&samples=100000', painted)), peer, 'webR');
  await onPage('/site/#/labs/sampling?n=100', async (page) => {
    await painted(page);
    const slider = page.getByRole('slider', { name: 'Noise' });
    print('A slider, 1,000 samples of 100', await median(15, () => timed(page, 'input', () => slider.press('ArrowRight'))));
  });
}

const jobs = { start, large, tabs, drag, select, simulate };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(jobs)) await jobs[name]();
await browser.close();
server.close();
rmSync(scratch, { recursive: true });
