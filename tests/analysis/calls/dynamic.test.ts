// The oracle is the language itself: each program is run, and the graph must hold exactly the calls that happened.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { buildCallGraph } from '../../../electron/analysis/calls/project-graph.ts';
import { jobContextOf } from '../../support/analysis.ts';
import { makeFolder } from '../../support/folders.ts';
import { traceCalls } from '../../support/traced-calls.ts';
import { callsIn, graphOf } from './support.ts';

const listCalls = async (texts: Record<string, string>) =>
  (await graphOf(texts)).edges.map(({ caller, callee }) => `${caller} -> ${callee}`).sort();

const PYTHON_TRACER = `
import json, os, runpy, sys
calls = set()
def name(frame):
    code = frame.f_code
    path = os.path.relpath(code.co_filename)
    if not os.path.isfile(path) or path.startswith('..'): return None
    return path.replace(os.sep, '/') + ':' + code.co_qualname.replace('<locals>.', '')
def trace(frame, event, _):
    callee, caller = name(frame), frame.f_back and name(frame.f_back)
    if event == 'call' and callee and caller and frame.f_code.co_flags & 1: calls.add(caller + ' -> ' + callee)
sys.setprofile(trace)
runpy.run_path('main.py')
sys.setprofile(None)
print(json.dumps(list(calls)))`;

const PYTHON: Record<string, Record<string, string>> = {
  'a diamond with cooperative super': {
    'main.py': `
class A:
    def go(self): self.step()
    def step(self): pass
class B(A):
    def go(self): super().go()
class C(A):
    def go(self): super().go()
    def step(self): pass
class D(B, C):
    @classmethod
    def make(cls): return cls()
    def __init__(self): pass
D.make().go()`,
  },
  'functions passed, returned, stored and reassigned': {
    'main.py': `
import functools
def a(): pass
def b(): pass
def c(): pass
def unused(): pass
def same(f): return f
def call(*, f=unused): f()
def pick(table, key): table[key]()
def each(*fs):
    for f in fs: f()
f = unused
f = same(a)
same(unused)
f()
call(f=b)
pick({'x': c, 'y': unused}, 'x')
first, *rest = unused, unused, b
rest[-1]()
each(a, c)
functools.partial(each, b)()`,
  },
  'properties, managers, iterators, generators and operators': {
    'main.py': `
def work(): pass
class Box:
    def __enter__(self): return self
    def __exit__(self, *args): pass
    def __call__(self): pass
    def __add__(self, other): return other
    def __getitem__(self, key): return work
    def __iter__(self): yield self
    @property
    def inner(self): return self
    def open(self): pass
    def __len__(self): return 0
    def __contains__(self, item): pass
with Box() as box:
    (box + box.inner)[0]()
    for each in box: each()
    len(box) in box
    getattr(box, 'open')()`,
  },
  'imports of every kind': {
    'main.py':
      'import pkg.deep.leaf\nimport pkg.util as u\nfrom pkg import *\npkg.deep.leaf.fall()\nu.two()\nrenamed()',
    'pkg/__init__.py': 'from .util import one as renamed',
    'pkg/util.py': 'def one(): pass\ndef two(): pass\ndef three(): pass',
    'pkg/deep/__init__.py': '',
    'pkg/deep/leaf.py': 'from .. import util\ndef fall(): util.three()',
  },
};

const JAVASCRIPT: Record<string, Record<string, string>> = {
  'classes, accessors, fields and mixins': {
    'main.js': `
      class A { constructor() { this.ready(); } ready() {} get size() { return 1; } static make() { return new this(); } }
      const Loud = (Base) => class Mixed extends Base { shout() { super.ready(); } };
      class B extends Loud(A) { ready() {} handle = () => this.shout(); #hidden() {} show() { this.#hidden(); return this.size; } }
      const b = B.make();
      b.handle();
      b.show();`,
  },
  'prototypes, call, apply and bind': {
    'main.js': `
      function Animal() { this.breathe(); }
      Animal.prototype.breathe = function () {};
      function Dog() { Animal.call(this); }
      Dog.prototype = Object.create(Animal.prototype);
      Dog.prototype.bark = function (then) { then(); };
      function done() {}
      function forward() { return dog.bark.apply(dog, arguments); }
      const dog = new Dog();
      forward.bind(null, done)();`,
  },
  'containers, destructuring, defaults and generators': {
    'main.js': `
      function a() {} function b() {} function c() {} function d() {} function unused() {}
      const { x, y: [, second], z = c } = { ...{ x: a }, y: [unused, b] };
      x(); second(); z();
      function* steps() { yield d; }
      function walk() { for (const step of steps()) step(); }
      function look(table = unused) { table.get('k')(); [a, b].forEach((f) => f()); }
      walk();
      look(new Map([['k', c], ['l', unused]]));`,
  },
  'properties that are defined by descriptor': {
    'main.js': `
      function stored() {} function plain() {} function unused() {}
      function read() { return this.held; } function write(value) { this.held = value; }
      const box = Object.create(null, { run: { value: plain }, idle: { value: unused } });
      Object.defineProperty(box, 'item', { get: read });
      Object.defineProperties(box, { next: { set: write } });
      function fill() { box.next = stored; } function use() { box.item(); box.run(); }
      fill(); use();`,
  },
  'what generators are sent and return, and lists that are flattened': {
    'main.js': `
      function sent() {} function ended() {} function nested() {} function joined() {}
      function* inner() { (yield)(); return ended; }
      function* outer() { (yield* inner())(); }
      const steps = inner(); steps.next(); steps.next(sent);
      const more = outer(); more.next(); more.next(sent);
      function wrap(step) { return [step]; }
      for (const step of [nested].flatMap(wrap).concat(joined)) step();`,
  },
  CommonJS: {
    'main.js': `const whole = require('./whole'); const { part } = require('./lib'); whole(); part(); require('./lib').other();`,
    'whole.js': 'module.exports = function whole() {};',
    'lib/index.js': 'exports.part = () => {}; module.exports.other = function () { exports.part(); };',
  },
  'ES modules': {
    'main.js': `import start, { uno } from './all.js';\nimport * as all from './all.js'; start(); uno(); all.two();`,
    'all.js': `export { one as uno } from './lib.js'; export * from './lib.js'; export default () => {};`,
    'lib.js': 'export function one() {}\nexport const two = () => {};',
  },
};

test.each(Object.entries(PYTHON))('Python: %s', async (_name, texts) => {
  const output = execFileSync('python3', ['-B', '-c', PYTHON_TRACER], {
    cwd: makeFolder(texts),
    encoding: 'utf8',
  });
  expect(await listCalls(texts)).toEqual((JSON.parse(output) as string[]).sort());
});

test.each(Object.entries(JAVASCRIPT))('JavaScript: %s', async (_name, texts) => {
  const { calls, failed } = await traceCalls(texts, 'main.js');
  expect(failed).toBe(false);
  expect(await listCalls(texts)).toEqual([...calls].sort());
});

describe('what is assumed has a lower confidence', () => {
  test('an uncalled method, a wrapped function, an unknown key, a callback and a name', async () => {
    const calls = await callsIn({
      'a.py': `
import threading
def logged(f):
    def wrapper(): f()
    return wrapper
@logged
def view(): pass
def plain(): pass
class Cart:
    def total(self): self.subtotal()
    def subtotal(self): pass
def by_wrapper(): view()
def by_key(key): {'a': plain}[key]()
def by_callback(): threading.Thread(target=plain)
def by_name(thing): thing.subtotal(); thing.append(1)
def outside(): threading.local().subtotal(); print(plain)`,
    });
    expect(calls).toEqual([
      '<module> -> logged',
      'Cart.total -> Cart.subtotal 0.9',
      'by_callback -> plain 0.5',
      'by_key -> plain 0.6',
      'by_name -> Cart.subtotal 0.3',
      'by_wrapper -> logged.wrapper',
      'by_wrapper -> view 0.8',
      'logged.wrapper -> view',
    ]);
  });

  test('either branch of a reassignment may be called', async () => {
    const text = 'def a(): pass\ndef b(): pass\nf = a\nwhile input():\n    f()\n    f = b';
    expect(await callsIn({ 'a.py': text })).toEqual(['<module> -> a', '<module> -> b']);
  });
});

test('a test is given the nearest fixture of each name', async () => {
  const define = (kind: string) =>
    `import pytest\nclass ${kind}:\n    def get(self): pass\n@pytest.fixture\ndef client(): yield ${kind}()\n`;
  const calls = await callsIn({
    'conftest.py': define('Outer'),
    'api/conftest.py': define('Inner'),
    'api/test_a.py': 'def test_api(client): client.get()\ndef helper(client): client.get()',
    'test_b.py': 'def test_top(client): client.get()',
  });
  expect(calls).toEqual(['test_api -> Inner.get 0.9', 'test_top -> Outer.get 0.9']);
});

test('cycles of classes, imports and bindings end', async () => {
  const calls = await callsIn({
    'a.py': 'from b import *\nclass A(B):\n    def m(self): self.n()\nA().m()\nmissing()',
    'b.py': 'from a import *\nclass B(A):\n    def n(self): pass',
    'c.js':
      'let f = function g(...r) {}; for (;;) { f = f.bind(null, 1); f(); } let l = [f]; for (;;) l = [l.slice(1), ...l];',
  });
  expect(calls).toEqual(['<module> -> A.m', '<module> -> g', 'A.m -> B.n']);
});

test('long chains of classes, imports and calls resolve to their ends', async () => {
  const steps = Array.from({ length: 400 }, (_, n) => n);
  const calls = await callsIn({
    ...Object.fromEntries(
      steps.map((n) => [`m${n + 1}.py`, `from m${n} import *\nclass C${n + 1}(C${n}): pass`]),
    ),
    'm0.py': 'class C0:\n    def root(self): return self',
    'main.py': `from m400 import C400\nC400()${'.root()'.repeat(100)}`,
  });
  expect(calls).toEqual(['<module> -> C0.root']);
});

test('when time runs out, the graph says that it is partial', async () => {
  const job = await jobContextOf({ 'a.py': 'def a(): pass\na()', 'b.py': '' });
  let checks = 0;
  const { limits } = buildCallGraph(job.project.files(), { ...job, isOutOfTime: () => ++checks > 1 });
  expect(limits).toEqual([
    expect.stringContaining('Time ran out'),
    expect.stringContaining('Only 1 of 2 files'),
  ]);
});

test('a syntax error and an unknown callee are reported, and the rest is still resolved', async () => {
  const graph = await graphOf({ 'a.py': 'def a(f): f()\ndef b(): a(None)\ndef c(:\n' });
  expect(graph.edges).toMatchObject([{ caller: 'a.py:b', callee: 'a.py:a', line: 2 }]);
  expect(graph.unresolvedCalls).toBe(1);
  expect(graph.limits).toEqual([expect.stringContaining('a.py:3 has a syntax error')]);
});

test('a promise gives what it is fulfilled with and what it is rejected with to different handlers', async () => {
  const calls = await callsIn({
    'main.js': `
      class Failure { explain() {} } function value() {}
      function start(resolve, reject) { resolve(value); reject(new Failure()); }
      function use(result) { result(); result.explain?.(); } function report(reason) { reason.explain(); }
      new Promise(start).then(use).catch(report);`,
  });
  expect(calls.filter((call) => /^(use|report) /.test(call))).toEqual([
    'report -> Failure.explain 0.5',
    'use -> value',
  ]);
});
