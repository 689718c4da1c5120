import { expect, test } from './app.js';

test('the gallery opens every example at a fit', async ({ app, page }) => {
  await app.visit('#/examples');
  const links = await page.locator('.tile h3 a').evaluateAll((all) => all.map((link) => link.hash));
  expect(links).toHaveLength(16);
  for (const hash of links) {
    await page.goto('about:blank');
    await app.visit(hash);
    await expect(app.coefficients).toContainText('Intercept');
  }
});

test('Anscombe shows four plots over four matching tables', async ({ app, page }) => {
  await app.analyze('data=anscombe');
  await expect(page.locator('.quarter canvas')).toHaveCount(4);
  await expect(page.locator('.quarter table')).toHaveText(Array(4).fill(/3\.00.*0\.500/));
});

test('clicks write the formula, and the formula sets the roles', async ({ app, page }) => {
  await app.analyze('data=cps1985&model=wage~education');
  for (const name of ['gender as predictor, X', 'wage', 'Log', 'education', 'Add its square', 'gender', 'male']) {
    await page.locator('.variables li > button').and(app.button(name)).or(page.getByRole('group', { name: /Form|Reference/ }).getByRole('button', { name, exact: true })).click();
    await app.settled();
  }
  await page.getByRole('group', { name: 'Interaction with' }).getByText('education').click();
  await expect(app.formula).toHaveValue('log(wage) ~ education + relevel(gender, ref = "male") + I(education^2) + relevel(gender, ref = "male"):education');
  await app.formula.fill('age ~ union');
  await expect(page.locator('.role[aria-pressed=true]')).toHaveCount(2);
  await expect(app.button('age as response, Y')).toHaveAttribute('aria-pressed', 'true');
});

test('a bad formula keeps the last result and offers the fix', async ({ app, page }) => {
  await app.analyze('data=treasury');
  await app.formula.fill('bond10 ~ fed_fund');
  await expect(app.alert).toContainText('Did you mean “fed_funds”');
  await expect(page.locator('.problem mark')).toHaveText('fed_fund');
  await expect(page.locator('.stale table').first()).toContainText('2.376');
  await app.button('Use fed_funds').click();
  await expect(app.alert).toHaveCount(0);
  await expect(app.coefficients).not.toContainText('tbill3m');
});

test('typing keeps its caret, and is undone as one step', async ({ app, page }) => {
  await app.analyze('data=mtcars');
  await app.formula.press('End');
  for (let i = 0; i < 2; i += 1) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('hp + ');
  await expect(app.formula).toHaveValue('mpg ~ hp + wt');
  await app.settled();
  await app.button('Undo').click();
  await expect(app.formula).toHaveValue('mpg ~ wt');
  await app.button('Redo').click();
  await expect(app.coefficients).toContainText('hp');
});

test('the longest formulas are fitted', async ({ app }) => {
  await app.analyze('data=ten_points');
  for (const [formula, terms] of [[`y~x${'+x'.repeat(2490)}`, 2], [`y~x+I(x${'*1'.repeat(2490)}*x)`, 3]]) {
    await app.formula.fill(formula);
    await app.settled();
    expect((await app.report()).terms).toHaveLength(terms);
  }
});

test('a dragged point moves the fit, leaves a ghost, and lives in the address', async ({ app, page }) => {
  await app.analyze('data=ten_points');
  const [before, { x, y }] = [await app.coefficients.innerText(), await app.firstPoint('picture')];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 20, y - 120, { steps: 6 });
  await expect(app.card('picture')).toContainText('before your changes');
  await expect.poll(async () => Math.abs((await app.card('picture').locator('.tag').boundingBox()).y + 9 - (y - 120))).toBeLessThan(2);
  await page.mouse.up();
  await app.settled();
  const after = await app.coefficients.innerText();
  expect(after).not.toBe(before);
  await app.button('Undo').click();
  await expect(app.coefficients).toHaveText(before, { useInnerText: true });
  await app.button('Redo').click();
  await expect(page).toHaveURL(/edits=/);
  await page.reload();
  await expect(app.coefficients).toHaveText(after, { useInnerText: true });
  await app.button('Reset points').click();
  await expect(app.coefficients).toHaveText(before, { useInnerText: true });
});

test('points are named, selected in every view, excluded and added', async ({ app, page }) => {
  await app.analyze('data=mtcars&open=rows');
  const { x, y } = await app.firstPoint('picture');
  await page.mouse.click(x, y);
  await expect(page.locator('.tag')).toHaveText(['Lotus Europa', 'Lotus Europa']);
  await expect(app.card('residuals').locator('.rings')).toHaveAttribute('d', /^M/);
  await app.button('Exclude from fit').click();
  await expect(app.card('result')).toContainText('31 of 32 rows');
  await page.mouse.dblclick(x + 300, y);
  await expect(app.card('result')).toContainText('32 of 33 rows');
  await page.mouse.move(x - 15, y - 40);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 150, { steps: 3 });
  await page.mouse.up();
  await expect(page.locator('tr.selected').first()).toBeVisible();
});

test('the keyboard does what the pointer does', async ({ app, page }) => {
  await app.analyze('data=ten_points');
  await app.plot('picture').press('ArrowRight');
  await page.keyboard.press('Shift+ArrowUp');
  await expect(app.card('picture')).toContainText('Before your changes');
  await page.keyboard.press('Delete');
  await expect(app.card('result')).toContainText('9 of 10 rows');
  await page.keyboard.press('Enter');
  await expect(app.card('result')).toContainText('10 of 11 rows');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test('a finger drags a point of the start page without scrolling it', async ({ app, page, context }) => {
    await app.visit('#/');
    const { x, y } = await app.firstPoint('teaser');
    const [before, scrolled] = [await app.card('teaser').locator('.math').innerText(), await page.evaluate(() => scrollY)];
    const device = await context.newCDPSession(page);
    const touch = (type, ...touchPoints) => device.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    for (const step of [20, 60, 100]) await touch('touchMove', { x, y: y + step });
    await touch('touchEnd');
    await expect(app.card('teaser').locator('.math')).not.toHaveText(before, { useInnerText: true });
    expect(await page.evaluate(() => scrollY)).toBe(scrolled);
    await page.getByRole('link', { name: 'Analyze this' }).click();
    await expect(app.card('picture')).toContainText('Before your changes');
  });
});

test('options change the intervals, and a finding leads to its card', async ({ app }) => {
  await app.analyze('data=treasury');
  await app.field('Confidence level (%)').fill('90');
  await app.field('Confidence level (%)').press('Enter');
  await app.field('Standard errors').selectOption('Robust (HC1)');
  await expect(app.coefficients).toContainText('90% interval');
  expect((await app.report()).model).toMatchObject({ se: 'hc1', level: 0.9 });
  await app.button('See why').click();
  await expect(app.card('collinearity').getByRole('heading', { name: 'Collinearity' })).toBeInViewport();
});

test('a long formula wraps, a long table unfolds, and another tab starts at its top', async ({ app, page }) => {
  await app.analyze('data=galton');
  await app.formula.fill(`height ~ family${' + child_num'.repeat(12)}`);
  await expect(app.coefficients.getByRole('row')).toHaveCount(31);
  expect(await app.formula.evaluate((box) => box.scrollHeight - box.clientHeight)).toBeLessThanOrEqual(1);
  await app.card('result').getByRole('button', { name: /^Show all/ }).click();
  await app.coefficients.getByRole('row').nth(150).getByRole('button').first().click();
  await expect(page.locator('.explanation h2').first()).toContainText('family');
  await page.keyboard.press('Escape');
  await app.tab('Interpret');
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(0);
});
