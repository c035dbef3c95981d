// Times 50 steps that each read a file, against a model on loopback that answers at once.
// Usage: npm run bench -- agent-speed [PI_CLI] [NODE] [ROUNDS]
// PI_CLI is the `bin` script of @earendil-works/pi-coding-agent. Both run on NODE, which pi needs to be 22 or later.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { installPath } from '../../electron/config/install.ts';
import { median } from './support/measure.ts';

const STEPS = 50;
const [piCli, node = process.execPath, rounds = '7'] = process.argv.slice(2);

const scratch = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));
const project = path.join(scratch, 'project');
mkdirSync(project);
for (let step = 0; step < STEPS; step++) {
  const lines = Array.from({ length: 40 }, (_, line) => `export const value${line} = 'file ${step}';\n`);
  writeFileSync(path.join(project, `${step}.js`), lines.join(''));
}

function writeAnthropic(call) {
  const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  const usage = { input_tokens: 100, output_tokens: 10 };
  const block = call
    ? { type: 'tool_use', id: call.id, name: call.name, input: {} }
    : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: call.json }
    : { type: 'text_delta', text: 'Done' };
  return [
    event('message_start', {
      message: { id: 'msg', role: 'assistant', model: 'instant', content: [], usage },
    }),
    event('content_block_start', { index: 0, content_block: block }),
    event('content_block_delta', { index: 0, delta }),
    event('content_block_stop', { index: 0 }),
    event('message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage }),
    event('message_stop', {}),
  ].join('');
}

function writeCompletion(call) {
  const calls = call && [
    { index: 0, id: call.id, type: 'function', function: { name: call.name, arguments: call.json } },
  ];
  const choice = {
    index: 0,
    delta: call ? { tool_calls: calls } : { content: 'Done' },
    finish_reason: call ? 'tool_calls' : 'stop',
  };
  return `data: ${JSON.stringify({ choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 10 } })}\n\ndata: [DONE]\n\n`;
}

/** Linux only. */
function readPeakMegabytes(pid) {
  const status = `/proc/${pid}/status`;
  return existsSync(status) ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, 'utf8'))[1]) / 1024 : NaN;
}

let current;
const server = createServer(async (request, response) => {
  const body = await text(request);
  const step = current.times.push(performance.now()) - 1;
  if (step === 0) current.characters = body.length;
  if (step === STEPS) Object.assign(current, { megabytes: readPeakMegabytes(current.pid), lastBody: body });
  const { tool, argument } = current.agent;
  const call = step < STEPS && {
    id: `call_${step}`,
    name: tool,
    json: JSON.stringify({ [argument]: `${step}.js` }),
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(request.url.includes('/messages') ? writeAnthropic(call) : writeCompletion(call));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

function setUpLathe(format) {
  const home = mkdtempSync(path.join(scratch, 'lathe-'));
  writeFileSync(path.join(home, 'config.json'), JSON.stringify({ maxIterationsPerTurn: STEPS + 1 }));
  const access =
    format === 'anthropic'
      ? { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: 'unused' }
      : { LLM_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: 'unused' };
  return {
    name: 'Lathe',
    format,
    tool: 'read_file',
    argument: 'file_path',
    args: [installPath('dist', 'cli.js')],
    env: { LATHE_HOME: home, ...access },
  };
}

function setUpPi(format) {
  const home = mkdtempSync(path.join(scratch, 'pi-'));
  const access =
    format === 'anthropic'
      ? { baseUrl: origin, api: 'anthropic-messages' }
      : { baseUrl: `${origin}/v1`, api: 'openai-completions' };
  const loopback = { ...access, apiKey: 'unused', models: [{ id: 'instant', contextWindow: 200_000 }] };
  writeFileSync(path.join(home, 'models.json'), JSON.stringify({ providers: { loopback } }));
  const args = [path.resolve(piCli), '--provider', 'loopback', '--model', 'instant', '--print'];
  return {
    name: 'pi',
    format,
    tool: 'read',
    argument: 'path',
    args,
    env: { PI_CODING_AGENT_DIR: home, PI_OFFLINE: '1' },
  };
}

async function run(agent) {
  const start = performance.now();
  const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, TERM: 'xterm', ...agent.env };
  const child = spawn(node, [...agent.args, 'Read every file'], {
    cwd: project,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  current = { agent, pid: child.pid, times: [] };
  const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]);
  const { times, characters, megabytes, lastBody } = current;
  if (times.length !== STEPS + 1 || !lastBody.includes(`file ${STEPS - 1}`))
    throw new Error(`${agent.name} did not read the files.\n${errors}`);
  return { firstMs: times[0] - start, stepMs: (times[STEPS] - times[0]) / STEPS, megabytes, characters };
}

try {
  for (const format of ['anthropic', 'openai']) {
    const agents = [setUpLathe(format), ...(piCli ? [setUpPi(format)] : [])];
    // They take turns, after a round that fills their caches, so that a busy moment falls on both.
    const runs = agents.map(() => []);
    for (let round = 0; round <= Number(rounds); round++)
      for (const [index, agent] of agents.entries()) runs[index].push(await run(agent));
    const middle = (index, key) => median(runs[index].slice(1).map((result) => result[key]));
    for (const [index, { name }] of agents.entries()) {
      const figures = [
        `first request ${middle(index, 'firstMs').toFixed(0)} ms`,
        `${middle(index, 'stepMs').toFixed(1)} ms a step`,
        `${middle(index, 'megabytes').toFixed(0)} MB`,
        `${middle(index, 'characters')} characters`,
      ];
      console.log(`${format.padEnd(9)}  ${name.padEnd(5)}  ${figures.join(', ')}`);
    }
    const ratio = (key) =>
      median(runs[0].slice(1).map((result, round) => result[key] / runs[1][round + 1][key])).toFixed(2);
    if (piCli)
      console.log(`${format.padEnd(9)}  ratio  first request ${ratio('firstMs')}, step ${ratio('stepMs')}`);
  }
} finally {
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
