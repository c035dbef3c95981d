/** By the conventions of the languages that Lathe reads. `label` has `/` between its folders. */
export const isTestFile = (label: string): boolean =>
  /(^|\/)(tests?|__tests__|spec)\/|(^|\/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$|Tests?\.java$/.test(
    label,
  );
