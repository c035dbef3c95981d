import { Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/index.ts';
import { openSettings } from './store.ts';

export function SettingsStatus(): ReactNode {
  return <IconButton icon={Settings} label="Open the settings" onClick={() => openSettings()} />;
}
