/** Monaco's names of the languages that Lathe analyses. */
export const LANGUAGES = ['python', 'javascript', 'typescript', 'java', 'go', 'rust'];

/** Files in them, and not the two sides of a diff. */
export const SOURCE_FILES = LANGUAGES.map((language) => ({ language, scheme: 'file' }));
