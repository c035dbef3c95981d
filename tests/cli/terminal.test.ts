import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { startAnthropic, TEST_KEY, type Script } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder, type FileTree } from '../support/folders.ts';
import { makePng } from '../support/media.ts';
import { openInTerminal } from '../support/terminal.ts';

const [RED, GREEN, MAGENTA] = [1, 2, 5];
const [UP, SHIFT_TAB, CTRL_C] = ['\x1b[A', '\x1b[Z', '\x03'];
const IDLE = /› Message, @.*\n─+\n.*claude.*$/;
const LINES = Array.from({ length: 20 }, (_line, index) => `line ${index + 1}\n`).join('');
const HOOKS = {
  '.lathe/permissions.json': '{"rules": [{"tool": "run_bash", "pattern": "make *", "behavior": "allow"}]}',
};

const write = (file_path: string, content: string) => ({ calls: [['write_file', { file_path, content }]] });
const run = (command: string) => ({ calls: [['execute_command', { command }]] });
const lastRequest = (model) => JSON.stringify(model.requests.at(-1).messages);

async function open(files: FileTree, script: Script, { args = [], env = {}, columns = 80 } = {}) {
  const model = await startAnthropic(script);
  const root = makeFolder(files);
  return { ...openInTerminal(root, args, { ...model.env, ...env }, columns), model, root };
}

function makeHold() {
  let release;
  const holdUntil = new Promise((resolve) => (release = resolve));
  return { holdUntil, release };
}

describe('the terminal UI', () => {
  it('streams highlighted Markdown, takes steering, and stops a turn on Ctrl+C', async () => {
    const first = makeHold();
    const text = '# Title\n\nSome **strong** words.\n\n```python\ndef total(): pass\n```\n\n- one\n- two';
    const lathe = await open({ 'a.txt': 'alpha\n' }, [
      { text, holdUntil: first.holdUntil, calls: [['read_file', { file_path: 'a.txt' }]] },
      { text: 'Second thoughts', holdUntil: makeHold().holdUntil },
    ]);
    await lathe.answer(IDLE, 'Explain\r');
    await lathe.see('Title\n\nSome strong words.\n\n  def total(): pass\n\n- one\n- two');
    expect(lathe.cellOf('strong').isBold()).toBeTruthy();
    await expect.poll(() => lathe.cellOf('def total').getFgColor()).toBe(MAGENTA);

    lathe.type('be brief\r');
    await lathe.see('↳ next: be brief');
    first.release();
    await lathe.answer(/✓ Read a\.txt[^]*Second thoughts/, CTRL_C);
    expect(lastRequest(lathe.model)).toContain('be brief');
    await lathe.see('Stopped.');
    expect(lathe.text().match(/Some strong words/g)).toHaveLength(1);

    await lathe.answer(IDLE, CTRL_C);
    await lathe.answer('Ctrl+C again', CTRL_C);
    expect(await lathe.exited).toBe(0);
    expect(lathe.text()).toMatch(/Stopped\.\s+To go on: lathe --resume \w+$/);
    expect(lathe.screen.modes.bracketedPasteMode).toBe(false);
  });

  it('applies the hunks that are kept, and undoes, redoes and reverts them', async () => {
    const edited = LINES.replace('line 2\n', 'second\n').replace('line 18\n', 'eighteenth\n');
    const lathe = await open({ 'a.txt': LINES }, [
      { calls: [['read_file', { file_path: 'a.txt' }]] },
      write('a.txt', edited),
      'Edited.',
    ]);
    await lathe.answer(IDLE, 'Edit\r');
    await lathe.answer('Apply? 1 file, +2 -2', 'h');
    expect(lathe.cellOf('line 18').getFgColor()).toBe(RED);
    expect(lathe.cellOf('eighteenth').getFgColor()).toBe(GREEN);
    await lathe.answer('Hunk 1 of 2', 'n');
    await lathe.answer('Hunk 2 of 2', 'y');
    await lathe.see('Changed 1 file, +1 -1');
    expect(lathe.read('a.txt')).toBe(LINES.replace('line 18\n', 'eighteenth\n'));

    lathe.type('/undo\r');
    await lathe.see('Undone:');
    expect(lathe.read('a.txt')).toBe(LINES);
    lathe.type('/redo\r');
    await lathe.answer('Redone:', '/diff\r');
    await lathe.answer('These changes have been made', 'h');
    await lathe.answer('Hunk 1 of 1', 'n');
    await expect.poll(() => lathe.read('a.txt')).toBe(LINES);
  });

  it('leads with the logic of a change, and keeps the verified part when its hunks are skipped', async () => {
    const before =
      'def tax(x):\n    return x*2\n\n\ndef low():\n    return 1\n\n\ndef high():\n    return 2\n';
    const formatted = before.replace('x*2', 'x * 2');
    const lathe = await open({ 'a.py': before }, [
      { calls: [['read_file', { file_path: 'a.py' }]] },
      write('a.py', formatted.replace('return 1', 'return 10').replace('return 2', 'return 20')),
      'Edited.',
    ]);
    await lathe.answer(IDLE, 'Edit\r');
    await lathe.see(/formatted a\.py[^]*Apply\? 4 lines need your eyes, 2 verified mechanical/);
    expect(lathe.text()).not.toContain('x*2');
    await lathe.see(/low\(\) returned 1 and now returns 10\.\s+high\(\) returned 2 and now returns 20\./);
    lathe.type('t');
    await lathe.answer('x*2', 'h');
    await lathe.answer('Hunk 1 of 2', 'n');
    await lathe.answer('Hunk 2 of 2', 'y');
    await lathe.see('Edited.');
    expect(lathe.read('a.py')).toBe(formatted.replace('return 2', 'return 20'));
  });

  it('rewinds the files and the conversation, and takes that back', async () => {
    const script = ['Hello.', write('a.txt', 'new'), 'Written.'];
    const lathe = await open({}, script, { args: ['--yolo'] });
    const has = () => existsSync(path.join(lathe.root, 'a.txt'));
    await lathe.answer(IDLE, 'Hi\r');
    await lathe.see('Hello.');
    await lathe.answer(IDLE, 'Write it\r');
    await lathe.answer('Changed 1 file', '/rewind\r');
    await lathe.answer(/❯ Write it +1 change/, '\r');
    await lathe.answer('Rewind what?', 'b');
    await lathe.see('Rewound to before "Write it", undoing 1 change.');
    expect(has()).toBe(false);
    lathe.type('/rewind\r');
    await lathe.answer('❯ The last rewind', '\r');
    await lathe.see('Redone: 1 change.');
    expect(has()).toBe(true);
  });

  it('attaches an image that is dropped on it, and leaves any other path as text', async () => {
    const elsewhere = makeFolder({ 'my shot.png': makePng(4, 4) });
    const lathe = await open({}, ['Seen.']);
    const drop = (text: string) => `\x1b[200~${text}\x1b[201~`;
    await lathe.answer(IDLE, drop(`${elsewhere}/my\\ shot.png `) + drop(`'${elsewhere}/gone.png'`));
    await lathe.answer('[File 1: my shot.png]', '\r');
    await lathe.see('Seen.');
    const { content } = lathe.model.requests[0].messages[0];
    expect(content.filter(({ type }) => type === 'image')).toHaveLength(1);
    expect(content.at(-1).text).toContain('gone.png');
  });

  it('shows a background command, and stops it', async () => {
    const command = 'echo serving$((1 + 1)); sleep 60';
    const script = [
      { calls: [['execute_command', { command, background: true }]] },
      (request) =>
        JSON.stringify(request.messages).includes('serving2')
          ? 'Started.'
          : { calls: [['poll_command', { id: 1, until: 'serving2' }]] },
      'Started.',
    ];
    const lathe = await open({}, script, { args: ['--yolo'] });
    await lathe.answer(IDLE, 'Serve\r');
    await lathe.answer(/Started\.[^]*1 in the background/, '/jobs\r');
    await lathe.answer(/\nserving2[^]*Stop it/, 's');
    await lathe.see(/Stopped agent: echo(?![^]*in the background)/);
  });

  it('keeps typing out of an approval, passes on a reason, and remembers Always allow', async () => {
    const typing = makeHold();
    const lathe = await open({ 'a.txt': '' }, [
      { ...run('touch one'), text: 'Soon', holdUntil: typing.holdUntil },
      run('touch two'),
      run('touch three'),
      'Finished.',
    ]);
    await lathe.answer(IDLE, 'Go\r');
    await lathe.answer('Soon', 'say ');
    const keys = setInterval(() => lathe.type('y'), 50);
    typing.release();
    await lathe.see(/\$ touch one[^]*Waiting for you[^]*say y{5}/).finally(() => clearInterval(keys));
    await lathe.answer('No, and say what', 'r');
    await lathe.answer('What should it do instead?', 'Call it two\r');
    await lathe.answer(/\$ touch two[^]*Always allow saves.*touch \*/, 'a');
    await lathe.see(/Finished\.[^]*› say y+/);
    expect(lastRequest(lathe.model)).toContain('Their reason: Call it two');
    expect(['one', 'two', 'three'].filter((name) => existsSync(path.join(lathe.root, name)))).toEqual([
      'two',
      'three',
    ]);
  });

  it('sends lines, pastes, mentions and unknown commands, and recalls them after a restart', async () => {
    const lathe = await open({ 'src/the cart.py': 'CART_BODY\n' }, ['One.', 'Two.', 'Three.']);
    await lathe.answer(IDLE, `first\\\rsecond\n\x1b[200~${LINES.replaceAll('\n', '\r')}\x1b[201~ @cart`);
    await lathe.answer(
      /› first\n {2}second\n {2}\[Paste 1: 20 lines\] @cart\n─+\n❯ src\/the cart\.py/,
      '\t\r',
    );
    await lathe.see('One.');
    expect(lastRequest(lathe.model)).toContain(JSON.stringify(`first\nsecond\n${LINES}`).slice(1, -1));
    expect(lastRequest(lathe.model)).toContain('CART_BODY');
    await lathe.answer(IDLE, '/unheard-of now\r');
    await lathe.answer('Two.', '/quit\r');
    expect(lastRequest(lathe.model)).toContain('/unheard-of now');
    expect(await lathe.exited).toBe(0);

    const again = openInTerminal(lathe.root, ['--resume', 'last'], lathe.env);
    await again.answer(/Resumed[^]*One\.[^]*Two\./, UP);
    await again.answer('› /unheard-of now', ' again\r');
    await again.see('Three.');
    expect(lastRequest(lathe.model)).toMatch(/CART_BODY.*now again/);
  });

  it('asks for trust, switches mode and model, and carries out an approved plan', async () => {
    const lathe = await open(HOOKS, [
      '1. Write b.txt',
      write('b.txt', 'beta\n'),
      'Written.',
      'A short account.',
    ]);
    await lathe.answer(/make \*[^]*Trust them\?/, 'y');
    await lathe.see('Trusted.');
    await lathe.answer(IDLE, SHIFT_TAB);
    await lathe.answer(/\nReview after/, '/model claude-haiku-5-5\r');
    await lathe.answer('Using anthropic, claude-haiku-5-5', '/plan Add a file\r');
    await lathe.answer('Carry out this plan?', 'r');
    await lathe.answer('Changed 1 file', '/status\r');
    expect(lathe.read('b.txt')).toBe('beta\n');
    expect(lathe.model.requests.at(-1).model).toBe('claude-haiku-5-5');
    await lathe.answer(/Mode +Review after[^]*Context +\d+%/, '/compact\r');
    await lathe.see('│ A short account.');
    await lathe.answer(IDLE, '/help\r');
    await lathe.answer(/\/undo +Take back[^]*Ctrl\+J/, '/clear\r');
    await lathe.answer('New session.', '/model\r');
    await lathe.answer('Type to filter', 'sonnet\r');
    await lathe.see(/Using anthropic, claude-sonnet/);
  });

  it('shows control characters instead of obeying them, without colour, at any width', async () => {
    const trick = '\x1b]0;TITLE\x07\x1b[31m\u009b2J';
    const text = `${trick} ${'日本語のテキスト'.repeat(6)}\n\n| Name | Meaning |\n|-|-|\n| a | ${'word '.repeat(12)}|`;
    const lathe = await open({}, [{ text, ...write('x.txt', `${trick}\n`) }, 'The end.'], {
      env: { NO_COLOR: '1' },
      columns: 32,
    });
    await lathe.answer('› Message', 'Go\r');
    await lathe.answer('Apply?', 'n');
    await lathe.answer('The end.', '日本語x\x1b[D');
    await lathe.see('› 日本語x');
    await expect.poll(() => lathe.screen.buffer.active.cursorX).toBe(8);
    expect(lathe.text()).toContain('+ \\u{1b}]0;TITLE\\u{7}');
    expect(lathe.raw()).not.toContain('\x1b]');
    expect(lathe.raw()).not.toContain('\u009b');
    expect(
      lathe
        .raw()
        .split('\x1b')
        .filter((piece) => /^\[[\d;]*m/.test(piece)),
    ).toEqual([]);
    expect(lathe.hasWrappedRows()).toBe(false);

    for (const columns of [70, 20]) {
      lathe.resize(columns);
      await lathe.see(
        new RegExp(`The end\\.\n\n─{${columns - 1}}\n› 日本語x\n─{${columns - 1}}\nAsk first.*$`),
      );
    }
  });

  it('sets up a provider on the first run, without showing the key', async () => {
    const lathe = await open({}, ['Connected.'], { env: { ANTHROPIC_API_KEY: '' } });
    await lathe.answer('Provider [anthropic]:', '\r');
    await lathe.answer('API key', `${TEST_KEY}\r`);
    await lathe.answer(/Model \[.*\]:/, '\r');
    await lathe.answer(IDLE, 'Hello\r');
    await lathe.see('Connected.');
    expect(lathe.raw()).not.toContain(TEST_KEY);
  });

  it.each(['SIGTERM', 'SIGHUP'])('gives the terminal back on %s, even at a question', async (signal) => {
    const lathe = await open({}, [write('b.txt', 'beta\n')]);
    await lathe.answer(IDLE, 'Go\r');
    await lathe.see('Apply?');
    lathe.pty.kill(signal);
    expect(await lathe.exited).toBe(0);
    expect(lathe.screen.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
    expect(existsSync(path.join(lathe.root, 'b.txt'))).toBe(false);
  });

  it('says what to do when there is no terminal', async () => {
    const { code, stdout, stderr } = await makeCli(makeFolder())();
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/needs a terminal.*lathe "request"/);
  });
});

describe('the plain prompts of one request', () => {
  it('take a yes, and Always allow', async () => {
    const lathe = await open({}, [write('b.txt', 'beta\n'), run('touch one'), run('touch two'), 'Done.'], {
      args: ['Go'],
    });
    await lathe.answer(/\+beta[^]*Apply\?/, 'y\r');
    await lathe.answer(/\$ touch one[^]*Apply\? y, n, a/, 'a\r');
    expect(await lathe.exited).toBe(0);
    expect([lathe.read('b.txt'), lathe.read('two')]).toEqual(['beta\n', '']);
  });

  it('offer to carry out a plan', async () => {
    const lathe = await open({}, ['1. Write b.txt', write('b.txt', 'beta\n'), 'Done.'], {
      args: ['--plan', 'Go'],
    });
    await lathe.answer('Carry out this plan?', 'y\r');
    await lathe.answer('Apply?', 'y\r');
    expect(await lathe.exited).toBe(0);
    expect(lathe.read('b.txt')).toBe('beta\n');
  });

  it('trust a project only on a yes', async () => {
    const root = makeFolder(HOOKS);
    for (const [keys, code] of [
      ['n\r', 1],
      ['y\r', 0],
    ] as const) {
      const lathe = openInTerminal(root, ['trust']);
      await lathe.answer(/make \*[^]*Trust these/, keys);
      expect(await lathe.exited).toBe(code);
    }
  });
});

it('completes a skill, and shows a checklist, the steps of a subagent and a question', async () => {
  const todos = [{ content: 'Look around', status: 'in_progress' }];
  const lathe = await open({ 'a.txt': 'alpha\n' }, [
    {
      calls: [
        ['todo_write', { todos }],
        ['task', { subagent: 'code_scanner', prompt: 'Look' }],
      ],
    },
    { calls: [['read_file', { file_path: 'a.txt' }]] },
    'Found it.',
    { calls: [['ask_user', { question: 'Which one?', options: ['Red', 'Blue'] }]] },
    'Done.',
  ]);
  await lathe.answer(IDLE, '/debu');
  await lathe.answer('Find the cause', '\t');
  await lathe.answer('› /debug', 'it\r');
  await lathe.see(/▸ Look around[^]*Subagent code_scanner: Look.*\n.*✓ Read a.txt/);
  await lathe.answer('Something else', '2');
  await lathe.see('Done.');
  expect(lastRequest(lathe.model)).toMatch(/qa_experience_search.*The user answered: Blue/);
});
