import { tabulate, words, type CallRules, type FunctionModel, type MethodModel } from '../../calls/rules.ts';

export const RUST_CALLS: CallRules = {
  isNominal: true,
  hasMethodSpace: true,
  ownTypeName: 'Self',
  hooks: {
    iterate: 'into_iter',
    next: 'next',
    '+': 'add',
    '-': 'sub',
    '*': 'mul',
    '/': 'div',
    getItem: 'index',
  },
  functions: tabulate<FunctionModel>({
    identity: 'Some Ok Box.new Box.pin Rc.new Arc.new Rc.clone Arc.clone RefCell.new Mutex.new RwLock.new',
    list: 'Vec.new Vec.with_capacity VecDeque.new HashSet.new',
    listOf: 'vec',
    map: 'HashMap.new BTreeMap.new',
  }),
  methods: tabulate<MethodModel>({
    add: 'push push_back push_front',
    addAll: 'extend',
    put: 'insert',
    element: 'get get_mut first last pop pop_front next remove',
    same: 'iter iter_mut into_iter',
    values: 'values values_mut collect rev skip take cloned copied drain peekable',
    enumerate: 'enumerate',
    transform: 'map filter_map for_each',
    select: 'filter any all position retain sort_by sort_by_key',
    find: 'find',
  }),
  wrappers: words('Box Rc Arc Option Result RefCell Mutex RwLock Pin Cow Ref RefMut MutexGuard'),
  unwrappers:
    words(`unwrap expect clone to_owned as_ref as_mut as_deref borrow borrow_mut lock ok ok_or ok_or_else
    map_err unwrap_or unwrap_or_else unwrap_or_default context with_context`),
  continuations: words('map and_then'),
  commonMethods:
    words(`len is_empty to_string into from fmt eq cmp hash contains as_str as_bytes write read flush
    is_some is_none unwrap clone as_ref kind`),
};
