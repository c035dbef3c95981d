import { useState, type ReactNode } from 'react';
import type { PluginInfo } from '../../shared/protocol/extensions.ts';
import { abbreviate } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { Verbatim } from '../review/verbatim.tsx';
import { attempt, Button, Chip, confirm, Loaded, Spinner, toast } from '../ui/index.ts';
import { REFRESH, Warnings } from './definitions.tsx';

function PluginParts({ plugin }: { plugin: PluginInfo }): ReactNode {
  const { description, source, folder, skills, subagents, runs, warnings } = plugin;
  return (
    <div className="plugin-parts column">
      {description && <p>{description}</p>}
      <p className="muted">From {source ?? folder}</p>
      {skills.length > 0 && <p className="muted">Skills: {skills.join(', ')}</p>}
      {subagents.length > 0 && <p className="muted">Subagents: {subagents.join(', ')}</p>}
      <p className={runs.length > 0 ? 'tone-warning' : 'muted'}>
        {runs.length > 0 ? 'Runs, as you and outside the sandbox:' : 'Runs no program of its own.'}
      </p>
      {runs.length > 0 && <Verbatim text={runs.join('\n')} />}
      <Warnings warnings={warnings} />
    </div>
  );
}

async function install(source: string, signal: AbortSignal): Promise<void> {
  const { id, plugin, changedFiles } = await host.call('plugins/stage', { source }, signal);
  const isCurrent = changedFiles?.length === 0;
  const title = `${changedFiles ? 'Update' : 'Install'} ${plugin.name} ${plugin.version ?? ''}`.trim();
  const detail = (
    <div className="plugin-parts column">
      <PluginParts plugin={plugin} />
      {changedFiles && <p>Differs from the installed one in: {abbreviate(changedFiles.join(', '), 600)}</p>}
    </div>
  );
  const isWanted =
    isCurrent ||
    (await confirm({
      title: `${title}?`,
      detail,
      action: 'Trust and install',
      danger: plugin.runs.length > 0,
    }));
  if (!isWanted) return host.call('plugins/discard', { id });
  await host.call('plugins/install', { id });
  toast(isCurrent ? `${plugin.name} is up to date.` : `Installed ${plugin.name}.`);
}

async function remove({ name }: PluginInfo): Promise<void> {
  const detail = 'Its skills, subagents, hooks and servers go with it.';
  if (await confirm({ title: `Remove ${name}?`, detail, action: 'Remove', danger: true }))
    await host.call('plugins/remove', { name });
}

export default function PluginsPage(): ReactNode {
  const task = useCall('plugins/list', {}, REFRESH);
  const [typed, setTyped] = useState('');
  const [fetching, setFetching] = useState<AbortController>();

  function start(source: string): void {
    const controller = new AbortController();
    setFetching(controller);
    const done = install(source, controller.signal).then(() => setTyped(''));
    attempt(done.finally(() => setFetching(undefined)));
  }

  return (
    <Loaded task={task} label="Reading the plugins…">
      {({ plugins, warnings }) => (
        <div className="settings-page scroll">
          <p className="muted">
            A plugin bundles skills, subagents, hooks and MCP servers. You see what it runs before it is
            installed.
          </p>
          <form
            className="plugin-form row"
            onSubmit={(event) => {
              event.preventDefault();
              start(typed);
            }}
          >
            <input
              className="field grow"
              aria-label="Plugin source"
              placeholder="A folder, a git URL or npm:NAME"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
            {fetching && <Spinner />}
            {fetching && <Button onClick={() => fetching.abort()}>Cancel</Button>}
            <Button type="submit" variant="primary" disabled={!typed.trim() || Boolean(fetching)}>
              Add…
            </Button>
          </form>
          <Warnings warnings={warnings} />
          {plugins.length === 0 && <p className="muted">No plugin is installed.</p>}
          {plugins.map((plugin) => (
            <div key={plugin.folder} className="setting action plugin" role="group" aria-label={plugin.name}>
              <div className="column">
                <div className="row">
                  <strong>{plugin.name}</strong>
                  {plugin.version && <Chip>{plugin.version}</Chip>}
                  {!plugin.isActive && <Chip tone="warning">not trusted</Chip>}
                </div>
                <PluginParts plugin={plugin} />
              </div>
              {plugin.source && (
                <div className="row">
                  <Button small disabled={Boolean(fetching)} onClick={() => start(plugin.source ?? '')}>
                    Update
                  </Button>
                  <Button small onClick={() => attempt(remove(plugin))}>
                    Remove…
                  </Button>
                </div>
              )}
            </div>
          ))}
        </div>
      )}
    </Loaded>
  );
}
