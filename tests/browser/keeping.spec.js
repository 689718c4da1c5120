import { App, expect, line, test } from './app.js';

/** Waits until the dialog lists the work as saved. */
const listed = (app, text) => expect(async () => {
  await app.desk('Recent work');
  const list = await app.card('desk-recent').innerText();
  await app.button('Close').click();
  expect(list).toContain(text);
}).toPass();

async function work(app, rows, name, formula) {
  await app.visit('#/');
  await app.open(line(rows), name);
  await app.formula.fill(formula);
  await listed(app, formula);
  await expect.poll(() => decodeURIComponent(app.page.url())).toContain(formula);
}

test('work and its data come back after a reload, and after other work', async ({ app, page }) => {
  await work(app, 20, 'mine.csv', 'y ~ x + I(x^2)');
  await page.reload();
  await expect(app.coefficients).toBeVisible();
  expect((await app.report()).model).toMatchObject({ n: 20, formula: 'y ~ x + I(x^2)' });
  await app.analyze('data=treasury');
  await page.reload();
  await app.desk('Recent work');
  await expect(app.button('Open')).toHaveCount(1);
  await app.button('Open').first().click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('mine.csv');
  await expect(app.formula).toHaveValue('y ~ x + I(x^2)');
});

test('two tabs keep their own files of one name', async ({ app, context }) => {
  const second = new App(await context.newPage(), app.url);
  await work(app, 20, 'data.csv', 'y ~ I(x^2)');
  await work(second, 30, 'data.csv', 'y ~ sqrt(x)');
  for (const [own, n] of [[app, 20], [second, 30]]) {
    await own.page.reload();
    await expect(own.coefficients).toBeVisible();
    expect((await own.report()).model.n).toBe(n);
  }
});

test('everything can be deleted', async ({ app, page }) => {
  await work(app, 20, 'private.csv', 'y ~ sqrt(x)');
  const address = page.url();
  await app.desk('Recent work');
  await app.card('desk-recent').locator('.fold > button').click();
  await Promise.all([page.waitForEvent('load'), app.button('Delete everything').click()]);
  await page.goto(address);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Open private.csv again');
});

test('a worker that dies is replaced', async ({ app, page }) => {
  await work(app, 20, 'data.csv', 'y ~ sqrt(x)');
  await page.workers()[0].evaluate(() => setTimeout(() => self.close()));
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(1);
  await app.formula.fill('y ~ x + I(x^3)');
  await expect(app.coefficients.getByRole('row')).toHaveCount(4);
  await expect(app.alert).toHaveCount(0);
});
