import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { App, DIST, expect, line, test } from './app.js';
import { host } from './host.js';

const FORMAT_1 = readFileSync(new URL('../files/format1.leastwise', import.meta.url));

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

async function copied(app, button) {
  await app.button(button).click();
  return app.page.evaluate(() => navigator.clipboard.readText());
}

async function saved(app, button, path) {
  await app.desk('Share');
  const [download] = await Promise.all([app.page.waitForEvent('download'), app.button(button).click()]);
  await download.saveAs(path);
  await app.button('Close').click();
}

test('a link carries small data to another computer, and says so', async ({ app, browser }) => {
  await app.visit('#/');
  await app.open(line(20));
  await app.formula.fill('y ~ x + I(x^2)');
  await app.plot('picture').press('Enter');
  await expect(app.page).toHaveURL(/edits=/);
  await app.desk('Share');
  await expect(app.card('desk-share')).toContainText('This link contains your data');
  await expect(app.field('QR code of the link')).toBeVisible();
  const other = new App(await browser.newPage(), await copied(app, 'Copy the link'));
  await other.visit('');
  await expect(other.coefficients).toBeVisible();
  expect((await other.report()).model).toMatchObject({ n: 21, formula: 'y ~ x + I(x^2)' });
  await other.page.close();
});

test('large data goes as a file', async ({ app, browser }, info) => {
  await app.visit('#/');
  await app.open(line(30_000));
  await saved(app, 'Save a .leastwise file', info.outputPath('work.leastwise'));
  await app.desk('Share');
  await expect(app.card('desk-share')).toContainText('Save it as a file instead');
  const other = new App(await browser.newPage(), app.url);
  await other.visit('#/');
  await other.field('Open data file').setInputFiles(info.outputPath('work.leastwise'));
  await expect(other.card('result')).toContainText('30,000');
  await other.page.close();
});

test('a snippet shows one view without the frame', async ({ app, page, site }) => {
  await app.analyze('data=treasury');
  await app.desk('Share');
  await page.getByText('For a course page').click();
  const snippet = await copied(app, 'Copy the snippet');
  await page.route('**/course.html', (route) => route.fulfill({ contentType: 'text/html', body: snippet }));
  await page.goto(`${site.origin}/course.html`);
  await expect(page.frameLocator('iframe').getByRole('table', { name: 'Coefficients' })).toContainText('2.376');
  await expect(page.frameLocator('iframe').getByRole('navigation', { name: 'Pages' })).toBeHidden();
});

test('an embedded view scrolls to its card, and leaves the course page where it is', async ({ app, page, site }) => {
  const frame = `<iframe src="${app.url}#/analyze?data=treasury&tab=test&focus=errors&embed=yes" width="900" height="400"></iframe>`;
  await page.route('**/course.html', (route) => route.fulfill({ contentType: 'text/html', body: `<p style="height: 500px"></p>${frame}<p style="height: 3000px">` }));
  await page.goto(`${site.origin}/course.html`);
  await expect(page.frameLocator('iframe').getByRole('heading', { name: 'Standard errors side by side' })).toBeInViewport();
  expect(await page.evaluate(() => window.scrollY)).toBe(0);
});

test('a cover leaves the question in view', async ({ app, page }) => {
  await app.analyze('data=treasury&tab=test&test=b1=b2');
  await app.button('Present').click();
  await page.keyboard.press('c');
  await expect(app.card('coefficient').locator('.math').nth(1)).toBeHidden();
  for (const card of ['coefficient', 'restrictions']) await expect(app.card(card).locator('.math').first()).toBeVisible();
});

test('format 1 opens, and a damaged or newer one leaves the work alone', async ({ app, page }) => {
  await app.visit('#/');
  await app.choose(FORMAT_1, 'old.leastwise');
  await expect(app.coefficients).toContainText('2.250');
  await app.choose(FORMAT_1.subarray(0, 200), 'cut.leastwise');
  await expect(app.alert).toContainText('damaged');
  for (const [hash, cause] of [['#/analyze?data=treasury&v=2', 'newer'], ['#/open?v=1&work=UEsD', 'damaged']]) {
    await page.goto(app.url + hash);
    await expect(app.alert).toContainText(cause);
    await expect(app.coefficients).toContainText('2.250');
  }
  await page.goto(`${app.url}#/open?v=1&work=${FORMAT_1.toString('base64url')}`);
  await expect(page).toHaveURL(/marks.csv/);
  await app.desk('Scenes');
  await expect(app.field('Scene 2')).toHaveValue('Sampling');
});

test('a link may name a file on this site, and on no other', async ({ app, page }) => {
  await page.route('**/week1/marks.csv', (route) => route.fulfill({ body: line(12) }));
  await app.analyze('data=week1/marks.csv&model=y~x');
  expect((await app.report()).model.n).toBe(12);
  const asked = [];
  const elsewhere = await host({});
  await page.route(`${elsewhere.origin}/**`, (route) => asked.push(route.abort()));
  await app.analyze(`data=${elsewhere.origin}/marks.csv`);
  await expect(app.alert).toContainText('same site');
  await expect(page.evaluate((origin) => fetch(origin), elsewhere.origin)).rejects.toThrow();
  elsewhere.close();
  expect(asked).toEqual([]);
});

test('a lecture of ten scenes is saved as one file and given with no network', async ({ app, page, browser }, info) => {
  test.slow();
  const scenes = [
    'analyze?data=treasury', 'analyze?data=engel&tab=check', 'labs/sampling?n=40',
    'analyze?data=caschools&tab=predict', 'labs/influence', 'analyze?data=engel&estimator=lad',
    'analyze?data=hald_cement&tab=compare&part=select', 'practice?seed=4', 'labs/power',
  ];
  await app.visit('#/');
  await app.open(line(25), 'class.csv');
  await app.addScene();
  for (const address of scenes) {
    await app.visit(`#/${address}`);
    await app.addScene();
  }
  await app.desk('Scenes');
  await app.field('Scene 2').fill('Guess the slope');
  await app.button('Covered').nth(1).click();
  await expect(app.button('Covered').nth(1)).toHaveAttribute('aria-pressed', 'true');
  await app.button('Close').click();
  await saved(app, 'Save as one file', info.outputPath('lecture.html'));
  await page.close();

  const hall = new App(await browser.newPage({ offline: true, viewport: { width: 1024, height: 768 } }), pathToFileURL(info.outputPath('lecture.html')).href);
  await hall.visit('');
  await expect(hall.card('lab-point')).toBeVisible();
  await hall.page.keyboard.press('F2');
  const stage = hall.page.getByRole('navigation', { name: 'Presentation' });
  await hall.page.keyboard.press('PageDown');
  await expect(stage).toContainText('1 of 10');
  await expect(hall.card('result')).toContainText('25');
  await hall.page.keyboard.press('ArrowRight');
  await expect(stage).toContainText('2 of 10 · Guess the slope');
  await hall.settled();
  await expect(hall.coefficients.getByText('2.376').first()).toBeHidden();
  await expect(hall.button('Reveal')).toBeVisible();
  for (const [at, address] of scenes.entries()) {
    await hall.page.keyboard.press('PageDown');
    await expect(stage).toContainText(`${at + 2} of 10`);
    await expect(hall.page).toHaveURL(new RegExp(address.split(/[?&]/)[0]));
    await hall.settled();
    await expect(hall.page.locator('main .card').last()).toBeVisible();
    await expect(hall.alert).toHaveCount(0);
    expect(await hall.page.evaluate(() => document.documentElement.scrollWidth)).toBe(1024);
  }
  await hall.page.close();
});

test.describe('with a service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('one visit is enough, and a new release waits to be asked for', async ({ page }, info) => {
    const folder = info.outputPath('site');
    cpSync(DIST, folder, { recursive: true });
    const site = await host({ '/': folder });
    const app = new App(page, `${site.origin}/`);
    await app.analyze('data=treasury');
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    const [release] = readFileSync(join(folder, 'index.html'), 'utf8').match(/r\d+(?=\/app\.js)/);
    cpSync(join(folder, release), join(folder, 'r0'), { recursive: true });
    for (const name of ['index.html', 'offline.js', 'r0/app.js']) {
      writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replaceAll(release, 'r0'));
    }
    const running = () => page.locator('script[src$="app.js"]').getAttribute('src');
    await page.reload();
    await page.evaluate(async () => { await (await navigator.serviceWorker.ready).update(); });
    await expect(app.button('Reload now')).toBeVisible();
    expect(await running()).toContain(release);
    await Promise.all([page.waitForEvent('load'), app.button('Reload now').click()]);
    expect(await running()).toContain('r0/');

    site.close();
    await page.reload();
    await app.analyze('data=cps1985&tab=check');
    await expect(page.locator('main')).toContainText('Breusch');
    await app.visit('#/lessons/logs');
    await expect(app.card('question1').or(app.card('prose0')).first()).toBeVisible();
  });
});

test('a link opens the explanation that was open, and Escape closes only the dialog', async ({ app, page }) => {
  await app.analyze('data=treasury');
  await app.coefficients.getByText('2.376').first().click();
  const title = await page.locator('.explanation h2').first().filter({ hasText: /./ }).innerText();
  await app.desk('Share');
  const link = await copied(app, 'Copy the link');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog', { name: /^Share/ })).toBeHidden();
  await expect(page.locator('.explanation')).toBeVisible();
  await page.goto('about:blank');
  await page.goto(link);
  await expect(page.locator('.explanation h2').first()).toHaveText(title);
});

test('a lecture keeps its place through a reload and a new order', async ({ app, page }) => {
  for (const data of ['treasury', 'longley']) {
    await app.analyze(`data=${data}`);
    await app.addScene();
  }
  for (const key of ['F2', 'PageDown', 'PageDown']) await page.keyboard.press(key);
  const stage = page.getByRole('navigation', { name: 'Presentation' });
  await expect(stage).toContainText('2 of 2');
  await page.reload();
  await expect(stage).toContainText('2 of 2');
  await app.button('Scenes').click();
  await app.button('Up').last().click();
  await expect(stage).toContainText('1 of 2');
  await app.button('Show').last().click();
  await expect(page).toHaveURL(/treasury/);
  await expect(stage).toBeVisible();
});
