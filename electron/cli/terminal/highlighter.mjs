// The package's own types would declare the whole DOM for all code that runs on Node, so it is imported from here.
export { default as highlighter } from 'highlight.js/lib/common';
