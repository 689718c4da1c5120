import { readFileSync } from 'node:fs';
import { expect, test } from './app.js';

const panel = (page) => page.getByRole('complementary', { name: 'Explanation' });

test('a number opens its steps, which lead down to the data', async ({ app, page }) => {
  await app.analyze('data=treasury');
  const place = await app.coefficients.boundingBox();
  await app.coefficients.getByText('0.0249').click();
  await expect(panel(page)).toContainText(/p-value for tbill3m.*2\.5%.*0\.93741/);
  expect(await app.coefficients.boundingBox()).toEqual(place);
  for (const [number, title] of [['0.93741', 'Standard error of tbill3m'], ['0.8966', 'Standard error of estimate'], ['10.45', 'Residual sum'], ['−0.517', 'Residual, 1980'], ['11.43', 'bond10 in 1980']]) {
    await panel(page).locator('.figure').filter({ hasText: number }).first().click();
    await expect(panel(page).getByRole('heading', { level: 2 })).toContainText(title);
  }
  await app.button('Back').click();
  await expect(panel(page)).toContainText('Residual, 1980');
  await page.keyboard.press('Escape');
  await expect(panel(page)).toBeHidden();
});

test('the panel follows the focus, the options and the notation', async ({ app, page }) => {
  await app.analyze('data=treasury');
  await app.coefficients.getByText('2.896').focus();
  for (const key of ['ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  await expect(panel(page)).toContainText('Standard error of fed_funds');
  await app.field('Standard errors').selectOption('Robust (HC1)');
  await expect(panel(page)).toContainText('The sandwich');
  await app.field('Explained + residual = total').selectOption('ESS + RSS = TSS');
  await expect(app.table('Analysis of variance')).toContainText('Residual (RSS)');
});

test('a cell of the Excel layout opens its steps, in a panel that does not cover it', async ({ app, page }) => {
  await app.analyze('data=treasury');
  await app.button('Excel').click();
  await app.button('9.2367E-07').click();
  await expect(panel(page)).toContainText('The overall F test');
  await app.button('9.2367E-07').click();
});

test('adding a variable says what moved, and why', async ({ app }) => {
  await app.analyze('data=caschools');
  await app.button('english as predictor, X').click();
  await app.button('See why it moved').click();
  await expect(app.card('omitted')).toContainText(/−2\.280.*−1\.101.*−0\.64978.*1\.8137/);
});

test('an exercise is solved from its numbers, and lives in the address', async ({ app, page }) => {
  await app.visit('#/solve');
  await app.button('Durbin-Watson').click();
  await app.field('D').fill('3.5');
  await expect(app.alert).toContainText('Rows, n');
  await app.field('Rows, n').fill('15');
  await expect(page).toHaveURL(/watson\.n=15/);
  await page.reload();
  await expect(app.card('solution')).toContainText('negative autocorrelation');
});

test('a table is copied as HTML and as cells', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.analyze('data=treasury');
  await app.field('Copy or save: Coefficients').click();
  await app.button('Copy for Word or Excel').click();
  const copied = (type) => page.evaluate(async (own) => (await (await navigator.clipboard.read())[0].getType(own)).text(), type).catch(() => '');
  await expect.poll(() => copied('text/plain')).toContain('fed_funds\t-1.349\t0.7750');
  expect(await copied('text/html')).toContain('<table');
});

test('a plot is saved as a picture, and the data as a workbook', async ({ app, page }) => {
  await app.analyze('data=cps1985');
  const saved = async (menu, item) => {
    await menu.click();
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(item).click()]);
    return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
  };
  const picture = await saved(app.card('picture').getByLabel('Copy or save: plot'), 'PNG');
  expect([picture.name, picture.buffer.readUInt32BE(16)]).toEqual(['plot-log-wage-education-years.png', 2142]);
  const book = await saved(app.button('Export'), 'Data with the fit (Excel)');
  await app.open(book.buffer, book.name);
  await expect(app.button('residual as response, Y')).toBeVisible();
});

test('the report stands alone, with the notes and sections chosen', async ({ app, page, context }) => {
  await app.analyze('data=treasury&tab=report');
  await app.field('Your notes on: The fit').fill('Rates <b>move</b> together.');
  await app.button('Checks').click();
  await app.settled();
  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download the report').click()]);
  const report = await context.newPage();
  await report.setContent(readFileSync(await download.path(), 'utf8'));
  await expect(report.getByRole('heading', { level: 2 })).toHaveText(['The data', 'The fit', 'In words', 'Checks']);
  await expect(report.getByText('Rates <b>move</b> together.')).toBeVisible();
});

test('every table of a printed report fits on the paper', async ({ app, page, context }) => {
  await app.analyze('data=cps1985&model=log(wage)~education+experience+I(experience^2)+occupation&se=hc1&tab=report&sections=fit,words,hand,check,test,predict,explore');
  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download the report').click()]);
  const report = await context.newPage();
  await report.setViewportSize({ width: 672, height: 1000 }); // A4, less its margins.
  await report.emulateMedia({ media: 'print' });
  await report.setContent(readFileSync(await download.path(), 'utf8'));
  const tables = await report.locator('table').evaluateAll((all) => all.map((table) => (
    { head: table.rows[0].textContent, fits: table.getBoundingClientRect().right <= table.closest('section').getBoundingClientRect().right + 1 }
  )));
  expect(tables.length).toBeGreaterThan(15);
  expect(tables.filter(({ fits }) => !fits)).toEqual([]);
  // The last column of a split table is still there, under a name of its own.
  expect(tables.filter(({ head }) => /^Row.*Δ.*worker$/.test(head))).toHaveLength(1);
});
