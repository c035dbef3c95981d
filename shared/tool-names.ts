/** Claude Code's names for tools, which its skills, subagents and hooks use, and the tools that they mean here. */
export const CLAUDE_TOOL_NAMES: Readonly<Record<string, string>> = {
  Read: 'read_file',
  Write: 'write_file',
  Edit: 'edit_file',
  MultiEdit: 'edit_file',
  Bash: 'execute_command',
  Grep: 'search_files_ag',
  Glob: 'find_files',
  LS: 'list_directory',
  NotebookRead: 'read_file',
  NotebookEdit: 'edit_notebook',
  WebFetch: 'fetch',
  WebSearch: 'web_search',
  Task: 'task',
  Agent: 'task',
  TodoWrite: 'todo_write',
  AskUserQuestion: 'ask_user',
  Skill: 'use_skill',
};

export function findClaudeName(tool: string): string | undefined {
  return Object.keys(CLAUDE_TOOL_NAMES).find((name) => CLAUDE_TOOL_NAMES[name] === tool);
}
