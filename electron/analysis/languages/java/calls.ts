import { tabulate, words, type CallRules, type FunctionModel, type MethodModel } from '../../calls/rules.ts';

export const JAVA_CALLS: CallRules = {
  isNominal: true,
  hasOverloads: true,
  hasMethodSpace: true,
  hooks: { construct: '<init>', iterate: 'iterator', next: 'next', exit: 'close' },
  functions: tabulate<FunctionModel>({
    identity: 'Objects.requireNonNull Collections.unmodifiableList Collections.unmodifiableMap',
    list: 'ArrayList LinkedList HashSet LinkedHashSet TreeSet ArrayDeque List.copyOf Arrays.stream',
    listOf: 'List.of Set.of Stream.of Arrays.asList Optional.of Optional.ofNullable',
    map: 'HashMap LinkedHashMap TreeMap ConcurrentHashMap',
  }),
  methods: tabulate<MethodModel>({
    add: 'add addFirst addLast offer push',
    addAll: 'addAll putAll',
    put: 'put putIfAbsent',
    element: 'get getOrDefault getFirst getLast next poll peek pop remove orElse orElseThrow',
    values: 'values stream iterator toList collect findFirst findAny distinct limit subList',
    transform: 'map forEach ifPresent',
    select: 'filter sorted sort anyMatch allMatch noneMatch removeIf',
  }),
  wrappers: words(),
  unwrappers: words(),
  continuations: words(),
  commonMethods: words(
    'equals hashCode toString getClass size isEmpty contains length append close compareTo getName',
  ),
};
