import { expect, line, test } from './app.js';

const TABS = ['fit', 'fit&layout=excel', 'interpret', 'check', 'test', 'predict', 'hand', 'explore', 'data', 'report', 'compare&part=models', 'compare&part=select', 'compare&part=validate'];
const PAGES = ['labs', 'labs/sampling', 'labs/fit-by-hand', 'labs/omitted-variable', 'lessons', 'lessons/least-squares', 'glossary', 'practice'];
const ROUTES = ['#/', '#/examples', '#/solve', '#/analyze?data=anscombe', '#/analyze?data=mroz&estimator=lad', ...PAGES.map((page) => `#/${page}`), ...TABS.map((tab) => `#/analyze?data=treasury&tab=${tab}`)];

for (const [width, height, colorScheme] of [[1366, 768, 'light'], [390, 844, 'dark']]) {
  test.describe(`at ${width} px, ${colorScheme}`, () => {
    test.use({ viewport: { width, height }, colorScheme });

    for (const route of ROUTES) {
      test(`${route} fits the width and passes axe`, async ({ app, page }) => {
        await app.visit(route);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
        expect(await app.barriers()).toEqual([]);
      });
    }

    test('the dialog passes axe', async ({ app }) => {
      await app.analyze('data=treasury');
      await app.addScene();
      for (const part of ['Share', 'Scenes', 'Recent work']) {
        await app.desk(part);
        expect(await app.barriers()).toEqual([]);
        await app.button('Close').click();
      }
    });
  });
}

test('the main job needs only the keyboard, at 200% zoom, and its result is announced', async ({ app, page }) => {
  const reach = async (target) => {
    for (let presses = 0; !await target.evaluate((element) => element === document.activeElement); presses += 1) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press('Tab');
    }
  };
  await page.setViewportSize({ width: 640, height: 360 });
  await app.visit('#/');
  // Playwright needs a moment to start catching the dialog, which the presses of Tab give it.
  const chooser = page.waitForEvent('filechooser');
  await reach(app.field('Open data file'));
  await page.keyboard.press('Space');
  await (await chooser).setFiles({ name: 'data.csv', mimeType: 'text/csv', buffer: Buffer.from(line(20)) });
  await reach(app.formula);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('x ~ y');
  await expect(page.locator('.said')).toContainText(/y is .* x is/);
  await reach(page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: 'Check' }));
  await page.keyboard.press('Enter');
  await expect(page.locator('main')).toContainText('Breusch');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(640);
});
