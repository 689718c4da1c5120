import { readFileSync } from 'node:fs';
import { expect, test } from './app.js';

test('a seed gives the same samples as it does natively', async ({ app }) => {
  const native = readFileSync(new URL('../library/snapshots/library__labs__a_slider_reuses_the_draws_and_a_seed_changes_them.snap', import.meta.url), 'utf8');
  await app.visit('#/labs/sampling?n=100&samples=5000&seed=7');
  const [ours, theirs] = [await app.card('lab-point').innerText(), native.split('---')[2]].map((text) => text.match(/\d+\.\d+/g));
  expect(ours).toEqual(theirs);
  expect(ours.length).toBeGreaterThan(2);
});

test('a lab keeps its controls in the link, and its sample opens in Analyze', async ({ app, page }) => {
  await app.visit('#/labs/sampling?n=30');
  await page.getByRole('slider', { name: 'Noise' }).press('ArrowRight');
  await expect(page).toHaveURL(/noise=/);
  await page.getByText('Open in Analyze').click();
  await expect(app.coefficients).toBeVisible();
  expect((await app.report()).model.n).toBe(30);
});

test('every lab fits a 1280 × 720 screen', async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.visit('#/labs');
  const labs = await page.locator('.tile a').evaluateAll((links) => links.map((link) => link.hash));
  expect(labs).toHaveLength(11);
  for (const lab of labs) {
    await app.visit(lab);
    await expect(app.card('lab-point'), lab).toBeInViewport({ ratio: 0.99 });
  }
});

test('a lesson waits for a prediction, remembers it, and is presented in steps', async ({ app, page }) => {
  await app.visit('#/lessons/least-squares');
  const cards = page.locator('.other > .cards > .card');
  const before = await cards.count();
  await page.locator('.answer button').first().click();
  await expect.poll(() => cards.count()).toBeGreaterThan(before);
  await page.reload();
  await expect.poll(() => cards.count()).toBeGreaterThan(before);
  await page.keyboard.press('F2');
  await page.keyboard.press('PageDown');
  await expect(cards.nth(1)).toBeVisible();
  await expect(cards.locator('visible=true')).toHaveCount(1);
});

test('HTML in a lesson file stays text, and a mistake is reported by line', async ({ app, page }) => {
  const open = async (text) => {
    await app.visit('#/lessons');
    await page.locator('main input[type=file]').setInputFiles({ name: 'own.md', mimeType: 'text/markdown', buffer: Buffer.from(text) });
  };
  await open('# Mine\n\nAbout it.\n\nSee <img src=x> here.\n');
  await expect(page.locator('main')).toContainText('See <img src=x> here.');
  await expect(page).toHaveURL(/own/);
  await open('# Mine\n\nAbout it.\n\n```analyze\ndata=nothing\n```\n');
  await expect(app.alert).toContainText('Line 5');
});

test('a practice answer is marked', async ({ app, page }) => {
  await app.visit('#/practice?kind=vif&seed=3');
  await app.card('problem').getByRole('textbox').first().fill('-123');
  await page.getByRole('button', { name: /^Check/ }).click();
  await expect(app.card('problem')).toContainText('Not yet');
});

test('a lesson that is replaced can be brought back', async ({ app, page }) => {
  for (const title of ['First', 'Second']) {
    await app.visit('#/lessons');
    await page.locator('main input[type=file]').setInputFiles({ name: 'own.md', mimeType: 'text/markdown', buffer: Buffer.from(`# ${title}\n\nAbout it.\n\nText.\n`) });
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
    await expect(page).toHaveURL(/own/);
  }
  await app.visit('#/lessons');
  await app.button('Bring back your earlier lesson').click();
  await expect(page.getByRole('link', { name: 'First', exact: true })).toBeVisible();
});
