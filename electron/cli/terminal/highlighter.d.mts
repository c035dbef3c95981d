export const highlighter: {
  getLanguage(name: string): object | undefined;
  /** `value` is HTML. */
  highlight(code: string, options: { language: string; ignoreIllegals: boolean }): { value: string };
};
