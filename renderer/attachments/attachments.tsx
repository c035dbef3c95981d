import { FileText, ImageOff, Paperclip, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { MEDIA_TYPES } from '../../shared/protocol/attachments.ts';
import type { Attachment } from '../../shared/transcript.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Dialog, IconButton, showDialog, Spinner } from '../ui/index.ts';
import { attachFile, detach, useAttached } from './store.ts';
import './attachments.css';

function Preview({ attachment: { mediaType, hash, name = 'Image' } }: { attachment: Attachment }): ReactNode {
  const isPdf = mediaType === 'application/pdf';
  const { data: source, error } = useCall('attachments/show', isPdf ? null : { hash });
  if (isPdf || error)
    return (
      <span className="attachment-file row" title={name}>
        {isPdf ? <FileText /> : <ImageOff />}
        <span className="truncate">{name}</span>
      </span>
    );
  const enlarge = (): void =>
    showDialog((close) => (
      <Dialog wide title={name} onClose={close}>
        <img className="attachment-large" src={source} alt={name} />
      </Dialog>
    ));
  return (
    <button type="button" className="attachment-image" title={name} onClick={enlarge}>
      {source && <img src={source} alt={name} />}
    </button>
  );
}

export function Attachments({ list = [] }: { list?: Attachment[] }): ReactNode {
  return (
    list.length > 0 && (
      <div className="attachments">
        {list.map((attachment, index) => (
          <Preview key={index} attachment={attachment} />
        ))}
      </div>
    )
  );
}

export function UnsentAttachments(): ReactNode {
  const { ready, pending } = useAttached();
  return (
    ready.length + pending > 0 && (
      <div className="attachments unsent" role="group" aria-label="Attachments">
        {ready.map((attachment) => (
          <div key={attachment.hash} className="attachment">
            <Preview attachment={attachment} />
            <IconButton
              icon={X}
              label={`Remove ${attachment.name}`}
              onClick={() => detach(attachment.hash)}
            />
          </div>
        ))}
        {pending > 0 && <Spinner />}
      </div>
    )
  );
}

export function AttachButton(): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <span className="attach-button row">
      <IconButton
        icon={Paperclip}
        label="Attach an image or a PDF"
        onClick={() => chooser.current?.click()}
      />
      <input
        ref={chooser}
        type="file"
        accept={MEDIA_TYPES.join()}
        multiple
        hidden
        onChange={({ target }) => {
          for (const file of target.files ?? []) attempt(attachFile(file));
          target.value = '';
        }}
      />
    </span>
  );
}
