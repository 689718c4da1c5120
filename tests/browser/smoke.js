// The main job in the browsers that Playwright cannot drive as Debian builds them. The host adds a script to the page that
// does the job and reports back, so no driver is needed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { machine, tmpdir } from 'node:os';
import { join } from 'node:path';
import { host } from './host.js';

async function job() {
  const shown = async (text) => {
    for (let tries = 0; !document.querySelector('main[aria-busy=false]')?.textContent.includes(text); tries += 1) {
      if (tries > 600) throw new Error(`no "${text}" in: ${document.body.innerText}`);
      await new Promise((later) => setTimeout(later, 100));
    }
  };
  const fill = (label, property, value, event) => {
    Object.assign(document.querySelector(`[aria-label="${label}"]`), { [property]: value }).dispatchEvent(new Event(event, { bubbles: true }));
  };
  if (location.hash.includes('file=')) return shown('Breusch').then(() => { location.hash = '#/labs/sampling'; }).then(() => shown('Open in Analyze')).then(() => 'passed');
  await shown('2.376');
  const transfer = new DataTransfer();
  transfer.items.add(new File(['x;y\n1;2\n2;4,5\n3;6\n4;9\n5;10\n6;13\n7;14\n8;17\n'], 'marks.csv'));
  fill('Open data file', 'files', transfer.files, 'change');
  await shown('2.077');
  fill('Model formula', 'value', 'y ~ 0 + x', 'input');
  await shown('2.093');
  [...document.querySelectorAll('.tabs button')].find((tab) => tab.textContent.includes('Check')).click();
  await shown('Breusch');
  await new Promise((saved) => setTimeout(saved, 2000));
  location.reload();
  return new Promise(() => {});
}

const folder = mkdtempSync(join(tmpdir(), 'leastwise-'));
cpSync(new URL('../../dist', import.meta.url), folder, { recursive: true });
writeFileSync(join(folder, 'job.js'), `(${job})().catch(String).then((result) => fetch('result?' + encodeURIComponent(result)));`);
writeFileSync(join(folder, 'index.html'), `${readFileSync(join(folder, 'index.html'), 'utf8')}<script src="job.js"></script>`);

const BROWSERS = {
  Firefox: ['firefox-esr', '--no-remote', '--profile', mkdtempSync(join(folder, 'profile'))],
  WebKit: [`/usr/lib/${machine()}-linux-gnu/webkit2gtk-4.1/MiniBrowser`],
};
for (const [name, [program, ...options]] of Object.entries(BROWSERS)) {
  const site = await host({ '/': folder });
  const browser = spawn(program, [...options, `${site.origin}/#/analyze?data=treasury`], { stdio: 'ignore', env: { ...process.env, HOME: folder } });
  const result = await new Promise((done) => {
    site.server.on('request', ({ url }) => url.startsWith('/result?') && done(decodeURIComponent(url.slice(8))));
    setTimeout(done, 120_000, 'no answer').unref();
  });
  browser.kill();
  await once(browser, 'exit');
  site.close();
  console.log(`${name}: ${result}`);
  assert.equal(result, 'passed');
}
rmSync(folder, { recursive: true, force: true });
