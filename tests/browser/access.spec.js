import { expect, test } from './app.js';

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
