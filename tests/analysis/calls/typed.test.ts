import { describe, expect, test } from 'vitest';
import { callsIn } from './support.ts';

describe('Java', () => {
  test('follows packages, imports, overloads, constructors and interfaces', async () => {
    const calls = await callsIn({
      'src/geo/Shape.java':
        'package geo; public interface Shape { double area(); default String label() { return "" + area(); } }',
      'src/geo/Base.java':
        'package geo; public abstract class Base implements Shape { Base() {} public void scale(int by) {} }',
      'src/geo/Circle.java': `package geo; public class Circle extends Base {
        public Circle(double r) {} public double area() { return 1; } public void scale(int x, int y) { super.scale(x); } }`,
      'src/geo/Util.java':
        'package geo; public class Util { public static void log() {} public static void warn() {} }',
      'src/app/Main.java': `package app; import geo.*; import java.util.List; import static geo.Util.log;
        class Main {
          void one() { Circle c = new Circle(1); c.scale(2); log(); geo.Util.warn(); }
          void all(List<Shape> shapes) { for (Shape s : shapes) s.label(); }
        }`,
    });
    expect(calls).toEqual([
      'Circle.Circle -> Base.Base',
      'Circle.scale -> Base.scale',
      'Main.all -> Shape.label',
      'Main.one -> Base.scale',
      'Main.one -> Circle.Circle',
      'Main.one -> Util.log',
      'Main.one -> Util.warn',
      'Shape.label -> Circle.area 0.7',
    ]);
  });

  test('follows lambdas, method references and inner classes, and tells a field from its getter', async () => {
    const calls = await callsIn({
      'A.java': `class A {
        private String name; String name() { return String.valueOf(name); }
        void twice(Runnable r) { r.run(); }
        void work() {}
        void start() { twice(this::work); Runnable later = () -> name(); later.run(); }
        class Inner { void go() { work(); } }
      }`,
    });
    expect(calls).toEqual([
      'A.Inner.go -> A.work',
      'A.start -> A.start.later',
      'A.start -> A.twice',
      'A.start.later -> A.name',
      'A.twice -> A.work',
    ]);
  });

  test('reaches many overrides through their declaration', async () => {
    const kinds = Array.from(
      { length: 12 },
      (_, n) => `class K${n} implements Job { public void work() {} }`,
    );
    const calls = await callsIn({
      'A.java': `interface Job { void work(); } class A { void go(Job job) { job.work(); } } ${kinds.join(' ')}`,
    });
    expect(calls.filter((call) => call.startsWith('A.go'))).toEqual(['A.go -> Job.work']);
    expect(calls).toContain('Job.work -> K11.work 0.7');
  });
});

test('Go: follows packages, embedding, implicit interfaces, tuples and function values', async () => {
  const calls = await callsIn({
    'go.mod': 'module example.com/shop',
    'store/store.go': `package store
      type Saver interface { Save() error }
      type base struct{}
      type Disk struct { base; OnSave func() }
      func Open() (*Disk, error) { return &Disk{OnSave: flush}, nil }`,
    'store/disk.go': `package store
      func (b base) Close() {}
      func (d *Disk) Save() error { d.OnSave(); return nil }
      func flush() {}`,
    'main.go': `package main
      import "example.com/shop/store"
      var routes = map[string]func(){"a": first, "b": second}
      func first() {}
      func second() {}
      func all(savers []store.Saver) { for _, s := range savers { s.Save() } }
      func main() { disk, _ := store.Open(); defer disk.Close(); go routes["a"]() }`,
  });
  expect(calls).toEqual([
    'Disk.Save -> flush',
    'all -> Disk.Save 0.7',
    'main -> Open',
    'main -> base.Close',
    'main -> first',
  ]);
});

test('Rust: follows modules, impl blocks, traits, wrappers, closures and macro arguments', async () => {
  const calls = await callsIn({
    'Cargo.toml': '[package]\nname = "shop"',
    'src/main.rs': `mod shapes; use shapes::{Circle, Shape};
      fn helper() {}
      fn apply(f: impl Fn()) { f() }
      fn total(all: &Vec<Box<dyn Shape>>) { for s in all.iter() { s.area(); } }
      fn main() {
        let c = Circle::parse().unwrap();
        println!("{}", c.radius());
        apply(helper);
        if let Some(d) = Circle::parse() { d.describe(); }
      }
      mod inner { pub fn go() { super::helper(); crate::shapes::Circle::new(); } }`,
    'src/shapes.rs': `pub trait Shape { fn area(&self) -> f64; fn describe(&self) { self.area(); } }
      pub struct Circle { radius: f64 }
      impl Circle {
        pub fn new() -> Self { Circle { radius: 1.0 } }
        pub fn parse() -> Option<Self> { Some(Self::new()) }
        pub fn radius(&self) -> f64 { f64::abs(self.radius) }
      }
      impl Shape for Circle { fn area(&self) -> f64 { self.radius() } }`,
  });
  expect(calls).toEqual([
    'Circle.area -> Circle.radius',
    'Circle.parse -> Circle.new',
    'Shape.describe -> Circle.area 0.7',
    'apply -> helper',
    'inner.go -> Circle.new',
    'inner.go -> helper',
    'main -> Circle.parse',
    'main -> Circle.radius',
    'main -> Shape.describe',
    'main -> apply',
    'total -> Circle.area 0.7',
  ]);
});

test('TypeScript: trusts annotations less than flows, and follows paths, re-exports and components', async () => {
  const calls = await callsIn({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/repo.ts': `export interface Repo { find(): void }
      export class Sql implements Repo { find() {} close() {} }
      export default function connect() { return new Sql(); }`,
    'src/index.ts': `export * from './repo.js'; export { default as open } from './repo.js';`,
    'src/app.tsx': `import { open, type Repo, Sql } from '@/index';
      type Pool = { all: Sql[] };
      namespace Tools { export function tidy() {} }
      export class Service { constructor(private repo: Repo) {} run() { this.repo.find(); } }
      export function stop({ all }: Pool) { all.forEach((each) => each.close()); }
      const Row = ({ onPick }) => <a onClick={() => onPick()} />;
      export async function Page() { (await open()).close(); return <Row onPick={Tools.tidy} />; }`,
  });
  expect(calls).toEqual([
    'Page -> Row',
    'Page -> Sql.close',
    'Page -> connect',
    'Row -> Row.<anonymous:6> 0.5',
    'Row.<anonymous:6> -> Tools.tidy',
    'Service.run -> Sql.find 0.7',
    'stop -> stop.<anonymous:5> 0.9',
    'stop.<anonymous:5> -> Sql.close 0.9',
  ]);
});
