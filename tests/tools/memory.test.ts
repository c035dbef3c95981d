import { expect, it } from 'vitest';
import { recordTrust, takeFingerprint } from '../../electron/config/trust.ts';
import { openProject, openSession } from '../support/host.ts';

const YOLO = { flags: { yolo: true } };

async function openWithMemories(memories, open = () => openProject({}, YOLO)) {
  const project = await open();
  for (const memory of memories) expect((await project.callTool('memory_save', memory)).success).toBe(true);
  const search = async (input) =>
    (await project.callTool('memory_search', input)).result.memories.map((memory) => memory.id);
  return { ...project, search };
}

it('ranks by relevance, stems English, finds parts of words, and joins filters', async () => {
  const { search } = await openWithMemories([
    { key: 'deploy', content: 'Deploying needs the VPN.', category: 'ops', tags: 'prod, vpn' },
    { key: 'tests', content: 'Run the tests before you deploy, with PostgreSQL up.', tags: ['prod'] },
    { key: 'style', content: 'Tabs, "never" spaces (100%).' },
  ]);
  expect(await search({ query: 'deploys' })).toEqual(['deploy', 'tests']);
  expect(await search({ query: 'gresql' })).toEqual(['tests']);
  expect(await search({ query: 'deploy', tag: 'PROD', category: 'general' })).toEqual(['tests']);
  expect(await search({ query: 'how do I reach the vpn?' })).toEqual(['deploy']);
  expect(await search({ query: '"never" NEAR( * OR' })).toEqual(['style']);
  expect(await search({ query: '%' })).toEqual(['style']);
  expect(await search({ query: 'kubernetes' })).toEqual([]);
});

it('finds Chinese words of any length, in any order', async () => {
  const { search } = await openWithMemories([
    { key: '数据库', content: '生产环境的数据库连接池大小是20' },
    { key: 'ci', content: '部署前必须运行Jenkins测试' },
  ]);
  for (const query of ['连接池', '连接', '池', '连接池 生产', '怎么设置连接池'])
    expect(await search({ query }), query).toEqual(['数据库']);
  expect(await search({ query: 'jenkins部署' })).toEqual(['ci']);
  expect(await search({ query: '接连' })).toEqual([]);
});

it('takes both shapes of a memory, replaces by key and counts reads', async () => {
  const { callTool, search } = await openWithMemories([
    { key: 'port', content: 'eighty' },
    { key: 'port', content: 'ninety' },
    { title: 'Flaky Upload!', category: 'bugfix', solution: 'Retry', problem: 'Timeouts' },
  ]);
  expect(await search({ query: 'eighty' })).toEqual([]);
  expect((await callTool('memory_get', { id: 'bugfix:flaky-upload' })).result).toMatchObject({
    content: 'Retry',
    problem: 'Timeouts',
  });
  expect((await callTool('memory_top_used', { limit: 1 })).result.memories).toMatchObject([
    { title: 'Flaky Upload!', reads: 1 },
  ]);
  expect((await callTool('memory_categories')).result.categories).toHaveLength(2);
  expect((await callTool('memory_get', { key: 'prot' })).metadata.errors[0]).toContain('Did you mean port?');
  expect((await callTool('memory_save', { content: 'x' })).metadata.errors[0]).toContain('"key" is required');
  await callTool('memory_delete', { key: 'port' });
  expect((await callTool('memory_list')).result.total).toBe(1);
});

it("shares the user's memories between projects, and no others", async () => {
  const { home } = await openWithMemories([
    { key: 'mine', content: 'x', scope: 'user' },
    { key: 'local', content: 'x' },
  ]);
  const { search } = await openWithMemories([], () => openProject({}, { home }));
  expect(await search({})).toEqual(['mine']);
});

it('keeps scratchpads and solved problems apart from memories', async () => {
  const { callTool, search } = await openWithMemories([]);
  await callTool('scratchpad_write', { content: 'one' });
  await Promise.all(['two', 'three'].map((content) => callTool('scratchpad_append', { content })));
  expect((await callTool('scratchpad_read')).result.content.split('\n').sort()).toEqual([
    'one',
    'three',
    'two',
  ]);
  const record = {
    title: 'Slow build',
    problem: 'Ten minutes',
    key_turns: 'Profiled',
    resolution: 'Cache',
    pattern: 'Measure first',
  };
  await callTool('qa_experience_save', { ...record, tags: 'ci' });
  expect(
    (await callTool('qa_experience_search', { query: 'measure', tag: 'ci' })).result.experiences,
  ).toMatchObject([record]);
  expect((await callTool('qa_experience_get', { title: 'slow build' })).result).toMatchObject(record);
  expect(await search({})).toEqual([]);
});

it("recalls what bears on a session's first request, within a budget, and says so", async () => {
  const memories = [
    { key: 'invoices', content: `Amounts are whole cents. ${'More. '.repeat(2000)}` },
    { key: 'logo', content: 'The logo is blue, with no rounding.' },
  ];
  const { ask, model, messages } = await openWithMemories(memories, () =>
    openSession({}, ['One', 'Two'], YOLO),
  );
  await ask('Please fix the rounding of totals in the invoice module');
  await ask('Now the logo');
  const sent = JSON.stringify(model.requests[1].messages);
  expect(sent).toContain('whole cents');
  expect(sent).not.toContain('blue');
  expect(sent.length).toBeLessThan(1500);
  expect((await messages()).filter(({ role }) => role === 'notice')).toMatchObject([
    { text: 'Recalled 1 memory: invoices' },
  ]);
});

it('imports .agent-memory once it is trusted, once only, and leaves it as it was', async () => {
  const first = await openProject({
    '.agent-memory/db_port.json':
      '\uFEFF{"key": "db port", "content": "5433", "tags": ["db"], "created_at": "2026-01-02 03:04:05",}',
    '.agent-memory/broken.json': '{',
    '.agent-memory/_scratchpad.md': 'notes\r\nmore',
    '.agent-memory/qa_experiments/t.json': '{"title": "T", "problem": "p", "resolution": "r", "tags": "a,b"}',
    '.agent-memory/workspace.json': '{"projects": {"lib": {"path": "lib", "role": "library"}}}',
    'lib/a.txt': '',
  });
  const { root, home } = first;
  expect(await first.client.call('memory/search', {})).toEqual([]);
  const fingerprint = takeFingerprint(root, 'memory');
  recordTrust(home, root, { memory: fingerprint });

  const { callTool, client } = await openProject({}, { root, home, ...YOLO });
  expect((await callTool('memory_get', { key: 'db port' })).result).toMatchObject({
    content: '5433',
    created_at: new Date(2026, 0, 2, 3, 4, 5).toISOString(),
  });
  expect((await callTool('scratchpad_read')).result.content).toBe('notes\nmore');
  expect((await callTool('qa_experience_get', { title: 'T' })).result.tags).toEqual(['a', 'b']);
  expect((await client.call('workspace/get', {})).roots[1]).toMatchObject({ alias: 'lib', role: 'library' });

  await callTool('memory_delete', { key: 'db port' });
  const again = await openProject({}, { root, home });
  expect((await again.callTool('memory_list')).result.total).toBe(0);
  expect(takeFingerprint(root, 'memory')).toEqual(fingerprint);
});
