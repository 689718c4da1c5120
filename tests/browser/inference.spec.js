import { expect, test } from './app.js';

test('a remedy is one click, with before and after, and can be taken back', async ({ app }) => {
  await app.analyze('data=engel&tab=check');
  await app.button('Take logs of both sides').click();
  await expect(app.formula).toHaveValue('log(foodexp) ~ log(income)');
  await expect(app.card('remedy').locator('canvas')).toHaveCount(2);
  await expect(app.card('remedy').getByRole('heading', { name: 'After', exact: true })).toBeInViewport();
  await app.button('Go back').click();
  await app.button('The regression behind White’s test').click();
  await expect(app.table('Regression behind White’s test')).toContainText('(income)²');
});

test('declaring a time order brings the serial tests', async ({ app }) => {
  await app.analyze('data=caschools&tab=check');
  await expect(app.card('independence')).toContainText('No verdict');
  await app.card('independence').getByLabel('Time order').selectOption('The order of the rows');
  await expect(app.card('independence')).toContainText('D is below dL');
});

test('the row table sorts, and its selection is refitted without', async ({ app }) => {
  await app.analyze('data=stackloss&tab=check');
  await app.button('Leverage').click();
  const first = app.table('Row by row').getByRole('rowheader').first();
  await expect(first).toHaveText('17');
  await first.click();
  await expect(app.card('influence')).toContainText('Without 17');
});

test('restrictions are clicked or typed', async ({ app }) => {
  await app.analyze('data=sic33&tab=test');
  await app.field('Add: sum to one').selectOption('log(labor) + log(capital) = 1');
  await expect(app.card('restrictions')).toContainText('0.1158');
  await expect(app.field('Add: sum to one')).toHaveValue('Choose…');
  const box = app.field('Restrictions (H₀), separated by commas');
  await box.press('End');
  await box.pressSequentially(', b1 = b2');
  await expect(box).toHaveValue('b1 + b2 = 1, b1 = b2');
  await expect(app.card('restrictions')).toContainText('F(2, 24)');
});

test('predictions follow the boxes and the sliders', async ({ app }) => {
  await app.analyze('data=treasury&tab=predict');
  await app.field('fed_funds (%)').fill('9');
  await app.field('tbill3m (%)').fill('6.67');
  await expect(app.card('case')).toContainText(/6\.601.*3\.168 to 10\.03.*Hidden extrapolation/);
  await app.field('fed_funds (%), slider').press('ArrowLeft');
  await expect(app.field('fed_funds (%)')).toHaveValue('8.9');
  await app.field('Cases, one to a line: fed_funds, tbill3m').fill('9\t6.67\n5\t4.8');
  await expect(app.table('Predictions').getByRole('row')).toContainText(['Case', '6.601', '7.555']);
});

test('the fitted surface turns', async ({ app, page }) => {
  await app.analyze('data=treasury&tab=predict');
  const picture = () => app.card('surface').locator('canvas').evaluate((canvas) => canvas.toDataURL());
  await app.plot('surface').hover();
  const [before, box] = [await picture(), await app.plot('surface').boundingBox()];
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + 90, box.y + box.height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(page).toHaveURL(/turn=10,18/);
  expect(await picture()).not.toBe(before);
});
