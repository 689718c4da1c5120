// The jobs that matter most: starting, a large file, a refit, a simulation, a search and a drag.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DATA, ROOT, WebR, linked, loaded, median, onApp, onPage, onPeer, opened, print, say, timed, typed } from './rig.mjs';

const named = (length) => Array.from({ length }, (_, j) => `x${j + 1}`);
const NAMES = named(10);
const MODEL = `y ~ ${NAMES.join(' + ')}`;

/** A response that rests on the first ten of its predictors. */
function writeData(rows, names) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  const row = () => {
    const x = names.map(() => 50 + 10 * normal());
    return [x.slice(0, 10).reduce((sum, value) => sum + value / 3, 8 * normal()), ...x].map((value) => value.toFixed(4)).join(',');
  };
  writeFileSync(join(DATA, 'headline.csv'), `y,${names}\n${Array.from({ length: rows }, row).join('\n')}\n`);
  return 'headline.csv';
}

export async function start() {
  const files = await onPage('/site/#/analyze?data=treasury', (page) => page.evaluate(async () => {
    const shown = await window.first;
    return performance.getEntriesByType('resource').filter(({ startTime }) => startTime < shown).map(({ name }) => new URL(name).pathname.replace('/site/', ''));
  }));
  const bytes = [...new Set(['index.html', ...files])].reduce((sum, name) => sum + gzipSync(readFileSync(join(ROOT, 'dist', name))).length, 0);
  say('Gzipped, before the first table', `${(bytes / 1000).toFixed(0).padStart(6)} kB`);
  const r = new WebR();
  print('Cold start', await median(5, () => onPage('/site/#/analyze?data=treasury', loaded)), await median(3, () => r.start().finally(() => r.stop())));
}

export async function large() {
  const file = writeData(1_000_000, NAMES);
  const peer = await median(3, () => onPeer({ udsv: 'udsv', Fit: 'ml-regression-multivariate-linear' }, (page) => page.evaluate(async (name) => {
    const [{ udsv, Fit }, blob] = [window.peer, await (await fetch(name)).blob()];
    const [began, text] = [performance.now(), await blob.text()];
    const rows = udsv.initParser(udsv.inferSchema(text)).typedArrs(text);
    new (Fit.default ?? Fit)(rows.map((row) => row.slice(1)), rows.map((row) => row.slice(0, 1))).toJSON();
    return performance.now() - began;
  }, file)));
  const ours = await median(3, () => onApp(async (page) => await opened(page, file) + await typed(page, MODEL)));
  print('1,000,000 × 11 CSV to table and plots', ours, peer, 'uDSV + ml-regression');
  const refit = await new WebR('D <- data.frame(y = rnorm(1e6), matrix(rnorm(1e7), ncol = 10))').alone('coef(summary(lm(y ~ ., D)))');
  await onApp(async (page) => {
    await opened(page, file);
    print('Refit, 1,000,000 rows', await median(5, (run) => typed(page, MODEL.replace(NAMES[run], `I(${NAMES[run]}^2)`))), refit);
  });
}

export async function simulate() {
  const peer = await new WebR().alone(`x <- rnorm(100); X <- cbind(1, x); S <- sum((x - mean(x))^2)
    b <- replicate(1e5, { f <- .lm.fit(X, 1 + 2 * x + rnorm(100)); c(f$coefficients[2], sqrt(sum(f$residuals^2) / 98 / S)) })`);
  print('100,000 samples of 100, with page load', await median(3, () => onPage('/site/#/labs/sampling?n=100&samples=100000', loaded)), peer);
  await onPage('/site/#/labs/sampling?n=100', async (page) => {
    await loaded(page);
    await page.waitForTimeout(2500);
    const slider = page.getByRole('slider', { name: 'Noise' });
    print('A slider, 1,000 samples of 100', await median(15, () => timed(page, 'input', () => slider.press('ArrowRight'))));
    const draw = (seed) => page.evaluate((own) => { location.hash = `#/labs/sampling?n=100&samples=100000&seed=${own}`; }, seed);
    print('100,000 samples of 100, in the open app', await median(3, (run) => timed(page, 'hashchange', () => draw(run + 2))), peer);
  });
}

export async function select() {
  const search = (candidates, more) => {
    const file = writeData(100_000, named(candidates));
    return median(3, () => onApp((page) => opened(page, file).then(() => linked(page, `model=y~x1&tab=compare&pool=all&${more}`))));
  };
  const ours = await search(30, 'part=select&search=both&criterion=aic&step=end');
  const peer = await new WebR('D <- read.csv("data")', 'headline.csv').alone('step(lm(y ~ 1, D), formula(D), trace = 0)$anova');
  print('Stepwise, 30 candidates × 100,000', ours, peer);
  print('Best subsets, 20 candidates × 100,000', await search(20, 'part=subsets'));
}

export const drag = () => onApp(async (page) => {
  await opened(page, writeData(5000, named(1)));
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
  say('Dragging among 5,000 points', `${rates[0].padStart(6)} frames and ${rates[1]} new fits a second`);
});

/** Ours refits and draws its tables too; Chart.js is given the points, with parsing and animation off. */
export async function scatter() {
  for (const rows of [5000, 100_000, 1_000_000]) {
    const peer = await onPeer({ charts: 'chart.js/auto' }, (page) => median(3, () => page.evaluate(async (length) => {
      const data = Array.from({ length }, () => ({ x: Math.random(), y: Math.random() }));
      const canvas = Object.assign(document.createElement('canvas'), { width: 600, height: 400 });
      document.body.replaceChildren(canvas);
      const began = performance.now();
      const chart = new window.peer.charts.Chart(canvas, { type: 'scatter', data: { datasets: [{ data }] }, options: { animation: false, parsing: false, responsive: false } });
      return window.painted().then((end) => { chart.destroy(); return end - began; });
    }, rows)));
    const file = writeData(rows, named(4));
    const ours = await onApp((page) => opened(page, file).then(() => median(3, (run) => typed(page, `y ~ x${run + 2}`))));
    print(`Scatter plot, ${rows.toLocaleString('en')} points`, ours, peer, 'Chart.js');
  }
}
