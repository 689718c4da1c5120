import { readFileSync } from 'node:fs';
import { expect, line, test } from './app.js';

test('a file opens by button, by drop and by paste', async ({ app, page }) => {
  await app.visit('#/');
  await app.open('x;y\n1;2,5\n2;4,5\n3;7\n');
  await expect(app.coefficients).toContainText('2.250');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['x,y\n1,1\n2,4\n3,8\n'], 'dropped.csv'));
    return transfer;
  });
  await page.locator('main').dispatchEvent('drop', { dataTransfer });
  await expect(app.coefficients).toContainText('3.500');
  await app.paste(page.locator('body'), 'x\ty\n1\t9\n2\t4\n3\t0\n');
  await expect(app.coefficients).toContainText('−4.500');
  // The address names the data only once it is stored.
  await expect(page).toHaveURL(/Pasted/);
  await page.reload();
  await expect(app.coefficients).toContainText('−4.500');
});

test('Undo and Back both return to an earlier file', async ({ app, page }) => {
  await app.visit('#/');
  for (const name of ['a.csv', 'b.csv']) {
    await app.open(line(9), name);
    await expect(page).toHaveURL(new RegExp(name));
  }
  await page.goBack();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('a.csv');
  await app.button('Undo').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('b.csv');
});

test('a bad file is named and changes nothing', async ({ app }) => {
  await app.analyze('data=treasury');
  await app.choose('%PDF-1.4', 'notes.csv');
  await expect(app.alert).toContainText('notes.csv was not opened. This is a PDF');
  await expect(app.coefficients).toContainText('2.376');
  await expect(app.button('Undo')).toBeDisabled();
  expect((await app.report()).model.n).toBe(16);
});

test('a Stata file opens with its labels', async ({ app }) => {
  await app.visit('#/');
  await app.open(readFileSync(new URL('../files/survey10.dta', import.meta.url)), 'survey.dta');
  await expect(app.card('result')).toContainText(/Hourly wage/i);
});

test('with storage blocked, the app says so, and opening the file again brings back the work', async ({ app, page }) => {
  await page.addInitScript(() => { indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }; });
  await app.visit('#/');
  await app.open(line(20));
  await app.formula.fill('y ~ x + I(x^2)');
  await app.plot('picture').press('Enter');
  await expect(page).toHaveURL(/edits=/);
  await expect(page.getByText('is not being saved')).toBeVisible();
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Open data.csv again');
  await app.open(line(20));
  expect((await app.report()).model).toMatchObject({ n: 21, formula: 'y ~ x + I(x^2)' });
});

test('a doubtful reading is said, and can be changed', async ({ app, page }) => {
  await app.visit('#/');
  await app.open('x\ty\tg\n1\t1,234\tred\n2\t2,500\tRed\n3\t3,100\tblue\n');
  await expect(page.locator('.sidebar')).toContainText('It was read as 1234');
  await app.button('See how it was read').click();
  await app.field('Decimal mark').selectOption('Comma (1,5)');
  await expect(app.cell(0, 1)).toHaveText('1.234');
  await app.button('Merge them').click();
  await expect(app.cell(1, 2)).toHaveText('red');
});

test('markup in a file stays text', async ({ app, page }) => {
  await app.visit('#/');
  await app.open('<img src=x>,y\n<b>a,1\n<b>a,2\n=c,4\n=c,6\n', '<i>.csv');
  await expect(app.coefficients).toContainText('<img src=x>: ');
  await expect(page.locator('main img')).toHaveCount(0);
  expect(await app.download('Data (CSV)')).toContain("'=c,4");
});

test('a long job shows progress and can be cancelled', async ({ app, page }) => {
  await app.visit('#/');
  await app.open(line(200_000));
  await app.tab('Test');
  await app.field('Draws').fill('100000');
  await app.button('Bootstrap intervals').click();
  await expect(page.getByRole('progressbar', { name: 'Resampling' })).toBeVisible();
  const bar = () => page.locator('main').evaluate((main) => getComputedStyle(main, '::before').opacity);
  await expect.poll(bar).toBe('1');
  await app.button('Cancel').click();
  await app.tab('Fit');
  await expect(app.card('result')).toContainText('200,000');
  await expect.poll(bar).toBe('0');
});

test('an example still opens if the worker cannot load, and other work says why not', async ({ app, context }) => {
  await context.route('**/worker*', (route) => route.abort());
  await app.analyze('data=cps1985');
  await app.tab('Check');
  await expect(app.alert).toContainText('The calculation stopped');
  await expect(app.coefficients).toContainText('education');
});
