import { expect, it } from 'vitest';
import { makeRepository } from '../support/folders.ts';
import { connectHttp, connectStdio, makeServingCli, startServers } from '../support/mcp.ts';

const CART = 'def tax(total):\n    return total // 5\n\n\ndef due(total):\n    return total + tax(total)\n';
const FILES = {
  'cart.py': CART,
  'shop.py': 'from cart import due\n\nprint(due(10))\n',
  'notes.txt': 'one\n',
  'lib/a.txt': 'a\n',
};

const file = { file_path: 'cart.py' };
const symbol = { ...file, target_type: 'function', target_name: 'tax' };
const inLibrary = { project: 'lib', file_path: 'a.txt' };

/** In the order in which they are called. A tool that is not here needs no arguments. */
const ARGUMENTS = {
  read_file: file,
  read_file_lines: file,
  get_file_info: file,
  write_file: { file_path: 'new.txt', content: 'a' },
  append_file: { file_path: 'new.txt', content: 'b' },
  edit_file: { file_path: 'notes.txt', old_string: 'one', new_string: 'two' },
  move_file: { source: 'new.txt', destination: 'moved.txt' },
  delete_file: { file_path: 'moved.txt' },
  create_directory: { directory_path: 'made' },
  search_files_ag: { pattern: 'tax' },
  search_code: { query: 'tax' },
  execute_command: { command: 'echo one' },
  run_bash: { command: 'sleep 600', background: true },
  poll_command: { id: 1 },
  stop_command: { id: 1 },

  git_blame: file,
  git_create_branch: { branch_name: 'topic' },
  git_add: {},
  git_commit: { message: 'Two' },
  git_checkout: { target: 'topic' },
  git_stash: { action: 'list' },

  find_references: { symbol: 'tax' },
  extract_symbols: file,
  analyze_python_file: file,
  dependency_graph: file,
  extract_code: symbol,
  analyze_code: { code: CART },
  get_file_context: file,
  get_symbol_references: { symbol_name: 'tax' },
  get_cross_file_dependencies: { target_file: 'cart.py', target_symbol: 'due' },
  get_graph_neighborhood: { center_node_id: 'cart.py:due' },
  validate_paths: { paths: ['cart.py'] },
  review_file: file,
  review_function: { ...file, function_name: 'tax' },
  review_diff_text: { old_code: CART, new_code: CART.replace('5', '4') },
  ydiff_files: { file_path1: 'cart.py', file_path2: 'shop.py' },
  ydiff_commit: { commit_id: 'HEAD' },

  security_scan: file,
  unified_sink_detect: { code: 'import os\nos.system(x)\n' },
  type_evaporation_scan: { frontend_code: 'const a = JSON.parse(b) as C;', backend_code: 'x = 1' },
  scan_dependencies: { scan_vulnerabilities: false },
  code_policy_check: { paths: ['cart.py'] },
  symbolic_execute: { code: CART },
  generate_unit_tests: { ...file, function_name: 'tax' },
  simulate_refactor: { original_code: CART, new_code: CART.replace('+', '-') },
  update_symbol: { ...symbol, new_code: 'def tax(total):\n    return total // 4\n' },
  rename_symbol: { ...symbol, new_name: 'levy' },
  move_symbol: { ...file, target_name: 'levy', destination: 'levies.py' },
  commit_two_phase: { message: 'Raise the levy' },

  memory_save: { key: 'port', content: '5433' },
  memory_get: { key: 'port' },
  memory_delete: { key: 'port' },
  scratchpad_write: { content: 'a' },
  scratchpad_append: { content: 'b' },
  qa_experience_save: { title: 'T', problem: 'p', key_turns: 'k', resolution: 'r', pattern: 'p' },
  qa_experience_get: { title: 'T' },

  workspace_add: { project_path: 'lib' },
  workspace_search: { pattern: 'tax' },
  workspace_find_dependencies: { symbol: 'due' },
  workspace_read_file: inLibrary,
  workspace_write_file: { ...inLibrary, content: 'b\n' },
  workspace_edit_file: { ...inLibrary, old_string: 'b', new_string: 'c' },
  workspace_exec: { project: 'lib', command: 'ls' },
  workspace_commit: { projects: 'lib', message: 'Library', add_all: true },
  workspace_remove: { alias: 'lib' },
};

/** The client checks each result against the tool's output schema. */
async function callEveryTool(clients) {
  const owners = new Map();
  for (const client of clients) for (const name of await client.listNames()) owners.set(name, client);
  expect([...owners.keys()]).toEqual(expect.arrayContaining(Object.keys(ARGUMENTS)));
  for (const name of new Set([...Object.keys(ARGUMENTS), ...owners.keys()])) {
    expect.soft((await owners.get(name).call(name, ARGUMENTS[name])).metadata.errors, name).toEqual([]);
  }
}

it('lists and calls every tool over stdio', async () => {
  const root = makeRepository(FILES);
  await callEveryTool([await connectStdio(makeServingCli(root), root)]);
});

it('lists and calls every tool over HTTP, and counts a repeated analysis as a cache hit', async () => {
  const { urls, token } = await startServers(makeRepository(FILES));
  const clients = await Promise.all(Object.values(urls).map((url) => connectHttp(url, token)));
  await callEveryTool(clients);
  expect((await clients.at(-1).call('symbolic_execute', ARGUMENTS.symbolic_execute)).metadata.cached).toBe(
    true,
  );
});
