import './settings.css';
import { type ReactNode } from 'react';
import { SETTINGS_PAGES } from '../registry/settings-pages.ts';
import { Boundary } from '../ui/states.tsx';
import { openSettings, useSettingsPage } from './store.ts';

export default function SettingsView(): ReactNode {
  const chosen = useSettingsPage((state) => state.id);
  const page = SETTINGS_PAGES.find(({ id }) => id === chosen) ?? SETTINGS_PAGES[0];
  return (
    <div className="settings column grow">
      <nav className="toolbar" aria-label="Settings pages">
        {SETTINGS_PAGES.map(({ id, title }) => (
          <button
            key={id}
            type="button"
            className="list-row"
            aria-current={id === page?.id}
            onClick={() => openSettings(id)}
          >
            {title}
          </button>
        ))}
      </nav>
      <div className="column grow">
        <Boundary key={page?.id}>{page && <page.component />}</Boundary>
      </div>
    </div>
  );
}
