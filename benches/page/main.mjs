// Times the built site in Chromium beside its browser peers.
// Usage: node benches/page/main.mjs [GROUP]... [JOB]...; a job is the start of a name in jobs.json. PEERS=no leaves out webR.
import { formats, shapes } from './features.mjs';
import * as headline from './headline.mjs';
import * as memory from './memory.mjs';
import { close } from './rig.mjs';

const groups = { ...headline, formats, ...shapes, ...memory };
const words = process.argv.slice(2);
const [named, jobs] = [true, false].map((isGroup) => words.filter((word) => word in groups === isGroup));
for (const name of named.length ? named : Object.keys(jobs.length ? shapes : groups)) await groups[name](jobs);
await close();
