import './workspace.css';
import { Folder, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import icon from '../../resources/icon.svg';
import { useCall } from '../host/use-call.ts';
import { showConnectDialog } from '../providers/connect.tsx';
import { useProviders } from '../providers/store.ts';
import { attempt, Button } from '../ui/index.ts';
import { chooseProject, openProject } from './open.ts';
import { nameOf } from './paths.ts';

const MAX_RECENTS = 6;

export function Welcome(): ReactNode {
  const recents = useCall('workspace/recents', {}).data?.slice(0, MAX_RECENTS) ?? [];
  const needsModel = useProviders((state) => state.status?.ready === false);
  return (
    <main className="welcome grow scroll">
      <div className="column">
        <img src={icon} alt="" width={48} height={48} />
        <h1>Lathe</h1>
        <p className="muted">The coding agent whose changes are quick to review and safe to take back.</p>
        <div className="drop-target column">
          Drop a project’s folder here
          <div className="row">
            <Button
              variant="primary"
              icon={FolderOpen}
              shortcut="CmdOrCtrl+O"
              onClick={() => attempt(chooseProject())}
            >
              Open folder
            </Button>
            {needsModel && <Button onClick={showConnectDialog}>Connect a model</Button>}
          </div>
        </div>
        {recents.length > 0 && <h2 className="section-title">Recent</h2>}
        {recents.map(({ path, exists }) => (
          <button
            key={path}
            type="button"
            className="list-row"
            disabled={!exists}
            onClick={() => attempt(openProject(path))}
          >
            <Folder className="muted" />
            {nameOf(path)}
            <span className="muted truncate">{exists ? path : `${path} is gone`}</span>
          </button>
        ))}
      </div>
    </main>
  );
}
