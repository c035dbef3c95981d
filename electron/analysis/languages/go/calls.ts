import { tabulate, words, type CallRules, type FunctionModel, type MethodModel } from '../../calls/rules.ts';

export const GO_CALLS: CallRules = {
  isNominal: true,
  hasStructuralInterfaces: true,
  hooks: {},
  functions: tabulate<FunctionModel>({
    inert: 'len cap delete panic fmt.Println fmt.Printf fmt.Sprintf reflect.ValueOf reflect.TypeOf',
    identity: 'make new slices.Clone maps.Clone',
    append: 'append',
  }),
  methods: tabulate<MethodModel>({}),
  wrappers: words(),
  unwrappers: words(),
  continuations: words(),
  commonMethods: words('String Error Close Read Write Lock Unlock Len'),
};
