import { expect, it } from 'vitest';
import { scanEvaporation } from '../../electron/analysis/evaporation/pair.ts';
import { jobContextOf } from '../support/analysis.ts';

async function scan(files: Record<string, string>) {
  const { vulnerabilities, matched_endpoints } = scanEvaporation({}, await jobContextOf(files));
  return {
    found: vulnerabilities.map(({ side, file, line }) => `${side} ${file}:${line}`),
    endpoints: matched_endpoints.map(({ method, path }) => `${method} ${path}`),
  };
}

it('finds data from every boundary, whatever it is called on the way, and reports it once', async () => {
  const lines = [
    'const a = () => JSON.parse(text) as Settings; // cast',
    'const b = async () => { const reply = await axios.get("/x"); const body: User = reply.data; }; // cast',
    'const c = () => localStorage.getItem("theme") as Theme; // cast',
    'const d = (change) => { const field = change.target; const { value } = field; return value as Role; }; // cast',
    'const e = () => new URLSearchParams(location.search).get("tab") as Tab; // cast',
    'socket.onmessage = (incoming) => use(incoming.data as Command); // cast',
    'const f = () => fetch("/x").then((reply) => reply.json()).then((body) => body as User[]); // cast',
    'const g = async (): Promise<User> => (await fetch("/x")).json(); // cast',
    'const h = async () => (await g()).address as Address;',
    'const i = () => { const raw = readStored(); return raw as Cart; }; // cast',
    'const j = () => { let raw = JSON.parse(text); raw = { id: 1 }; return raw as User; };',
    'const k = () => { const event = { data: 1 }; return event.data as Count; };',
    'const l = () => { const tab = prompt("?"); return ["a", "b"].includes(tab) ? (tab as Tab) : "a"; };',
    'const m = () => Number(prompt("?")) as Count;',
  ];
  const { found } = await scan({
    'main.ts': [...lines, 'import axios from "axios"; import { readStored } from "./stored";'].join('\n'),
    'stored.ts': 'export function readStored() { return JSON.parse(sessionStorage.cart); }',
  });
  expect(found).toEqual(
    lines.flatMap((line, index) => (line.endsWith('// cast') ? `frontend main.ts:${index + 1}` : [])),
  );
});

const client = (sent: string) => ({
  'web/api.ts': `export const post = (path: string, body: object) =>
  fetch('/api' + path, { method: 'POST', body: JSON.stringify(body) });`,
  'web/form.ts': `import { post } from './api';
export function save(select: HTMLSelectElement) {
  const role = select.value as Role;
  return post('/roles', { role: ${sent} });
}`,
});
const server = (check: string) => ({
  'server/routes.js': `require('express').Router().post('/roles', require('./roles').set);`,
  'server/roles.js': `function store(input) { ${check} db.save(input.role); }
exports.set = (incoming, outgoing) => { store(incoming.body); outgoing.end(); };`,
});

it('pairs a cast with a route only if the request sends what was cast', async () => {
  expect(await scan({ ...client('role'), ...server('') })).toEqual({
    found: ['both server/roles.js:2', 'frontend web/form.ts:3', 'backend server/roles.js:2'],
    endpoints: ['POST /api/roles'],
  });
  expect((await scan({ ...client('"guest"'), ...server('') })).found).toEqual([
    'frontend web/form.ts:3',
    'backend server/roles.js:2',
  ]);
});

it('sees a check in a function that the handler gives the body to', async () => {
  const check = 'if (!ROLES.includes(input.role)) throw new Error();';
  expect((await scan({ ...client('role'), ...server(check) })).found).toEqual(['frontend web/form.ts:3']);
});
