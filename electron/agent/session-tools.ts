/** The tools with which the agent runs its own work: its plan, questions for the user, subagents and skills. */
import { z } from 'zod';
import { countDone } from '../../shared/checklist.ts';
import { LatheError } from '../../shared/errors.ts';
import { abbreviate } from '../../shared/text.ts';
import { defineTool, type Tool } from '../contracts/tool.ts';
import { findDefinition, requireActive } from '../extensions/definitions.ts';
import type { Extensions } from '../extensions/extensions.ts';
import { suggestDefinitions } from '../extensions/prompt-index.ts';
import { defineSkillTool } from '../extensions/skill-tool.ts';

const GENERAL = { name: 'general', prompt: '' };

const outsideSession = (tool: string): LatheError =>
  new LatheError(`${tool} works only for the main agent of a session.`);

const writeTodos = defineTool({
  name: 'todo_write',
  verb: 'Plan',
  description:
    'Show the user your plan for work of 3 or more steps. Send the whole list again as each step starts, along with your other calls.',
  input: z.object({
    todos: z
      .array(
        z.object({
          content: z.string().trim().min(1),
          status: z.enum(['pending', 'in_progress', 'completed']).default('pending'),
        }),
      )
      .max(50),
  }),
  touches: () => ({}),
  async run({ todos: given }) {
    const todos = given.map(({ content, status }) => ({ content: abbreviate(content, 300), status }));
    const outcome = countDone(todos);
    return {
      text: `The plan is shown: ${outcome} done.`,
      data: { todos },
      outcome,
      shows: { checklist: todos },
    };
  },
});

const askUser = defineTool({
  name: 'ask_user',
  verb: 'Ask',
  description:
    'Ask the user one question and wait. Put the best option first; they may also write their own.',
  input: z.object({
    question: z.string().trim().min(1).max(2000),
    options: z.array(z.string()).max(9).optional(),
  }),
  touches: ({ question }) => ({ subject: question }),
  async run({ question, options = [] }, { turn }) {
    if (!turn?.ask) throw outsideSession('ask_user');
    const answer = await turn.ask(question, [
      ...new Set(options.map((option) => option.trim()).filter(Boolean)),
    ]);
    if (answer)
      return { text: `The user answered: ${answer}`, data: { answer }, outcome: abbreviate(answer, 80) };
    const cause = answer === undefined ? 'Nobody is there to answer' : 'The user chose not to answer';
    return {
      text: `${cause}. Take the safest reasonable course, and say what you assumed.`,
      data: { answer: null },
      outcome: 'no answer',
    };
  },
});

function defineTaskTool(extensions: Extensions): Tool {
  return defineTool({
    name: 'task',
    verb: 'Subagent',
    description:
      'Give a self-contained job, such as a wide search, to a subagent, which sees only your prompt and returns a report. Calls in one reply run side by side. Omit subagent for one with all tools.',
    input: z.object({ subagent: z.string().trim().optional(), prompt: z.string().trim().min(1) }),
    aliases: { subagent_type: 'subagent' },
    touches: ({ subagent, prompt }) => ({
      subject: `${subagent || GENERAL.name}: ${abbreviate(prompt, 160)}`,
    }),
    async run({ subagent: name, prompt }, context) {
      if (!context.turn?.delegate) throw outsideSession('task');
      if (context.files.pending.size > 0)
        throw new LatheError(
          'A subagent would not see the edits of this reply. Call it once they are applied.',
        );
      const { items } = await extensions.subagents();
      const subagent = name ? findDefinition(items, name) : undefined;
      if (subagent) requireActive(subagent);
      else if (name && !/^general(-purpose)?$/.test(name))
        throw new LatheError(`There is no subagent "${name}".${suggestDefinitions(name, items)}`);
      return context.turn.delegate(subagent ?? GENERAL, prompt, context.progress);
    },
  });
}

export function sessionTools(extensions: Extensions): Tool[] {
  return [writeTodos, askUser, defineTaskTool(extensions), defineSkillTool(extensions)];
}
