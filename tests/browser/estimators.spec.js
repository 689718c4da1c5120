import { expect, test } from './app.js';

async function choose(app, estimator) {
  if (!await app.field('Estimator').isVisible()) await app.page.locator('summary', { hasText: 'Estimator' }).click();
  await app.field('Estimator').selectOption({ label: estimator });
  await app.settled();
}

test('each estimator that needs nothing more fits from the menu', async ({ app, page }) => {
  await app.analyze('data=engel');
  const seen = new Set([await app.coefficients.innerText()]);
  for (const estimator of ['Percentage least squares', 'Feasible GLS', 'Least absolute deviations', 'Quantile regression', 'Bayesian regression', 'Nonlinear least squares', 'Prais-Winsten']) {
    await choose(app, estimator);
    await expect(app.alert).toHaveCount(0);
    await expect.poll(async () => seen.has(await app.coefficients.innerText()), estimator).toBe(false);
    seen.add(await app.coefficients.innerText());
  }
  await choose(app, 'Lowess curve');
  await page.getByRole('slider', { name: 'Span' }).press('ArrowLeft');
  await expect(page).toHaveURL(/lowess(:|%3A)0\.6/);
  await expect(app.coefficients).toHaveCount(0);
});

test('weights and frequencies are chosen from the columns', async ({ app }) => {
  await app.visit('#/');
  await app.open('x,y,w\n1,1,1\n2,3,2\n3,2,3\n4,6,4\n');
  await app.formula.fill('y ~ x');
  for (const [estimator, field, n] of [['Weighted least squares', 'Weights', 4], ['Frequency weights', 'Frequencies', 10]]) {
    await choose(app, estimator);
    await app.field(field).selectOption('w');
    await expect(app.coefficients).toContainText('1.600');
    expect((await app.report()).model.n).toBe(n);
  }
});

test('a response of two values is offered logit and probit', async ({ app, page }) => {
  await app.analyze('data=mroz&model=inlf~educ%2Bkidslt6');
  await page.getByRole('button', { name: /logit/i }).click();
  await expect(page.locator('main')).toContainText('Odds ratio');
  await choose(app, 'Probit');
  await expect(page.locator('main')).not.toContainText('Odds ratio');
  await expect(page.locator('main')).toContainText('Classification');
});

test('a bar in the formula brings in instruments', async ({ app, page }) => {
  await app.analyze('data=mroz');
  await app.formula.fill('log(wage) ~ educ | fatheduc + motheduc');
  await expect(page.locator('main')).toContainText('Sargan');
});

test('models are pinned, compared and searched', async ({ app, page }) => {
  await app.analyze('data=hald_cement&model=y~x1&tab=compare');
  await page.getByRole('button', { name: 'Pin this model' }).click();
  await app.formula.fill('y ~ x1 + x2');
  await expect(app.table('Nested models')).toContainText('208.6');
  await app.analyze('data=hald_cement&tab=compare&part=select&criterion=aic&search=backward&step=end');
  await page.getByRole('button', { name: /^Use/ }).click();
  await expect(app.formula).toHaveValue('y ~ x1 + x2 + x4');
});
