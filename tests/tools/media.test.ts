import photon from '@silvia-odwyer/photon-node';
import { describe, expect, it } from 'vitest';
import { fitImage } from '../../electron/tools/media/fit-image.ts';
import { startChatServer } from '../support/chat-server.ts';
import { nextEvent, openProject, openSession } from '../support/host.ts';
import { makeImage, makePdf, makePng } from '../support/media.ts';

const read = (file_path: string, more = {}): [string, object] => ['read_file', { file_path, ...more }];

function findBlocks(value, type: string) {
  if (typeof value !== 'object' || value === null) return [];
  return value.type === type ? [value] : Object.values(value).flatMap((inner) => findBlocks(inner, type));
}

/** An EXIF segment that holds only an orientation. */
const exif = (orientation: number) =>
  Buffer.from(
    `ffe100224578696600004d4d002a000000080001011200030000000100${String(orientation).padStart(2, '0')}000000000000`,
    'hex',
  );

describe('images', () => {
  it('scales a pasted 6 MB PNG down, and goes on without it once it is refused', async () => {
    const png = makePng(2000, 1000);
    expect(png.length).toBeGreaterThan(6e6);
    const refusal = {
      error: {
        status: 400,
        type: 'invalid_request_error',
        message: 'messages.0.content.0.image.source.base64: Could not process image',
      },
    };
    const { client, sessionId, model, ask } = await openSession({}, [refusal, 'I cannot see it.', 'Hello.']);
    const attachment = await client.call('attachments/add', {
      name: 'shot.png',
      data: png.toString('base64'),
    });
    const ended = nextEvent(client, 'sessions/turn-ended');
    await client.call('sessions/send', { sessionId, text: 'Look', attachments: [attachment] });
    await ended;
    const [{ source }] = findBlocks(model.requests[0].messages, 'image');
    const sent = Buffer.from(source.data, 'base64');
    expect([source.media_type, sent.length <= 2 ** 20]).toEqual(['image/jpeg', true]);
    expect(photon.PhotonImage.new_from_byteslice(sent).get_width()).toBe(1568);
    expect(await ask('hi')).toBe('done');
    expect(findBlocks(model.requests[2].messages, 'image')).toEqual([]);
  });

  it('sends a mentioned or read image as it is when it fits, under its true type', async () => {
    const png = makePng(8, 4);
    const { ask, model } = await openSession({ 'a.jpg': png }, [{ calls: [read('a.jpg')] }, 'Seen.']);
    await ask('What is @a.jpg?');
    const image = { source: { media_type: 'image/png', data: png.toString('base64') } };
    expect(findBlocks(model.requests[1].messages, 'image')).toMatchObject([image, image]);
  });

  // Where the stored top left corner is seen, by the EXIF standard.
  it.each([
    [2, 1, 0],
    [3, 1, 1],
    [4, 0, 1],
    [5, 0, 0],
    [6, 1, 0],
    [7, 1, 1],
    [8, 0, 1],
  ])('turns a photo of orientation %i upright', (orientation, right, bottom) => {
    const jpeg = makeImage(64, 32, (x, y) =>
      x < 16 && y < 16 ? [255, 255, 255, 255] : [0, 0, 0, 255],
    ).get_bytes_jpeg(90);
    const { bytes, width, height } = fitImage(
      Buffer.concat([jpeg.subarray(0, 2), exif(orientation), jpeg.subarray(2)]),
    );
    expect([width, height]).toEqual(orientation >= 5 ? [32, 64] : [64, 32]);
    const pixels = photon.PhotonImage.new_from_byteslice(bytes).get_raw_pixels();
    expect(pixels[(bottom * (height - 1) * width + right * (width - 1)) * 4]).toBeGreaterThan(200);
  });

  it('names what is wrong with a damaged or enormous file', async () => {
    const huge = makePng(8, 8);
    for (const at of [16, 20]) huge.writeUInt32BE(50_000, at);
    const files = {
      'cut.png': makePng(64, 64).subarray(0, 200),
      'huge.png': huge,
      'cut.pdf': '%PDF-1.4\nnothing',
    };
    const { callTool, client } = await openProject(files);
    const fail = async (name) => (await callTool(...read(name))).metadata.errors[0];
    expect(await fail('cut.png')).toBe('cut.png could not be read. The image is damaged or cut short.');
    expect(await fail('huge.png')).toContain('100 megapixels');
    expect(await fail('cut.pdf')).toContain('The PDF is damaged');
    await expect(client.call('attachments/add', { name: 'a.png', data: 'aGk=' })).rejects.toThrow(
      'is not a PNG',
    );
  });
});

describe('PDFs', () => {
  const files = { 'short.pdf': makePdf(['Revenue rose', 'Costs fell']) };

  it('sends a short one whole, and as text one that is long or holds a secret', async () => {
    const long = makePdf(Array.from({ length: 21 }, (_, index) => `Chapter ${index + 1}`));
    const secret = makePdf([`Token ghp_${'a1'.repeat(12)}`]);
    const calls = [read('short.pdf'), read('long.pdf'), read('secret.pdf')];
    const { model, client, sessionId } = await openSession(
      { ...files, 'long.pdf': long, 'secret.pdf': secret },
      [{ calls }, 'Read.'],
    );
    const pasted = await client.call('attachments/add', {
      name: 'pasted.pdf',
      data: long.toString('base64'),
    });
    const ended = nextEvent(client, 'sessions/turn-ended');
    await client.call('sessions/send', { sessionId, text: 'Read', attachments: [pasted] });
    await ended;
    const { messages } = model.requests[1];
    expect(findBlocks(messages, 'document')).toMatchObject([
      { source: { data: files['short.pdf'].toString('base64') } },
    ]);
    expect(JSON.stringify(messages).match(/Chapter 21/g)).toHaveLength(2);
    expect(JSON.stringify(messages)).toContain('Token [masked by Lathe');
  });

  it('sends the text to a model that takes no PDFs', async () => {
    const server = await startChatServer('groq', ['Read.']);
    const { ask, messages } = await openSession(files, [], { env: server.env, flags: { provider: 'groq' } });
    await ask('Sum up @short.pdf');
    expect(JSON.stringify(server.requests[0].messages)).toContain('[Page 2]\\nCosts fell');
    expect((await messages()).filter((message) => message.role === 'notice')).toEqual([]);
  });

  it('reads a range of its text', async () => {
    const { callTool } = await openProject(files);
    expect((await callTool(...read('short.pdf', { start_line: 4 }))).result.content).toBe('Costs fell');
  });
});
