export type LanguageId = 'python' | 'javascript' | 'typescript' | 'tsx' | 'java' | 'go' | 'rust';

/** Languages of one family share a folder and can import each other. */
export type LanguageFamily = 'python' | 'javascript' | 'java' | 'go' | 'rust';

/** All that the rest of the analysis knows of a language. */
export interface Language {
  /** Also the name of its tree-sitter grammar. */
  id: LanguageId;
  family: LanguageFamily;
  /** As results name it. */
  name: string;
  extensions: string[];
}
