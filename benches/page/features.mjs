// Each job of jobs.json, each export, undo and autosave on each shape of data; and each file format.
import { DATA, ROOT, WebR, linked, median, onApp, opened, print, readJson, say, timed, typical } from './rig.mjs';

const JOBS = readJson(ROOT, 'benches/jobs.json');
const EXPORTS = {
  'Report (HTML)': '',
  'Results (JSON)': '',
  'Data (CSV)': 'write.csv(D, "out.csv")',
  'Data with the fit (CSV)': 'write.csv(cbind(D, fitted(m), resid(m), rstandard(m), rstudent(m), hatvalues(m), cooks.distance(m)), "out.csv")',
  'Data with the fit (Excel)': '',
};
const FORMATS = {
  csv: 'read.csv', tsv: 'read.delim', 'semicolons.csv': 'read.csv2', 'quoted.csv': 'read.csv', 'spaces.txt': 'read.table', xlsx: '', ods: '', dta: '',
};

/** From the click to the browser's download; none if the app refuses. */
async function exported(page, item) {
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.evaluate(() => {
    const heard = (target, type) => new Promise((done) => target.addEventListener(type, () => done(performance.now()), { capture: true, once: true }));
    const saved = new Promise((done) => { HTMLAnchorElement.prototype.click = () => done(performance.now()); });
    const refused = new Promise((done) => setInterval(() => document.querySelector('.refusal') && done(NaN), 200));
    window.took = Promise.all([heard(window, 'click'), Promise.race([saved, refused])]).then(([from, to]) => to - from);
  });
  await page.getByRole('button', { name: item, exact: true }).click();
  return page.evaluate(() => window.took);
}

/** From a change of the model to the browser's database holding it. That includes the wait for further changes. */
const saved = (page, formula) => page.evaluate((text) => new Promise((done) => {
  const [{ put }, began] = [IDBObjectStore.prototype, performance.now()];
  IDBObjectStore.prototype.put = function watched(...given) {
    this.transaction.addEventListener('complete', () => done(performance.now() - began));
    return put.apply(this, given);
  };
  location.hash = `#/analyze?model=${text}&exclude=1`;
  setTimeout(() => document.querySelector('[aria-label="Model formula"]').dispatchEvent(new Event('input', { bubbles: true })), 0);
}), formula);

async function ourTimes(name, terms, wanted) {
  const [times, base] = [{}, `model=y~${terms}`];
  await onApp(async (page) => {
    await opened(page, `${name}.csv`);
    let turn = 0;
    for (const job of JOBS.filter((own) => wanted(own.name))) {
      // Each run has a filter of its own that keeps every row, so that nothing but the plain fit is known from before.
      times[job.name] = await typical(async () => {
        const rest = `&filter=w%2B${turn += 1}>0`;
        await linked(page, `${base}${job.link.includes('tab=') ? '&tab=report' : ''}${rest}`);
        const time = await linked(page, `${job.link.includes('model=') ? '' : `${base}&`}${job.link.replaceAll('ALL', terms)}${job.link.includes('filter=') ? `.${turn}` : rest}`);
        const alerts = await page.getByRole('alert').allInnerTexts();
        if (alerts.length) say(`${name}: ${job.name}`, alerts[0]);
        return time;
      });
    }
    await linked(page, base);
    for (const item of Object.keys(EXPORTS).filter(wanted)) times[item] = await typical(() => exported(page, item));
    if (wanted('Undo')) {
      const button = page.getByRole('button', { name: 'Undo', exact: true });
      times.Undo = await median(3, () => linked(page, `${base}+z`).then(() => timed(page, 'click', () => button.click())));
    }
    if (wanted('Autosave')) {
      await page.waitForTimeout(1000);
      times.Autosave = await saved(page, `y~${terms}`);
    }
  });
  return times;
}

/** A group for each shape. It takes the starts of the names of the jobs to run; by default all. */
export const shapes = Object.fromEntries(readJson(DATA, 'shapes.json').map(([terms, { name }]) => [name, async (starts) => {
  const times = await ourTimes(name, terms, (job) => !starts.length || starts.some((start) => job.startsWith(start)));
  const r = new WebR(`D <- read.csv("data", colClasses = ifelse(scan("data", "", sep = ",", nlines = 1) == "g", "factor", "numeric"))
    m <- lm(y ~ ${terms}, D); X <- model.matrix(m); M0 <- m`, `${name}.csv`);
  for (const [job, ours] of Object.entries(times)) {
    const { r: numbers = EXPORTS[job], plots } = JOBS.find((own) => own.name === job) ?? {};
    // R draws every point, and at a million that alone is past all patience. There it is timed on the numbers only.
    const code = numbers && `m <- M0; ${numbers}; ${name === 'tall' ? '' : plots ?? ''}`.replaceAll('ALL', terms);
    print(`${name}: ${job}`, ours, code && await typical(() => r.time(code)));
  }
  await r.stop();
}]));

export async function formats() {
  for (const [ending, reader] of Object.entries(FORMATS)) {
    const file = `formats.${ending}`;
    const ours = await onApp((page) => typical(() => opened(page, file)));
    print(`100,000 × 15, ${ending}`, ours, reader && await new WebR('', file).alone(`coef(summary(lm(y ~ x1, ${reader}("data", header = TRUE))))`));
  }
}
