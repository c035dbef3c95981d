/** The parts of Monaco that diff/hunk-provider.ts needs, and that Monaco ships no types for. */
declare module 'monaco-editor/editor/standalone/browser/standaloneServices.js' {
  export const StandaloneServices: { initialize(overrides: Record<string, object>): void };
}

declare module 'monaco-editor/editor/common/core/ranges/lineRange.js' {
  export class LineRange {
    constructor(startLineNumber: number, endLineNumberExclusive: number);
  }
}

declare module 'monaco-editor/editor/common/diff/rangeMapping.js' {
  export class RangeMapping {
    constructor(original: object, modified: object);
  }
  export class DetailedLineRangeMapping {
    constructor(original: object, modified: object, innerChanges: RangeMapping[]);
  }
}
