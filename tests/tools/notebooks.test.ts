import { describe, expect, it } from 'vitest';
import { openProject, openSession } from '../support/host.ts';
import { makePng } from '../support/media.ts';

const cells = [
  { cell_type: 'markdown', id: 'intro', metadata: {}, source: ['# Café\n', 'Notes'] },
  {
    cell_type: 'code',
    execution_count: 3,
    id: 'plot',
    metadata: { tags: ['slow'] },
    outputs: [
      { name: 'stdout', output_type: 'stream', text: ['one\n'] },
      {
        data: { 'image/png': makePng(2, 2).toString('base64'), 'text/plain': ['<Figure>'] },
        metadata: {},
        output_type: 'display_data',
      },
      { ename: 'KeyError', evalue: 'x', output_type: 'error', traceback: ['\u001b[31mKeyError\u001b[0m: x'] },
    ],
    source: ['plot()'],
  },
];

/** With spellings that a round trip through `JSON.parse` would lose. */
const write = (list: object[], indent: number | string = 1) =>
  `${JSON.stringify({ cells: list, metadata: { scale: 'SCALE' }, nbformat: 4, nbformat_minor: 5 }, null, indent)}\n`
    .replace('"SCALE"', '1.0')
    .replace('é', '\\u00e9');

const FORMS = {
  Jupyter: (list) => write(list),
  'tabs, CRLF and a BOM': (list) => `\uFEFF${write(list, '\t').replaceAll('\n', '\r\n')}`,
  'one line': (list) => write(list, 0),
};

describe('notebooks', () => {
  it('shows the model cells, outputs and plots, and lets it edit what it read', async () => {
    const edit = [
      'call_tool',
      { name: 'edit_notebook', arguments: { file_path: 'a.ipynb', cell: 'intro', source: 'New' } },
    ];
    const script = [{ calls: [['read_file', { file_path: 'a.ipynb' }]] }, { calls: [edit] }, 'Done.'];
    const { ask, messages, read } = await openSession({ 'a.ipynb': write(cells) }, script as never, {
      flags: { yolo: true },
    });
    await ask();
    const shown = (await messages()).find((message) => message.role === 'tool');
    expect(shown.text).toContain('<cell number="1" type="markdown" id="intro">\n# Café\nNotes\n</cell>');
    expect(shown.text).toContain('<output>\none\n<Figure>\n[image/png]\nKeyError: x\n</output>');
    expect(shown.attachments).toMatchObject([{ name: 'Output of cell 2' }]);
    expect(read('a.ipynb')).toBe(write([{ ...cells[0], source: ['New'] }, cells[1]]));
  });

  it.each(Object.entries(FORMS))('changes only the bytes of one cell: %s', async (_name, form) => {
    const { callTool, read } = await openProject({ 'a.ipynb': form(cells) }, { flags: { yolo: true } });
    async function edit(input) {
      expect((await callTool('edit_notebook', { file_path: 'a.ipynb', ...input })).metadata.errors).toEqual(
        [],
      );
      return read('a.ipynb').replace(/"id": ?"[0-9a-f]{8}"/g, (found) => found.replace(/\w{8}/, 'made'));
    }
    const made = {
      cell_type: 'code',
      execution_count: null,
      id: 'made',
      metadata: {},
      outputs: [],
      source: ['x'],
    };
    expect(await edit({ action: 'insert', cell: 0, source: 'x' })).toBe(form([made, ...cells]));
    expect(await edit({ action: 'delete', cell: 1 })).toBe(form(cells));
    expect(await edit({ action: 'insert', source: 'x' })).toBe(form([...cells, made]));
    expect(await edit({ action: 'delete', cell: '3' })).toBe(form(cells));
    const replaced = { ...cells[1], execution_count: null, outputs: [], source: ['a = "$&"\n', 'b'] };
    expect(await edit({ cell: 2, source: 'a = "$&"\nb' })).toBe(form([cells[0], replaced]));
    const prose = {
      cell_type: 'markdown',
      id: 'plot',
      metadata: { tags: ['slow'] },
      source: replaced.source,
    };
    expect(await edit({ cell: 'plot', cell_type: 'markdown' })).toBe(form([cells[0], prose]));
    await edit({ action: 'delete', cell: 2 });
    expect(await edit({ action: 'delete', cell: 1 })).toBe(form([]));
    expect(await edit({ action: 'insert', source: 'x' })).toBe(form([made]));
  });

  it('refuses a missing cell or a broken file, which can still be read as text', async () => {
    const files = { 'a.ipynb': write(cells), 'broken.ipynb': '{\n"cells": [\n<<<<<<< HEAD\n' };
    const { callTool, read } = await openProject(files, { flags: { yolo: true } });
    const fail = async (input) => (await callTool('edit_notebook', input)).metadata.errors[0];
    expect(await fail({ file_path: 'a.ipynb', cell: 0, source: '' })).toContain('2 cells, numbered from 1');
    expect(await fail({ file_path: 'broken.ipynb', cell: 1, source: '' })).toContain(
      'broken.ipynb:3: the notebook is not valid JSON',
    );
    expect((await callTool('read_file', { file_path: 'broken.ipynb' })).result.content).toContain('HEAD');
    expect(read('a.ipynb')).toBe(files['a.ipynb']);
  });

  it('makes a notebook with its first cell', async () => {
    const { callTool, read } = await openProject({}, { flags: { yolo: true } });
    await callTool('edit_notebook', { file_path: 'new.ipynb', action: 'insert', source: '1' });
    expect(JSON.parse(read('new.ipynb'))).toMatchObject({ nbformat: 4, cells: [{ source: ['1'] }] });
  });
});
