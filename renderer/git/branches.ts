import { GitBranch, GitBranchPlus } from 'lucide-react';
import { host } from '../host/client.ts';
import { type Choice, showPicker } from '../palette/picker.tsx';

const MAX_CHOICES = 100;

export async function chooseBranch(root: string): Promise<void> {
  const branches = await host.call('repositories/branches', { root });
  function search(query: string): Choice[] {
    const typed = query.trim();
    const matches = branches.filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
    const choices = matches.slice(0, MAX_CHOICES).map(({ name, subject, current, remote }): Choice => {
      // Git makes a local branch that follows a remote one when it is given the name without the remote.
      const branch = remote ? name.slice(name.indexOf('/') + 1) : name;
      const run = (): Promise<void> => host.call('repositories/switch', { root, branch });
      return {
        id: name,
        label: name,
        detail: subject,
        hint: current ? 'current' : undefined,
        icon: GitBranch,
        run,
      };
    });
    if (typed === '' || branches.some(({ name }) => name === typed)) return choices;
    const run = (): Promise<void> => host.call('repositories/switch', { root, branch: typed, create: true });
    return [...choices, { id: '', label: `Create the branch ${typed}`, icon: GitBranchPlus, run }];
  }
  showPicker({ placeholder: 'Switch to a branch, or name a new one', search });
}
