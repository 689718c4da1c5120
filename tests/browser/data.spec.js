import { expect, line, test } from './app.js';

test('an exercise can be typed into a blank sheet', async ({ app, page }) => {
  await app.visit('#/');
  await page.getByRole('link', { name: 'Type in data' }).click();
  await expect(app.sheet).toBeFocused();
  for (const [x, y] of [[1, 12], [2, 15], [3, 21], [4, 22]]) {
    await page.keyboard.type(`${x}`);
    await page.keyboard.press('Tab');
    await page.keyboard.type(`${y}`);
    await page.keyboard.press('Enter');
  }
  await expect(app.cell(3, 1)).toHaveText('22');
  await app.tab('Fit');
  await expect(app.coefficients).toContainText('3.600');
});

test('names typed above the numbers can be taken as names', async ({ app, page }) => {
  await app.analyze('data=blank&tab=data');
  await app.cell(0, 0).click();
  await page.keyboard.type('hours\n1\n2\n');
  await app.button('Use as names').click();
  await expect(page.getByRole('columnheader', { name: 'hours number' })).toBeVisible();
});

test('typing replaces a cell, and does not move sorted rows', async ({ app, page }) => {
  await app.analyze('data=treasury&tab=data&sort=+year');
  await app.cell(0, 0).click();
  await page.keyboard.type('2000\n');
  await app.settled();
  await page.keyboard.type('2001\n');
  await expect(page.locator('#cell-0-0, #cell-1-0, #cell-2-0')).toHaveText(['2000', '2001', '1982']);
});

test('cells are edited, pasted, sorted, filtered and deleted, and all is undone', async ({ app, page }) => {
  await app.analyze('data=treasury&tab=data');
  const before = await app.download('Data (CSV)');
  await app.cell(1, 1).click();
  await page.keyboard.type('oops\n');
  await expect(app.alert).toContainText('“oops” is not a clear number');
  await app.paste(app.sheet, '99\t1\n98\t2\n');
  await expect(app.cell(3, 2)).toHaveText('2');
  await app.button('Sort by bond10').click();
  await app.settled();
  await app.button('Sort by bond10').click();
  await expect(app.cell(0, 0)).toHaveText('1982');
  await page.getByRole('rowheader', { name: '3', exact: true }).click();
  await app.button('Delete').click();
  await expect(app.cell(0, 1)).toHaveText('98');
  await app.field('Only rows where').fill('year >= 1990');
  await expect(app.card('sheet')).toContainText('9 rows hidden');
  for (let step = 0; step < 3; step += 1) await app.button('Undo').click();
  await expect(app.button('Undo')).toBeDisabled();
  await app.settled();
  expect(await app.download('Data (CSV)')).toBe(before);
});

test('columns are computed, saved from the fit, renamed and reordered', async ({ app }) => {
  await app.analyze('data=cps1985&tab=data&column=gender');
  await app.button('Make reference').click();
  await app.field('Name').fill('sex');
  await app.field('Name').press('Enter');
  await expect(app.formula).toHaveValue('log(wage) ~ education + sex');
  await app.button('Save residuals').click();
  await app.field('Its name').fill('e2');
  await app.field('Formula').fill('residual^2');
  await app.settled();
  await app.button('Add column').click();
  await expect(app.button('e2 as response, Y')).toBeVisible();
  const { terms, model, data } = await app.report();
  expect(terms[2].name).toBe('sexfemale');
  expect(data.columns.at(-1).mean * model.n).toBeCloseTo(model.ss_residual, 8);
});

test('the sheet reaches the last of a million rows', async ({ app }) => {
  await app.visit('#/');
  await app.open(line(1_000_000));
  await app.tab('Data');
  await app.sheet.evaluate((sheet) => { sheet.scrollTop = sheet.scrollHeight; });
  await expect(app.cell(999_999, 0)).toHaveText('999999');
  await app.sheet.press('Control+ArrowUp');
  await expect(app.cell(0, 0)).toHaveText('0');
});

test('Explore summarizes by group, and a scatter plot opens its regression', async ({ app }) => {
  await app.analyze('data=penguins&tab=explore');
  await app.table('Summary statistics').getByRole('button', { name: 'body_mass_g' }).click();
  await app.settled();
  await app.field('By group').selectOption('species');
  await expect(app.table('body_mass_g by species')).toContainText('5076');
  await app.button('Regress body_mass_g on flipper_length_mm').click();
  await expect(app.coefficients).toContainText('49.69');
});
