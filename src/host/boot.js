// @ts-check
// Starts the page, and gives it what depends on where it runs: from a host, or from the one file that holds it all.

(() => {
  /** The folder of this release's files. */
  const RELEASE = 'RELEASE/';

  /** @param {string} name @returns {Element | null} */
  const packed = (name) => document.querySelector(`script[data-name="${name}"]`);

  /** @param {string} name @returns {Promise<Response>} */
  async function file(name) {
    const inside = packed(name);
    const response = await fetch(inside ? `data:;base64,${inside.textContent}` : RELEASE + name);
    if (!response.ok) throw new Error(`${name} did not load`);
    return inside ? new Response(response.body?.pipeThrough(new DecompressionStream('gzip'))) : response;
  }

  /** @param {string} name @returns {Promise<WebAssembly.Module>} */
  async function compile(name) {
    const response = await file(name);
    return response.headers.get('content-type') === 'application/wasm'
      ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
  }

  /** @type {Promise<[string, WebAssembly.Module]> | undefined} */
  let engine;

  /** @returns {Promise<[string, WebAssembly.Module]>} */
  function loadEngine() {
    engine ??= Promise.all([file('worker.js').then((response) => response.text()), compile('worker_bg.wasm')]);
    return engine.catch((error) => { engine = undefined; throw error; });
  }

  /**
   * A worker made from a blob obeys the page's content security policy.
   * It holds a lock for as long as it lives, so that even a silent death is noticed.
   * @returns {Promise<Worker>}
   */
  async function worker() {
    const [[glue, module], lock] = [await loadEngine(), `leastwise ${Math.random()}`];
    const start = `onmessage = ({ data }) => { navigator.locks?.request('${lock}', () => new Promise(() => {})).catch(() => {}); wasm_bindgen({ module_or_path: data }); };`;
    const own = new Worker(URL.createObjectURL(new Blob([glue, start], { type: 'text/javascript' })));
    const watch = () => navigator.locks?.request(lock, () => own.dispatchEvent(new Event('error'))).catch(() => {});
    own.addEventListener('message', () => setTimeout(watch, 500), { once: true });
    own.postMessage(module);
    return own;
  }

  /** Keeps a copy of the app, and offers a newer one without ever switching to it unasked. @returns {Promise<void>} */
  async function stayOffline() {
    if (packed('app_bg.wasm')) return;
    const registration = await navigator.serviceWorker.register('offline.js');
    const offer = /** @type {HTMLElement} */ (document.getElementById('update'));
    const check = () => { offer.hidden = !(registration.waiting && navigator.serviceWorker.controller); };
    const follow = () => registration.installing?.addEventListener('statechange', check);
    registration.addEventListener('updatefound', follow);
    follow();
    check();
    const [accept, later] = offer.querySelectorAll('button');
    later.addEventListener('click', () => { offer.hidden = true; });
    accept.addEventListener('click', () => {
      navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
      if (registration.waiting) registration.waiting.postMessage('take over'); else location.reload();
    });
  }

  // In the one file, the page as it was before the app drew anything is that file itself.
  const work = packed('work');
  work?.remove();
  const pristine = packed('app_bg.wasm') && `<!doctype html>${document.documentElement.outerHTML}`;

  /** @param {string} saved Work, in base 64. @returns {Promise<string>} */
  async function oneFile(saved) {
    const app = pristine ?? await (await file('../leastwise.html')).text();
    const place = app.indexOf('<script data-name');
    return `${app.slice(0, place)}<script data-name="work" type="text/plain">${saved}</${'script'}>${app.slice(place)}`;
  }

  Object.assign(globalThis, { host: { file, worker, oneFile, work: () => work?.textContent ?? '' } });
  // Only the start page and an example's fit can be shown without the engine.
  if (/^#\/(labs|lessons|practice|glossary|solve|open)|[?&]file=/.test(location.hash)) loadEngine().catch(() => {});
  // On a first visit the first view has the machine to itself. The fonts for mathematics follow, and then the offline copy.
  const useFonts = () => document.documentElement.toggleAttribute('data-fonts', true);
  if (pristine || navigator.serviceWorker?.controller) useFonts();
  wasm_bindgen({ module_or_path: compile('app_bg.wasm') }).then(() => {
    requestAnimationFrame(() => setTimeout(useFonts, 250));
    setTimeout(() => stayOffline().catch(() => {}), 1500);
  });
})();
