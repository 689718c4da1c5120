// Each job of jobs.json, each export, undo and autosave on each shape of data; and each file format.
import { DATA, ROOT, WebR, linked, onApp, opened, patience, print, readJson, timed, typical } from './rig.mjs';

const JOBS = readJson(ROOT, 'benches/jobs.json');
const EXPORTS = {
  'Report (HTML)': '',
  'Results (JSON)': '',
  'Data (CSV)': 'write.csv(D, "out.csv")',
  'Data with the fit (CSV)': 'write.csv(cbind(D, fitted(m), resid(m)), "out.csv")',
  'Data with the fit (Excel)': '',
};
const FORMATS = {
  csv: 'read.csv', tsv: 'read.delim', 'semicolons.csv': 'read.csv2', 'quoted.csv': 'read.csv', 'spaces.txt': 'read.table', xlsx: '', xls: '', ods: '', dta: '',
};

/** From the click to the browser's download; NaN if the app refuses. */
async function exported(page, item) {
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.evaluate(() => {
    const heard = (target, type) => new Promise((done) => target.addEventListener(type, () => done(performance.now()), { capture: true, once: true }));
    const saved = new Promise((done) => { HTMLAnchorElement.prototype.click = () => done(performance.now()); });
    const refused = new Promise((done) => setInterval(() => document.querySelector('.refusal') && done(NaN), 200));
    window.took = Promise.all([heard(window, 'click'), Promise.race([saved, refused])]).then(([from, to]) => to - from);
  });
  await page.getByRole('button', { name: item, exact: true }).click();
  const time = await page.evaluate(() => window.took);
  if (Number.isNaN(time)) await page.getByRole('button', { name: 'Dismiss' }).click();
  return time;
}

/** From a change of the model to the browser's database holding it. That includes the wait for further changes. */
const saved = (page, formula) => page.evaluate((text) => new Promise((done) => {
  const [{ put }, began] = [IDBObjectStore.prototype, performance.now()];
  IDBObjectStore.prototype.put = function watched(...given) {
    IDBObjectStore.prototype.put = put;
    this.transaction.addEventListener('complete', () => done(performance.now() - began));
    return put.apply(this, given);
  };
  Object.assign(document.querySelector('.formula'), { value: text }).dispatchEvent(new Event('input', { bubbles: true }));
}), formula);

async function timeShape(page, name, terms, isWanted) {
  const base = `model=y~${terms}`;
  const classes = 'ifelse(scan("data", "", sep = ",", nlines = 1) == "g", "factor", "numeric")';
  const r = new WebR(`D <- read.csv("data", colClasses = ${classes}); M0 <- lm(y ~ ${terms}, D); X <- model.matrix(M0)`, `${name}.csv`);
  const compare = async (job, measure, code) => {
    if (!isWanted(job)) return;
    const ours = await typical(measure);
    // The Report tab computes nothing, so the peer has the machine to itself.
    await linked(page, `${base}&tab=report&seed=${Date.now() % 1e6}`);
    print(`${name}: ${job}`, ours, code && await typical(() => r.time(`m <- M0; ${code}`.replaceAll('ALL', terms), patience(ours))));
  };

  await opened(page, `${name}.csv`);
  let turn = 0;
  for (const { name: job, link, r: numbers, plots } of JOBS) {
    const measure = async () => {
      // Each run has a filter of its own that keeps every row, so that nothing but the plain fit is known from before.
      const rest = `&filter=w%2B${turn += 1}>0`;
      await linked(page, `${base}${link.includes('tab=') ? '&tab=report&sections=fit' : ''}${rest}`);
      const query = `${link.includes('model=') ? '' : `${base}&`}${link.replaceAll('ALL', terms)}`;
      const time = await linked(page, query + (link.includes('filter=') ? `.${turn}` : rest));
      return await page.getByRole('alert').count() ? NaN : time;
    };
    // R draws every point, and at a million that alone is past all patience. There it is timed on the numbers only.
    await compare(job, measure, numbers && `${numbers}; ${name === 'tall' ? '' : plots ?? ''}`);
  }
  for (const [item, code] of Object.entries(EXPORTS)) await compare(item, () => exported(page, item), code);
  const undo = () => timed(page, 'click', () => page.getByRole('button', { name: 'Undo', exact: true }).click());
  await compare('Undo', () => linked(page, base).then(() => linked(page, `${base}+z`)).then(undo));
  await compare('Autosave', () => page.waitForTimeout(600).then(() => saved(page, `y ~ ${terms} + I(z + ${turn += 1})`)));
  await r.stop();
}

/** A group for each shape. It takes the starts of the names of the jobs to run; by default all. */
export const shapes = Object.fromEntries(readJson(DATA, 'shapes.json').map(([terms, { name }]) => [name, (starts) => (
  onApp((page) => timeShape(page, name, terms, (job) => !starts.length || starts.some((start) => job.startsWith(start))))
)]));

export async function formats() {
  for (const [ending, reader] of Object.entries(FORMATS)) {
    const file = `formats.${ending}`;
    const ours = await onApp((page) => typical(() => opened(page, file)));
    print(`${ending === 'xls' ? 60 : 100},000 × 15, ${ending}`, ours, reader && await new WebR('', file).alone(`coef(summary(lm(y ~ x1, ${reader}("data", header = TRUE))))`));
  }
}
