import { setFlagsFromString } from 'node:v8';
import { parseWithGrammar, startParser } from '../../analysis/languages/grammars.ts';

const TIERING = ['wasm-dynamic-tiering', 'wasm-tier-up'];

let loading: Promise<void> | undefined;

/**
 * V8 would spend a second optimising the grammar's lexer, and the process waits for that. Commands are short,
 * so the grammar is loaded, and its lexer first run, with optimisation off.
 */
export function loadBashGrammar(): Promise<void> {
  loading ??= startParser().then(() => {
    for (const flag of TIERING) setFlagsFromString(`--no-${flag}`);
    try {
      parseWithGrammar('bash', 'if a "$b"; then c > d; fi');
    } finally {
      for (const flag of TIERING) setFlagsFromString(`--${flag}`);
    }
  });
  return loading;
}
