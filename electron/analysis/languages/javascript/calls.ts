import { tabulate, words, type CallRules, type FunctionModel, type MethodModel } from '../../calls/rules.ts';

export const JAVASCRIPT_CALLS: CallRules = {
  hasPrototypes: true,
  decorators: 'observe',
  hooks: {
    construct: 'constructor',
    iterate: '[Symbol.iterator]',
    next: 'next',
    iterateAsync: '[Symbol.asyncIterator]',
    nextAsync: 'next',
  },
  functions: tabulate<FunctionModel>({
    inert: 'console.log console.error console.warn String Boolean Array.isArray JSON.stringify Object.keys',
    identity: `Object.freeze Object.seal Promise.resolve Promise.all structuredClone util.promisify
      react.useCallback react.memo react.forwardRef`,
    list: 'Array Set WeakSet Object.values',
    listOf: 'Array.of',
    map: 'Map WeakMap',
    element: 'Promise.race Promise.any',
    entries: 'Object.entries',
    assign: 'Object.assign',
    inherit: 'Object.setPrototypeOf util.inherits',
    create: 'Object.create',
    transform: 'Array.from',
    getAttribute: 'Reflect.get',
    define: 'Object.defineProperty',
    promise: 'Promise',
  }),
  methods: tabulate<MethodModel>({
    add: 'push unshift add fill',
    addAll: 'concat',
    put: 'set',
    get: 'get at',
    element: 'pop shift',
    values: 'values splice reverse toReversed flat',
    slice: 'slice',
    entries: 'entries',
    transform: 'map flatMap forEach',
    select: 'filter sort toSorted some every findIndex findLastIndex',
    find: 'find findLast',
    reduce: 'reduce reduceRight',
    step: 'next',
  }),
  wrappers: words('Promise PromiseLike Readonly Partial Required Awaited NonNullable Pick Omit'),
  unwrappers: words('catch finally'),
  continuations: words('then'),
  commonMethods:
    words(`has delete clear keys join split trim replace match test exec includes indexOf toString
    startsWith endsWith call apply bind then catch on once off emit write end close log error warn resolve`),
};
