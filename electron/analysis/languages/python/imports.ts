import { sliceToken, type FactsBuilder, type Handlers, type Token } from '../facts-builder.ts';
import type { Import } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';

/** `global name` sends what a function binds, by import too, to the module. */
export function findBindingScope(name: string, builder: FactsBuilder, scope = builder.scope): number {
  return builder.names.globals.get(scope)?.has(name) ? 0 : scope;
}

function describeTiming(statement: SyntaxNode): Pick<Import, 'deferred'> {
  const condition = statement.parent?.parent?.childForFieldName('condition');
  return condition?.text.endsWith('TYPE_CHECKING') ? { deferred: true } : {};
}

/** Each part of `a.b.c` names a module, from the part numbered `first` on. */
function referToParts(module: Token, builder: FactsBuilder, first = 0): void {
  for (const part of [...module.text.matchAll(/[^.\s]+/g)].slice(first)) {
    const spelling = module.text.slice(0, part.index + part[0].length);
    builder.imported(sliceToken(module, part.index, part[0].length), { kind: 'module', module: spelling });
  }
}

export const importHandlers: Handlers = {
  import_statement(node, builder) {
    for (const item of node.namedChildren) {
      const module = item.childForFieldName('name') ?? item;
      const alias = item.childForFieldName('alias');
      const local = alias ?? module.firstNamedChild;
      if (!local) continue;
      const scope = findBindingScope(local.text, builder);
      referToParts(module, builder, alias ? 0 : 1);
      // `import a.b` loads `a.b` and binds `a`.
      const bindsParent = !alias && local.text !== module.text;
      builder.addImport(node, module, describeTiming(node), local, {
        scope,
        ...(!alias && { shorthand: 'import' }),
        ...(bindsParent && { value: { kind: 'module', module: local.text } }),
      });
    }
  },
  import_from_statement(node, builder) {
    const module = node.childForFieldName('module_name');
    if (!module) return;
    referToParts(module, builder);
    const timing = describeTiming(node);
    if (node.childOfType('wildcard_import')) builder.addImport(node, module, { name: '*', ...timing });
    for (const item of node.childrenForFieldName('name').filter((child) => child.isNamed)) {
      const name = item.childForFieldName('name') ?? item;
      const alias = item.childForFieldName('alias');
      const local = alias ?? name;
      const value = builder.addImport(node, module, { name: name.text, ...timing }, local, {
        scope: findBindingScope(local.text, builder),
        ...(!alias && { shorthand: 'import' }),
      });
      if (alias) builder.imported(name, value);
    }
  },
  future_import_statement() {},
};
