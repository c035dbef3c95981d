import { describe, expect, test } from 'vitest';
import { findOverrideFamily, findReferences } from '../../electron/analysis/index/references.ts';
import { resolverOf, type Target } from '../../electron/analysis/index/resolver.ts';
import { findReferenceAt } from '../../electron/analysis/languages/facts.ts';
import { viewOf } from '../support/analysis.ts';

/** `§` marks the definition, `¶` each sure use of it, and `¿` each guess. No other name may be found. */
async function openMarked(marked: Record<string, string>) {
  const marks = Object.entries(marked).flatMap(([file, text]) =>
    [...text.matchAll(/[§¶¿]/g)].map(({ 0: mark, index }, count) => ({ file, mark, offset: index - count })),
  );
  const project = await viewOf(
    Object.fromEntries(Object.entries(marked).map(([file, text]) => [file, text.replace(/[§¶¿]/g, '')])),
  );
  const { file, offset } = marks.find(({ mark }) => mark === '§')!;
  const facts = project.facts(`/project/${file}`)!;
  const [target] = resolverOf(project).resolve(`/project/${file}`, findReferenceAt(facts, offset)).targets;
  return { project, target: target! };
}

async function check(marked: Record<string, string>) {
  const { project, target } = await openMarked(marked);
  const texts = Object.fromEntries(
    Object.keys(marked).map((file) => [file, project.text(`/project/${file}`)!]),
  );
  for (const { file, reference, confidence } of findReferences(project, target).reverse()) {
    const { offset } = project.facts(file)!.references[reference]!;
    const text = texts[project.label(file)]!;
    texts[project.label(file)] = text.slice(0, offset) + (confidence > 0.5 ? '¶' : '¿') + text.slice(offset);
  }
  expect(texts).toEqual(
    Object.fromEntries(Object.entries(marked).map(([file, text]) => [file, text.replace('§', '¶')])),
  );
}

const CASES: Record<string, Record<string, Record<string, string>>> = {
  Python: {
    'aliases, re-exports, relative and star imports in a src layout': {
      'src/shop/tax.py': 'def §total(x):\n    return x  # total\n',
      'src/shop/__init__.py': 'from .tax import ¶total as ¶grand\nfrom . import tax\n',
      'src/shop/cart.py': 'from .tax import *\n¶total(1)\ndef f(total):\n    return total\n',
      'tests/a.py': 'import shop, shop.tax as t\nshop.¶grand(1)\nt.¶total("total")\nshop.tax.¶total(2)\n',
      'other.py': 'def total(): pass\ntotal()\n',
    },
    'a star import obeys __all__': {
      'a.py': '__all__ = ["g"]\ndef §f(): pass\ndef g(): ¶f()\n',
      'b.py': 'from a import *\nf()\n',
    },
    'methods through inheritance, annotations, fields and returns': {
      'a.py': 'class A:\n    def §save(self): self.¶save()\nclass Other:\n    def save(self): self.save()\n',
      'b.py': `from a import A, Other
class B(A):
    def __init__(self):
        self.part = A()
        super().¶save()
    @property
    def twin(self): return B()
def f(b: "B", many: list[A], unknown):
    b.¶save(); b.part.¶save(); b.twin.¶save(); Other().save(); unknown.¿save(); "".save()
    for a in many: a.¶save()
`,
    },
    'keyword arguments name parameters': {
      'a.py': 'class A:\n    def __init__(self, §size): print(¶size)\ndef g(size): pass\n',
      'b.py': 'import a\na.A(¶size=1)\na.g(size=2)\n',
    },
    'a diamond is searched in Python’s order': {
      'a.py':
        'class A:\n    def f(s): pass\nclass B(A): pass\nclass C(A):\n    def §f(s): pass\nclass D(B, C): pass\nD().¶f()\nB().f()\n',
    },
    'imports and bases that go in a circle end': {
      'a.py': 'from b import *\nfrom b import B\nclass A(B):\n    def §f(self): self.g\n',
      'b.py': 'from a import *\nfrom a import A\nclass B(A): pass\nB().¶f(); missing\n',
    },
  },
  JavaScript: {
    'named, default and namespace imports, barrels and tsconfig paths': {
      'tsconfig.json': '{ // note\n "compilerOptions": { "paths": { "@/*": ["./src/*"] }, } }',
      'src/tax.ts': 'export function §total() {}\nexport default ¶total;\n',
      'src/index.ts': 'export * from "./tax.js";\nexport { ¶total as ¶sum } from "./tax";\n',
      'src/a.tsx': 'import ¶anyName from "@/tax";\n¶anyName();\n',
      'src/b.ts': 'import * as all from ".";\nall.¶sum(); all.¶total(); ({ total: 1 }).total;\n',
    },
    CommonJS: {
      'a.js': 'function §run() {}\nmodule.exports = { ¶run, ¶go: ¶run };\n',
      'b.js': 'const { ¶run: ¶start } = require("./a");\n¶start();\nrequire("./a").¶go();\n',
      'c.js': 'module.exports = require("./a").¶run;\n',
      'd.js': 'const ¶whole = require("./c");\n¶whole();\n',
    },
    'prototypes and classes': {
      'a.js': 'function A() { this.¶run(); }\nA.prototype.§run = function () {};\nmodule.exports = A;\n',
      'b.js':
        'const A = require("./a");\nclass B extends A { f(x) { this.¶run(); x.¿run(); } }\nnew B().¶run();\n',
    },
    'typed fields, destructuring and props': {
      'a.tsx': `interface Props { §size: number }
const C = ({ ¶size }: Props) => <b>{size}</b>;
async function load(): Promise<Props[]> { return []; }
(await load()).map((each) => each.¶size);
<C ¶size={1} />;`,
    },
  },
  Java: {
    'packages, static imports and inherited bare names': {
      'src/a/Base.java':
        'package a; public class Base { public static int §count() { return ¶count(); } int count; }',
      'src/a/Near.java':
        'package a; class Near extends Base { int f() { return ¶count() + count + Base.¶count(); } }',
      'src/b/Far.java':
        'package b; import static a.Base.¶count; class Far { int f() { return ¶count() + a.Base.¶count(); } }',
      'src/b/Star.java':
        'package b; import a.*; import java.util.List; class Star { void f(List<Base> all) { all.get(0).¶count(); "".count(); } }',
    },
  },
  Go: {
    'methods across the files of a package, modules and embedding': {
      'go.mod': 'module example.com/shop\n',
      'cart/type.go':
        'package cart\ntype Cart struct{}\ntype Other struct{}\nfunc New() (*Cart, error) { return nil, nil }\n',
      'cart/add.go': 'package cart\nfunc (c *Cart) §Add() { c.¶Add() }\nfunc (o Other) Add() { o.Add() }\n',
      'main.go':
        'package main\nimport "example.com/shop/cart"\ntype Big struct{ cart.Cart }\nfunc main() { c, _ := cart.New(); c.¶Add(); Big{}.¶Add() }\n',
    },
  },
  Rust: {
    'modules, use, globs and other crates’ view': {
      'Cargo.toml': '[package]\nname = "my-shop"\n',
      'src/lib.rs':
        'mod parse;\npub mod cart;\npub use parse::¶parse;\nfn f() { parse::¶parse(); ¶parse(); }\n',
      'src/parse.rs': 'pub fn §parse() {}\nmod tests { use super::*; fn t() { assert!(¶parse()); } }\n',
      'src/cart/mod.rs': 'use crate::parse::¶parse as ¶read;\nfn g() { ¶read(); super::¶parse(); }\n',
      'tests/it.rs': 'use my_shop::*;\nfn t() { ¶parse(); "1".parse(); }\n',
    },
    'impl blocks in other files, and default methods of traits': {
      'src/lib.rs':
        'mod b;\npub struct A;\npub trait T { fn §go(&self) {} }\nfn f(a: Option<A>) { A::new().¶go(); a.unwrap().¶go(); m!(|b| b.¿go()); }\n',
      'src/b.rs':
        'use crate::{A, T};\nimpl A { pub fn new() -> Self { A } fn h(&self) { self.¶go() } }\nimpl T for A {}\n',
    },
  },
};

describe.each(Object.entries(CASES))('%s', (_language, cases) => {
  test.each(Object.entries(cases))('%s', (_name, files) => check(files));
});

test('names from outside the project resolve to their full path', async () => {
  const project = await viewOf({
    'a.py': 'from os import system as run\nrun',
    'a.js': 'import cp from "node:child_process";\ncp.exec',
  });
  const last = (file: string) => resolverOf(project).resolveAll(`/project/${file}`).at(-1)?.targets;
  expect(last('a.py')).toEqual([{ kind: 'external', name: 'os.system' }]);
  expect(last('a.js')).toEqual([{ kind: 'external', name: 'child_process.exec' }]);
});

test.each([
  [
    'a.py',
    'class A:\n  def f(s): 0\nclass B(A):\n  def §f(s): 0\nclass C(A):\n  def f(s): 0\nclass D:\n  def f(s): 0\n',
    [4, 2, 6],
  ],
  [
    'a.go',
    'package a\ntype I interface { F() }\ntype A struct{}\nfunc (A) §F() {}\ntype B struct{ F int }\n',
    [4, 2],
  ],
  [
    'a.rs',
    'trait T { fn §f(); }\nstruct A;\nimpl T for A { fn f() {} }\nstruct B;\nimpl B { fn f() {} }\n',
    [1, 3],
  ],
  [
    'a.ts',
    'interface I { §f(): void }\nclass A implements I { f() {} }\nconst b: I = { f() {} };\nconst c = { f() {} };\n',
    [1, 3, 2],
  ],
])(
  'a method’s family in %s has its overrides and implementations, and no namesake',
  async (file, text, lines) => {
    const { project, target } = await openMarked({ [file]: text });
    const lineOf = (member: Target) =>
      member.kind === 'binding' &&
      project.source(member.file)!.lineAt(project.facts(member.file)!.bindings[member.binding]!.offset);
    expect(findOverrideFamily(project, target).map(lineOf)).toEqual(lines);
  },
);
