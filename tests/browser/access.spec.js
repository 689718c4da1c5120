import axe from 'axe-core';
import { expect, test } from './app.js';

const TABS = ['fit', 'fit&layout=excel', 'interpret', 'check', 'test', 'predict', 'hand', 'explore', 'data', 'report'];
const ROUTES = ['#/', '#/examples', '#/solve', '#/analyze?data=anscombe', ...TABS.map((tab) => `#/analyze?data=treasury&tab=${tab}`)];

for (const [width, height, colorScheme] of [[1366, 768, 'light'], [390, 844, 'dark']]) {
  test.describe(`at ${width} px, ${colorScheme}`, () => {
    test.use({ viewport: { width, height }, colorScheme });

    for (const route of ROUTES) {
      test(`${route} fits the width and passes axe`, async ({ app, page }) => {
        await app.visit(route);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'] }));
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      });
    }
  });
}
