// The built site in a sub-folder of a host, and the moves a user makes on it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';
import axe from 'axe-core';
import { host } from './host.js';

export { expect };

export const DIST = fileURLToPath(new URL('../../dist', import.meta.url));

export class App {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.formula = page.getByLabel('Model formula', { exact: true });
    this.alert = page.getByRole('alert');
    this.coefficients = this.table('Coefficients');
    this.sheet = page.getByRole('grid', { name: 'Data' });
  }

  table = (name) => this.page.getByRole('table', { name, exact: true });
  button = (name) => this.page.getByRole('button', { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  card = (id) => this.page.locator(`[data-card="${id}"]`);
  plot = (card) => this.card(card).getByRole('img').first();
  cell = (row, column) => this.page.locator(`#cell-${row}-${column}`);
  settled = () => expect(this.page.locator('main')).toHaveAttribute('aria-busy', 'false');

  async visit(hash) {
    await this.page.goto(this.url + hash);
    // The fonts for mathematics come late, and may change how an equation wraps.
    await expect(this.page.locator('html')).toHaveAttribute('data-fonts');
    await this.settled();
    await this.page.evaluate(() => new Promise(requestAnimationFrame).then(() => document.fonts.ready).then(() => {}));
  }

  analyze = (query) => this.visit(`#/analyze?${query}`);

  async tab(name) {
    await this.page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name }).click();
    await this.settled();
  }

  choose = (text, name = 'data.csv') => this.field('Open data file').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

  async open(text, name = 'data.csv') {
    await this.choose(text, name);
    await expect(this.page.getByRole('heading', { level: 1 })).toHaveText(name);
    await this.settled();
  }

  paste = (target, text) => target.evaluate((element, data) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', data);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);

  async download(item) {
    await this.button('Export').click();
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(item).click()]);
    return readFileSync(await download.path(), 'utf8');
  }

  report = async () => JSON.parse(await this.download('Results (JSON)'));

  /** Opens the dialog at one of its parts. */
  async desk(part) {
    await this.button('Share').click();
    await this.card('desk-parts').getByText(part).click();
    await expect(this.card(`desk-${part.split(' ')[0].toLowerCase()}`)).toBeVisible();
  }

  async addScene() {
    await this.desk('Scenes');
    const count = await this.button('Remove').count();
    await this.button('Add this view as a scene').click();
    await expect(this.button('Remove')).toHaveCount(count + 1);
    await this.button('Close').click();
  }

  /** Each breach of WCAG 2.2 AA that axe finds. */
  async barriers() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'] }));
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  }

  /** Where a plot's leftmost point is on the screen. */
  async firstPoint(card) {
    await this.plot(card).press('ArrowRight');
    const box = await this.card(card).locator('.tag').boundingBox();
    await this.page.keyboard.press('Escape');
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }
}

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: [async ({}, use) => {
    const site = await host({ '/a/course/': DIST });
    await use(site);
    site.close();
  }, { scope: 'worker' }],

  // Any test fails on a script error, a panic, or a request that could carry data away.
  app: async ({ page, context, site }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('panicked') && faults.push(message.text()));
    context.on('request', (request) => {
      const isOwnFile = request.method() === 'GET' && request.url().startsWith(site.origin) && !request.url().includes('?');
      if (!isOwnFile && !request.url().startsWith('blob:')) faults.push(request.url());
    });
    await use(new App(page, `${site.origin}/a/course/`));
    expect(faults).toEqual([]);
  },
});

/** A CSV of y = 2x + a repeating wobble. */
export function line(rows) {
  return `x,y\n${Array.from({ length: rows }, (_, i) => `${i},${2 * i + ((i * i) % 7)}`).join('\n')}\n`;
}
