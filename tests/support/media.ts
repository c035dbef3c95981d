import { randomBytes } from 'node:crypto';
import photon from '@silvia-odwyer/photon-node';

/** Of noise, which does not compress, unless `paint` gives each pixel's red, green, blue and alpha. */
export function makeImage(width: number, height: number, paint?: (x: number, y: number) => number[]) {
  const pixels = randomBytes(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    if (paint) pixels.set(paint(at % width, Math.floor(at / width)), at * 4);
    else pixels[at * 4 + 3] = 255;
  }
  return new photon.PhotonImage(pixels, width, height);
}

export const makePng = (...shape: Parameters<typeof makeImage>) =>
  Buffer.from(makeImage(...shape).get_bytes());

/** With one line of text on each page. */
export function makePdf(pages: string[]) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((text, index) => {
      const stream = `BT /F1 12 Tf 72 720 Td (${text}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + index * 2} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`,
  );
}
