import type { Mode } from '../../shared/modes.ts';
import type { Emit } from '../../shared/protocol/index.ts';
import type { Settings } from '../config/settings.ts';

/** A session's mode lasts as long as the project is open. Until one is chosen, the settings decide. */
export interface Modes {
  get(this: void, sessionId?: string): Mode;
  set(this: void, sessionId: string, mode: Mode): void;
}

export function createModes(settings: () => Settings, emit: Emit): Modes {
  const chosen = new Map<string | undefined, Mode>();
  function readDefault(): Mode {
    const { planMode, yolo, reviewAfter } = settings();
    if (planMode) return 'plan';
    if (yolo) return 'yolo';
    return reviewAfter ? 'review' : 'ask';
  }
  return {
    get: (sessionId) => chosen.get(sessionId) ?? readDefault(),
    set(sessionId, mode) {
      chosen.set(sessionId, mode);
      emit('modes/changed', { sessionId, mode });
    },
  };
}
