// How time and memory grow with the rows, and whether memory grows with use.
import { readFileSync, writeFileSync, appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DATA, linked, onApp, opened, say, timed, typed } from './rig.mjs';

/** WebAssembly memory never shrinks, so its size is its peak. */
const peak = (place) => place.evaluate('wasm_bindgen().then(({ memory }) => memory.buffer.byteLength / 1e6)');

export async function growth() {
  const text = readFileSync(join(DATA, 'formats.csv'), 'utf8');
  const path = join(DATA, 'grown.csv');
  // The last is at the limit of 60 million cells.
  for (const copies of [1, 4, 10, 20, 40]) {
    writeFileSync(path, text);
    for (let copy = 1; copy < copies; copy += 1) appendFileSync(path, text.slice(text.indexOf('\n') + 1));
    await onApp(async (page) => {
      const times = [await opened(page, 'grown.csv'), await typed(page, 'y ~ . - c'), await linked(page, 'model=y~.-c&tab=check')];
      const [open, fit, check] = times.map((time) => time.toFixed(0).padStart(6));
      say(`${(copies * 1e5).toLocaleString('en')} × 15`, `${open} ms to open, ${fit} to refit, ${check} to check; ${(await peak(page.workers()[0])).toFixed(0)} MB`);
    });
  }
  rmSync(path);
}

/** A round is about a minute of a busy user's work: a file opened, every tab, a few models and a drag. */
async function round(page) {
  await opened(page, 'class.csv');
  for (const formula of ['y ~ x1 + x2', 'log(y) ~ x1 * x2', 'y ~ x1']) await typed(page, formula);
  const tabs = page.getByRole('navigation', { name: 'Views' }).getByRole('button');
  for (const tab of (await tabs.all()).toReversed()) await timed(page, 'click', () => tab.click());
  const { x, y, width, height } = await page.locator('[data-card=picture] .surface').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 4, { steps: 60 });
  await timed(page, 'pointerup', () => page.mouse.up());
}

export const hour = () => onApp(async (page) => {
  const browser = await page.context().newCDPSession(page);
  for (let done = 1; done <= 60; done += 1) {
    await round(page);
    if (![5, 20, 40, 60].includes(done)) continue;
    await browser.send('HeapProfiler.collectGarbage');
    const [{ usedSize }, { nodes, jsEventListeners }] = [await browser.send('Runtime.getHeapUsage'), await browser.send('Memory.getDOMCounters')];
    const [own, worker] = [await peak(page), await peak(page.workers()[0])];
    say(`After ${done} rounds of work`, `page ${own.toFixed(1)} MB, worker ${worker.toFixed(1)} MB, scripts ${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes, ${jsEventListeners} listeners`);
  }
});
